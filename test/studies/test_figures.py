"""Each figure passes a clean bag, and finds the fault that is planted in it."""

import numpy as np
import pytest
from kit.runs import FRAMES, Sent, Tape, as_if_live

from face_behaviour.bags.types import make
from face_behaviour.core.arrays import smoothstep
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.servos import load_head
from face_behaviour.studies.figures.definitions import FIGURES
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.runs.reading import read_run


def faults(result):
    """The time of each finding, by its figure."""
    found = {}
    for group in FIGURES:
        for finding in result[group]["findings"]:
            found.setdefault(f"{group}.{finding['figure']}", []).append(round(finding["time"], 1))
    return found


def test_a_clean_bag_has_every_figure_and_no_fault(clean):
    result = Evaluation(read_run(clean)).as_dict()
    assert faults(result) == {}
    assert all(result[g][key] is not None for g, figures in FIGURES.items() for key in figures)
    assert [result["stimuli"][key] for key in ("total", "answered", "ignored")] == [4, 3, 1]
    assert result["latency"]["max"] <= 1 / 30 + 1e-6
    assert result["frames"]["rate"] == pytest.approx(30)
    assert sum(result["mood"]["seconds"].values()) == pytest.approx(12, abs=0.1)
    assert (result["conditions"]["character"], result["conditions"]["seed"]) == ("milo", 1)


def test_a_messy_live_bag_has_no_fault_either(tape, path):
    as_if_live(tape, np.random.default_rng(0))
    tape.remove(tape.on(*FRAMES, stop=0.2) + tape.on("joint_commands", "blendshapes")[::50])
    result = tape.judge(path)
    assert faults(result) == {}
    assert [result["stimuli"][key] for key in ("answered", "ignored")] == [3, 1]
    assert result["latency"]["max"] < 0.05


def test_a_fast_clock_that_jumps_back_is_followed(tape, path):
    tape.remove(tape.on(*tape.types, start=9))
    tape.loop(9)
    for sent in tape.sent:
        sent.time = tape.start + (sent.time - tape.start) // 4
    result = tape.judge(path)
    assert result["duration"] == pytest.approx(18, abs=0.1)
    assert result["frames"]["rate"] == pytest.approx(30, abs=0.1)
    assert result["stimuli"]["answered"] == 6
    assert result["latency"]["max"] < 0.04
    assert result["frames"]["gaps"] == result["limits"]["broken"] == 0


@pytest.mark.parametrize(
    ("topic", "column", "size"),
    [
        ("blendshapes", arkit.INDEX["jawOpen"], 0.4),
        ("blendshapes", arkit.INDEX["browInnerUp"], 0.2),
        ("landmarks", 3 * 48 + 2, 0.01),
        ("head", 0, 0.2),
    ],
)
def test_a_jump_is_found(tape, path, topic, column, size):
    for sent in tape.keep(*FRAMES).on(topic, start=2.5):
        sent.values[column] += size
    assert faults(tape.judge(path)) == {"smoothness.jumps": [2.5]}


LIVELY = """
duration: 9
events:
  - {time: 0.3, look_at: [0.3, 1.5, 0]}
  - {time: 0.5, express: disgust}
  - {time: 1.0, say: "Bob, my papa. <nod/> Map. Pump. Good to see you. Mum."}
  - {time: 2.0, look_at: [0.3, -1.5, 0.9]}
  - {time: 3.01, look_at: [0.3, 1.5, -0.9]}
  - {time: 3.5, express: disgust}
  - {time: 4.52, look_at: [0.3, -1.5, 0]}
  - {time: 6.0, look_at: [0, 0, 0]}
  - {time: 7.0, stimulus: bang}
"""


@pytest.mark.parametrize("fps", [25, 60])
def test_wide_looks_and_speech_through_a_sneer_are_no_faults(simulated, write, fps):
    bag = simulated(
        f"lively{fps}.mcap", "--seed", 1, "--fps", fps, scenario=write("s.yaml", LIVELY)
    )
    assert faults(Tape(bag).judge(bag.with_stem(f"judged{fps}"))) == {}


