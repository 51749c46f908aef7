import csv
import io
import json
import shutil

import numpy as np
import pytest
from kit.bags import read

from face_behaviour.speech.sound import read_wav

MAYBE = "Maybe Bob bought my blue map"
espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


def columns(path):
    with open(path, newline="") as stream:  # noqa: PTH123
        names, *rows = csv.reader(stream)
    table = dict(zip(names, np.array(rows, dtype=float).T, strict=True))
    return table | {"gap": table["landmark_62_z"] - table["landmark_66_z"]}


def closures(run, text, *options):
    """For each p, b and m, whether the lips come within 5% of their widest."""
    status, output, errors = run(
        "say", text, "-o", "out.csv", "--fps", 60, "--seed", 1, "--json", *options
    )
    assert (status, errors) == (0, "")
    table = columns("out.csv")
    times, gap = table["timestamp"], table["gap"]
    assert gap.max() > 0.005
    return [
        gap[(times > sound["start"] - 0.01) & (times < sound["end"] + 0.01)].min()
        <= 0.05 * gap.max()
        for sound in json.loads(output)["phonemes"]
        if sound["symbol"].lower() in ("p", "b", "m")
    ]


@pytest.mark.parametrize("voice", ["none", pytest.param("espeak-ng", marks=espeak)])
@pytest.mark.parametrize("smile", [(), ("--expression", "happiness")])
@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_the_lips_close_on_every_p_b_and_m(run, voice, smile, speed):
    assert closures(run, MAYBE, "--voice", voice, "--speed", speed, *smile) == [True] * 9
    if smile:
        assert np.median(columns("out.csv")["mouthSmileLeft"]) > 0.5


@pytest.mark.parametrize("voice", ["none", pytest.param("espeak-ng", marks=espeak)])
def test_over_fifty_varied_sentences_nearly_all_close(run, voice):
    who = [
        "My brother",
        "Pam",
        "The plumber",
        "A bumblebee",
        "Somebody's puppy",
        "Mr Campbell",
        "Both babies",
    ]
    does = [
        "remembers",
        "promptly bumped",
        "may buy",
        "has stopped mopping",
        "simply grabbed",
        "is humming about",
    ]
    what = [
        "a map.",
        "the purple umbrella!",
        "21 lamps, maybe more.",
        "September's problem?",
        "up to five bamboo combs.",
    ]
    rng = np.random.default_rng(0)
    text = " ".join(" ".join(rng.choice(part) for part in (who, does, what)) for _ in range(50))
    closed = closures(run, text, "--voice", voice)
    assert len(closed) > 250
    assert np.mean(closed) >= 0.98


@espeak
def test_the_sound_is_beside_the_frames_and_alone_moves_the_mouth_at_the_same_times(run):
    run("say", "Ah. <break time='1s'/> Ah.", "-o", "a.csv", "--seed", 1)
    assert run("say", "--sound", "a.wav", "-o", "b.csv", "--seed", 1)[0] == 0
    timed, heard = columns("a.csv"), columns("b.csv")
    assert read_wav("a.wav").duration == pytest.approx(timed["timestamp"][-1], abs=0.05)
    assert np.corrcoef(timed["gap"], heard["gap"][: len(timed["gap"])])[0, 1] > 0.7


@pytest.mark.parametrize(
    "name", ["textgrid/mfa_michael.TextGrid", "textgrid/mfa_test.TextGrid", "rhubarb/ah-*.txt"]
)
def test_real_timings_play(run, data, name):
    assert run("say", "--timings", next(data.glob(name)), "-o", "out.csv")[::2] == (0, "")
    gap = columns("out.csv")["gap"]
    assert gap.min() < 0.001 < 0.005 < gap.max()


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("", False),
        ("🍕🍕", False),
        ("1984 🙂", True),
        ("a < b & c; $(touch owned) `touch owned` --help", True),
        ("word " * 20_000, False),
        ("<break time='60s'/>" * 500 + "Hello", False),
        ("<happy>never closed", True),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]><speak>&b;</speak>', True),
    ],
    ids=range(8),
)
def test_any_text_gets_speech_or_one_line(run, tmp_path, text, spoken):
    status, _, errors = run("say", "-o", "out.csv", "--", text)
    assert (status, errors.count("error:")) == ((0, 0) if spoken else (2, 1))
    assert {path.stem for path in tmp_path.iterdir()} == ({"out"} if spoken else set())


def test_a_scenario_speaks_and_looks_and_its_bag_replays_the_same(run, write):
    story = (
        f"{{duration: 4, events: [{{time: 0.5, say: {MAYBE}}}, {{time: 1, look_at: [1, 1, 0.2]}}]}}"
    )
    assert run("simulate", write("story.yaml", story), "-o", "a.mcap", "--seed", 1)[::2] == (0, "")
    assert [utterance.text for utterance in read("a.mcap", "utterance")] == [MAYBE]
    assert read("a.mcap", "head")[-1].position[0] > 0.6
    run("replay", "a.mcap", "-o", "b.mcap")
    assert run("evaluate", "bag", "a.mcap", "--compare", "b.mcap")[0] == 0
    figures = json.loads(run("evaluate", "bag", "a.mcap", "--json")[1])
    assert figures["smoothness"]["jumps"] == 0


@espeak
def test_a_scenario_with_a_voice_has_its_sound_beside_it(run, write):
    story = write("story.yaml", "{duration: 3, events: [{time: 1, say: hello}]}")
    assert run("simulate", story, "-o", "a.csv", "--voice", "espeak-ng")[0] == 0
    sound = read_wav("a.wav")
    assert sound.duration == 3
    assert 1.1 < np.argmax(np.abs(sound.samples) > 500) / sound.rate < 1.4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_read_as_a_file_is_however_it_was_saved(run, monkeypatch, encoding):
    words = "-o", "a.csv", "--voice", "none", "--seed", 1, "--json"
    saved = io.BytesIO("It’s a café\r\n".encode(encoding))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(saved))
    status, output, _ = run("say", "-", *words)
    assert (status, output) == (0, run("say", "It’s a café", *words)[1])
