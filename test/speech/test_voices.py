"""Voices with sound, checked against that sound, and the alignment of recordings."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from face_behaviour.core.errors import FaceBehaviourError, InputError, MissingExtraError
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.voice import open_voice
from face_behaviour.speech.voices.piper_files import find_voice

NAME = "en_US-ljspeech-medium"


@pytest.fixture(scope="module")
def piper():
    pytest.importorskip("onnxruntime").set_seed(0)  # the voice draws noise
    try:
        return open_voice(NAME)
    except FaceBehaviourError as error:
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="module")
def espeak():
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is missing")
    return open_voice("espeak-ng")


@pytest.fixture(params=["piper", "espeak"])
def voice(request):
    return request.getfixturevalue(request.param)


def say(voice, text, speed=1.0):
    (sentence,) = parse_markup(text)
    return voice.speak(sentence, speed)


def words(utterance):
    return [cue for cue in utterance.cues if cue.kind == "word"]


def closures(utterance):
    timed = zip(utterance.symbols, utterance.starts, utterance.ends, strict=True)
    return np.array([(start + end) / 2 for symbol, start, end in timed if symbol.upper() in "PBM"])


def test_closures_lie_within_40_ms_of_where_pocketsphinx_hears_them(voice):
    errors = []
    for text in ("Maybe Bob bought my blue map.", "Please put the paper back, my boy."):
        spoken = say(voice, text)
        errors += list(closures(spoken.utterance) - closures(from_sound(spoken.sound, text)))
    assert len(errors) == 16
    assert np.median(np.abs(errors)) <= 0.04


def test_each_word_has_its_own_phonemes_though_espeak_joins_and_splits_words(voice):
    utterance = say(voice, "Most of the 21 maps").utterance
    said = {
        word.value: [
            s
            for s, at in zip(utterance.symbols, utterance.starts, strict=True)
            if word.start <= at < word.end
        ]
        for word in words(utterance)
    }
    assert list(said) == ["Most", "of", "the", "21", "maps"]
    assert (said["of"][-1], said["the"][0], said["21"][0], said["21"][-1]) == ("v", "ð", "t", "n")
    assert [symbol[0] for symbol in said["maps"]] == ["m", "ˈ", "p", "s"]


def test_a_break_is_silence_in_the_sound(voice):
    spoken = say(voice, '<break time="1s"/>Blue <break time="1.5s"/><nod/>map<break time="2s"/>')
    blue, map_ = words(spoken.utterance)
    assert blue.start == pytest.approx(1, abs=0.01)
    assert map_.start - blue.end == pytest.approx(1.5, abs=0.01)
    assert spoken.duration - map_.end == pytest.approx(2, abs=0.01)
    assert [cue.start for cue in spoken.utterance.cues if cue.kind == "nod"] == [map_.start]

    def loudness(start, end):
        return spoken.sound.samples[
            int(start * spoken.sound.rate) : int(end * spoken.sound.rate)
        ].std()

    assert loudness(blue.end + 0.3, map_.start - 0.3) < 0.02 * loudness(map_.start, map_.end)


def test_speed_and_rate_change_the_sound(voice):
    text = "the quick brown fox jumps over the lazy dog"
    ratio = say(voice, text, 0.5).sound.duration / say(voice, text, 2).sound.duration
    assert 3 < ratio < 5.5
    said = words(say(voice, f'<prosody rate="50%">{text}</prosody> {text}').utterance)
    assert said[8].end - said[0].start > 1.4 * (said[17].end - said[9].start)


def test_gestures_alone_make_no_sound(voice):
    spoken = say(voice, "<nod/><pause/>")
    assert (spoken.sound, spoken.duration, len(spoken.utterance.cues)) == (None, 0.4, 1)


def test_threads_can_share_a_voice(voice):
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda text: say(voice, text).utterance.symbols[0], ["map", "bee"] * 2)
    assert list(results) == ["m", "b"] * 2


def test_a_voice_is_found_in_a_folder_and_its_faults_are_named(piper, tmp_path):
    model = find_voice(NAME)
    with pytest.raises(FaceBehaviourError, match="holds 0 .onnx files"):
        open_voice(str(tmp_path))
    (tmp_path / "mine.onnx").write_bytes(b"not a model")
    with pytest.raises(FaceBehaviourError, match="mine.onnx.json: no such file"):
        open_voice(str(tmp_path))
    shutil.copy(f"{model}.json", tmp_path / "mine.onnx.json")
    with pytest.raises(FaceBehaviourError, match="not a whole Piper voice"):
        open_voice(str(tmp_path / "mine.onnx"))
    with pytest.raises(InputError, match="unknown speaker"):
        open_voice(str(model), speaker="nobody")
    with pytest.raises(InputError, match="unknown voice"):
        open_voice("alice")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(MissingExtraError, match="piper-tts"):
        open_voice(NAME)


def test_a_transcript_may_hold_markup_figures_and_unknown_words(piper):
    spoken = say(piper, "Zorblax bought 12 maps, thank you.")
    late = Sound(np.pad(spoken.sound.samples, (spoken.sound.rate, 0)), spoken.sound.rate)
    heard = from_sound(late, "Zorblax bought <happy>12 maps.</happy> <nod/>Thank you.")
    found = words(heard)
    assert [word.value for word in found] == ["Zorblax", "bought", "12", "maps", "Thank", "you"]
    errors = [a.start - 1 - b.start for a, b in zip(found, words(spoken.utterance), strict=True)]
    assert np.median(np.abs(errors)) < 0.06
    assert "M AE1 P S" in " ".join(heard.symbols)
    assert [(cue.start, cue.end) for cue in heard.cues if cue.kind != "word"] == [
        (found[2].start, found[3].end),
        (found[4].start, found[4].start),
    ]


def test_a_transcript_that_cannot_fit_is_refused(piper):
    sound = say(piper, "Yes.").sound
    with pytest.raises(InputError, match="cannot be aligned"):
        from_sound(sound, "Internationalisation notwithstanding, extraordinary circumstances")
    with pytest.raises(InputError, match="cannot be aligned"):
        from_sound(Sound(np.zeros(16000, np.int16), 16000), "Yes")
    with pytest.raises(InputError, match="no words"):
        from_sound(sound, "😀")


def test_piper_leaves_out_a_script_that_it_cannot_read_and_says_so(piper):
    spoken = say(piper, "Bob 你好 map")
    assert len(spoken.utterance.symbols) == 6
    assert "Chinese characters '你好'" in spoken.unread