@pytest.mark.parametrize(
    ("topic", "kind", "fields"),
    [
        ("utterance", "face_behaviour/msg/Utterance", {"ends": [1.0]}),
        ("speaking", "std_msgs/msg/Bool", {"data": True}),
        ("speech_level", "std_msgs/msg/Float32", {"data": 0.5}),
    ],
)
def test_the_lips_may_be_quicker_only_while_it_speaks(tape, path, topic, kind, fields):
    tape.keep("blendshapes").types[topic] = kind
    tape.sent.append(Sent(topic, tape.start + round(2.3e9), make(kind, **fields)))
    tape.sent.append(Sent(topic, tape.start + round(3.3e9), make(kind)))
    for sent in tape.on("blendshapes", start=2.5, stop=5.5):
        sent.values[arkit.INDEX["mouthRollLower"]] += 0.4
    assert faults(tape.judge(path)) == {"smoothness.jumps": [5.5]}


def test_eyes_that_leap_to_their_limit_in_one_frame_are_a_jump(simulated, path):
    tape = Tape(simulated("smooth.mcap", "--seed", 1, "--fps", 60)).keep(*FRAMES)
    for sent in tape.on("head", start=2.5):
        sent.values[ANGLES.index("gaze_yaw")] = 0.6
    assert faults(tape.judge(path)) == {"smoothness.jumps": [2.5]}


