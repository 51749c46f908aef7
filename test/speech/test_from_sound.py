"""Lips from sound alone."""

import shutil

import numpy as np
import pytest
from kit.lips import judge, read_talks

from face_behaviour import Character
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.shipped import built_in
from face_behaviour.speech.lips import network
from face_behaviour.speech.lips.from_sound import LOOK_AHEAD, STEP, LipTracker
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.voice import open_voice

JAW, SEAL, ROUND = range(3)
ONSET = 0.5  # seconds of silence before the speech


@pytest.fixture(scope="module")
def speech():
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    spoken = open_voice("espeak-ng").speak(parse_markup("Are you my father? Who is he?")[0])
    samples, rate = np.trim_zeros(spoken.sound.samples), spoken.sound.rate
    return Sound(np.pad(samples, (round(ONSET * rate), 0)), rate)


def read(samples, rate):
    tracker = LipTracker(rate)
    return np.concatenate([tracker.feed(samples).values, tracker.preview().values])


def noise(kind, rate, seconds=2):
    """With a standard deviation of 1."""
    rng, times = np.random.default_rng(1), np.arange(seconds * rate) / rate
    frequencies = np.maximum(np.fft.rfftfreq(len(times), 1 / rate), 10)
    white = rng.normal(size=len(times))
    pink = np.fft.irfft(np.fft.rfft(white) / np.sqrt(frequencies))
    hum = sum(np.sin(2 * np.pi * 60 * n * times) / n for n in (1, 2, 3, 5))
    fan = pink / pink.std() * (1 + 0.2 * np.sin(2 * np.pi * 23 * times)) + hum / 2
    tone = np.sin(2 * np.pi * 440 * times)
    chosen = {"white": white, "pink": pink, "hum": hum, "fan": fan, "tone": tone}[kind]
    return chosen / chosen.std()


@pytest.mark.parametrize("rate", [11025, 22050])
def test_how_the_sound_is_cut_and_any_previews_change_nothing(speech, rate):
    samples, rng = speech.resampled(rate).samples, np.random.default_rng(0)
    whole, tracker, pieces = LipTracker(rate).feed(samples), LipTracker(rate), []
    cuts = sorted([*rng.integers(len(samples), size=30), 0, *range(7000, 7500)])
    for count, piece in enumerate(np.split(samples, cuts)):
        pieces.append(tracker.feed(piece))
        if count % 50 == 0:
            assert tracker.preview().start == pytest.approx(pieces[-1].end)
    assert [p.start for p in pieces[1:]] == pytest.approx([p.end for p in pieces[:-1]])
    np.testing.assert_array_equal(np.concatenate([p.values for p in pieces]), whole.values)
    np.testing.assert_array_equal(np.concatenate([p.voiced for p in pieces]), whole.voiced)