@pytest.mark.parametrize("fps", [30, 60])
def test_blinks_saccades_and_speech_are_no_jumps(tape, path, fps):
    rng = np.random.default_rng(fps)
    tape.keep("blendshapes", "head").sent.clear()
    for time in np.arange(0, 10, 1 / fps) + rng.uniform(0, 0.3 / fps, 10 * fps):
        beat, since = divmod(time, 0.31)
        blink = smoothstep(np.clip(min(since / 0.066, (0.3 - since) / 0.2), 0, 1))
        lips = smoothstep(np.clip(abs(time % 0.23 - 0.1) / 0.066, 0, 1))
        degrees = (2, 10, 25, 40)[int(beat // 2) % 4]
        way = smoothstep(min(since / (0.021 + 0.0022 * degrees), 1))
        gaze = np.radians(degrees) * (1 - way if beat % 2 else way)
        weights = arkit.vector(
            {"eyeBlinkLeft": blink, "jawOpen": lips, "eyeLookInLeft": 1.4 * gaze}
        )
        for topic, fields in (
            ("blendshapes", {"names": list(arkit.NAMES), "weights": weights.astype(np.float32)}),
            ("head", {"name": list(ANGLES), "position": np.array([0, 0, 0, gaze, 0.0])}),
        ):
            tape.sent.append(Sent(topic, round(time * 1e9), make(tape.types[topic], **fields)))
    result = tape.judge(path)
    assert faults(result) == {}
    assert result["frames"]["rate"] == pytest.approx(fps, rel=0.01)


def test_trembling_raises_the_roughness(tape, tmp_path):
    calm = tape.keep("blendshapes").judge(tmp_path / "calm.mcap")["smoothness"]["roughness"]
    for sent in tape.on("blendshapes")[::2]:
        sent.values[arkit.INDEX["jawOpen"]] += 0.03
    assert tape.judge(tmp_path / "rough.mcap")["smoothness"]["roughness"] > 5 * calm


def test_a_freeze_is_found_though_the_eyes_move(tape, path):
    held = tape.keep(*FRAMES).on("blendshapes", start=2, stop=3.4)
    for number, sent in enumerate(held):
        sent.values[:] = held[0].values
        sent.values[arkit.GAZE] = number / 100
    result = tape.judge(path)
    assert faults(result)["frozen.count"] == [2.0]
    assert result["frozen"]["seconds"] == pytest.approx(1.4, abs=0.05)


def test_a_gap_is_found_and_is_no_jump(tape, path):
    tape.remove(tape.on(*FRAMES, "joint_commands", start=4.01, stop=4.5))
    tape.remove(tape.on(*FRAMES, start=9.51))
    assert faults(tape.judge(path)) == {"frames.gaps": [4.0, 9.5]}


def test_a_value_that_is_no_number_is_found(tape, path):
    for topic in ("blendshapes", "joint_commands", "mood"):
        tape.on(topic, start=2)[0].values[0] = np.nan
    assert faults(tape.judge(path)) == {"frames.invalid": [2.0], "limits.broken": [2.0]}


def test_a_late_answer_is_found(tape, path):
    for sent in tape.keep("stimulus", "reaction", "playback", "state", "mood").on(
        "playback", start=6.5
    ):
        sent.delay(0.8)
    result = tape.judge(path)
    assert faults(result) == {"latency.late": [6.5]}
    assert result["latency"]["max"] == pytest.approx(0.8, abs=0.04)
    assert result["latency"]["median"] < 0.04


@pytest.mark.parametrize("lost", [("reaction", "playback"), ("playback",)])
def test_a_dropped_stimulus_is_found(tape, path, lost):
    tape.keep("stimulus", "reaction", "playback", "state", "mood")
    reaction = tape.on("reaction", start=3.5)[0].message
    tape.remove(
        sent
        for sent in tape.on(*lost)
        if reaction.id in (getattr(sent.message, key, "") for key in ("id", "reaction_id"))
    )
    assert faults(tape.judge(path)) == {"stimuli.dropped": [3.5]}


def test_a_reaction_that_is_not_facial_answers(tape, path):
    tape.keep("stimulus", "reaction", "playback", "state").remove(tape.on("playback"))
    for sent in tape.on("reaction"):
        sent.message.steps = []
    result = tape.judge(path)
    assert (result["stimuli"]["answered"], result["latency"]["median"]) == (3, None)


def test_a_repeated_clip_is_found(tape, path):
    tape.keep("blendshapes", "reaction", "playback")
    for sent in tape.on("reaction", "playback", start=3.5):
        sent.message.name = "glare"
    first, second = (tape.on("blendshapes", start=start, stop=start + 3) for start in (3.5, 6.5))
    for source, target in zip(first, second, strict=True):
        target.values[:] = source.values
    assert faults(tape.judge(path))["repetition.repeated"] == [6.5]


def test_a_clip_that_comes_again_under_other_idle_motion_is_found(tape, path):
    first = tape.keep("blendshapes", "reaction", "playback").on("reaction", start=3.5)[0].message
    again = tape.on("reaction", start=6.5)[0].message
    again.name, again.steps, again.seed = first.name, first.steps, first.seed
    assert faults(tape.judge(path)) == {"repetition.repeated": [6.5]}


def test_the_time_in_each_mood_is_counted(tape, path):
    for sent in tape.keep("mood").on("mood"):
        emotion = "fear" if 4 <= (sent.time - tape.start) / 1e9 < 7 else "neutral"
        sent.values[:] = [name == emotion for name in sent.message.emotions]
    mood = tape.judge(path)["mood"]
    assert mood["seconds"]["fear"] == pytest.approx(3, abs=0.15)
    assert mood["share"]["neutral"] == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("motion", "told"),
    [
        (lambda time: min(0.4 + time**2 * 0.1, 0.81), "above its max"),
        (lambda time: 0.7 * np.sin(2.5 * time), "max_velocity"),
        (lambda time: 0.05 * np.sin(20 * time), "max_acceleration"),
    ],
)
def test_a_broken_limit_is_found(tape, path, motion, told):
    for sent in tape.keep("joint_commands", "conditions").on("joint_commands"):
        sent.values[sent.message.name.index("neck_yaw")] = motion((sent.time - tape.start) / 1e9)
    limits = tape.judge(path)["limits"]
    assert limits["broken"] == limits["joints"]["neck_yaw"]["breaches"] > 0
    assert told in limits["findings"][0]["what"]


def test_a_limit_that_is_touched_is_not_broken(tape, path):
    for sent in tape.keep("joint_commands").on("joint_commands"):
        sent.values[sent.message.name.index("neck_yaw")] = 0.8 * np.sin(
            (sent.time - tape.start) / 1e9
        )
    assert tape.judge(path)["limits"]["broken"] is None
    limits = Evaluation(read_run(path, head=load_head())).as_dict()["limits"]
    assert (limits["joints"]["neck_yaw"]["touched"], limits["broken"]) == (4, 0)


def test_what_a_bag_lacks_is_null_with_the_reason(tape, path):
    result = tape.keep("stimulus").judge(path)
    assert result["stimuli"].pop("total") == 4
    for group, figures in FIGURES.items():
        assert "the bag has no" in result[group]["reason"]
        assert all(result[group].get(key) is None for key in figures)


def test_a_fault_is_found_once_wherever_it_lies_in_a_long_bag(clean, path):
    tape = Tape(clean).keep("blendshapes")
    tape.sent.clear()
    for number in range(4200):
        weights = np.array([0.1 * np.sin(number / 10) + 0.5 * (2047 < number < 4097)], np.float32)
        message = make(tape.types["blendshapes"], names=["browInnerUp"], weights=weights)
        tape.sent.append(Sent("blendshapes", number * 10**9 // 20, message))
    assert faults(tape.judge(path)) == {"smoothness.jumps": [102.4, 204.8]}