@pytest.mark.parametrize("rate", [1001, 11025, 16000])
def test_a_pose_is_final_within_the_look_ahead(rate):
    tracker = LipTracker(rate)
    for fed in range(7, rate // 2, 7):
        poses = tracker.feed(np.zeros(7, np.int16))
        assert LOOK_AHEAD - STEP - 1e-9 < fed / rate - poses.end < LOOK_AHEAD <= 0.14


def test_a_preview_is_what_silence_would_give_and_ends_at_rest(speech):
    for length in np.linspace(0, len(speech.samples), 12, dtype=int):
        tracker = LipTracker(speech.rate)
        tracker.feed(speech.samples[:length])
        guess, silence = tracker.preview(), tracker.feed(np.zeros(speech.rate, np.int16))
        np.testing.assert_array_equal(guess.values, silence.values[: len(guess.values)])
        assert guess.end >= length / speech.rate
        assert not silence.values[len(guess.values) - 1 :].any()


def test_the_lips_part_before_the_sound_and_rest_until_then(speech):
    poses = LipTracker(speech.rate).feed(speech.samples)
    times = poses.start + STEP * (np.arange(len(poses.values)) + 0.5)
    assert not poses.values[times < ONSET - LOOK_AHEAD].any()
    assert np.interp(ONSET - 0.04, times, poses.values[:, JAW]) > 0.05
    assert poses.voiced[times < ONSET - 0.06].max() < 0.5 < poses.voiced[times > ONSET].mean()


def test_the_lips_shut_round_and_open(speech):
    widest = read(speech.samples, speech.rate).max(axis=0)
    assert widest[JAW] > 0.3
    assert widest[SEAL] == 1
    assert widest[ROUND] > 0.5


@pytest.mark.parametrize(
    ("rate", "gain"), [(8000, 1), (16000, 0.02), (44100, 0.2), (48000, 1), (192_000, 1)]
)
def test_the_rate_and_the_gain_hardly_matter(speech, rate, gain):
    usual = read(speech.samples, speech.rate)
    other = read((speech.resampled(rate).samples * gain).round().astype(np.int16), rate)
    count = min(len(usual), len(other))
    for column in (JAW, ROUND):
        assert np.corrcoef(usual[:count, column], other[:count, column])[0, 1] > 0.85
    assert other[:, JAW].max() == pytest.approx(usual[:, JAW].max(), abs=0.1)


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("kind", ["white", "pink", "hum", "fan", "tone"])
def test_steady_noise_never_moves_the_mouth(kind, rate):
    for size in (0, 2, 100, 7000):
        samples = (size * noise(kind, rate)).clip(-32768, 32767).astype(np.int16)
        assert not read(samples, rate).any()
        assert not read(np.pad(samples, (rate // 4, 0)), rate).any()


def test_the_mouth_speaks_in_noise_and_rests_in_it_afterwards(speech):
    samples = 300 * noise("fan", speech.rate, 20)
    samples[: len(speech.samples)] += speech.samples / 2
    values = read(samples.astype(np.int16), speech.rate)
    assert values[:, JAW].max() > 0.3
    assert not values[round((speech.duration + 0.6) / STEP) :].any()


def test_bad_sound_is_refused_and_the_stream_goes_on():
    with pytest.raises(InputError, match="rate must be from"):
        LipTracker(0)
    tracker = LipTracker(8000)
    with pytest.raises(InputError, match="one row of int16"):
        tracker.feed(np.zeros(160))
    assert tracker.feed(np.zeros(160, np.int16)).start == pytest.approx(STEP - LOOK_AHEAD)


@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "flipped", "other", "nan", "shape"])
def test_a_damaged_network_gives_one_clear_error(damage, tmp_path, monkeypatch):
    path, whole = tmp_path / "lips.npz", built_in("lips").read_bytes()
    contents = {
        "empty": b"",
        "cut": whole[:100_000],
        "flipped": whole[:5000] + bytes(8) + whole[5008:],
        "other": built_in("graph").read_bytes(),
    }
    biases = {"nan": np.full(network.WIDTH, np.nan), "shape": np.zeros(1)}
    if damage in contents:
        path.write_bytes(contents[damage])
    elif damage in biases:
        with np.load(built_in("lips")) as stored:
            np.savez(path, **{**stored, "biases_3": biases[damage]})
    monkeypatch.setattr(network, "built_in", lambda _kind: path)
    network.built_in_network.cache_clear()
    character, samples = Character.load(), np.ones(8000, np.int16)
    told = r"lips\.npz: is .*install face_behaviour again$"
    with pytest.raises(FileError, match=told):
        from_sound(Sound(samples, 8000))
    with pytest.raises(FileError, match=told):
        character.speech_audio(samples, 8000, 0.0)
    character.say("Hello there.", 1.0)
    assert max(character.frame(1 + n / 10).blendshapes["jawOpen"] for n in range(10)) > 0.1


def test_the_lips_move_as_a_filmed_speakers_do(data):
    talks = read_talks(data / "talking" / "grid")
    figures = judge(talks, [from_sound(talk.sound) for talk in talks])
    assert figures["gap"] >= 0.5
    assert figures["width"] >= 0.45
    assert figures["closures"] >= 0.8
    assert figures["false closures"] < 0.15
