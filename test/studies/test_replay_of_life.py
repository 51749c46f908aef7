"""Speech, looks, mirroring and states in a bag reach the face as they did in the run."""

import math
import shutil

import numpy as np
import pytest
from kit.bags import reaction, read, stimulus, text, write_bag
from kit.examples import ada_text
from kit.humans import pixels
from kit.replies import RATE, sound_of

from face_behaviour.bags.types import make
from face_behaviour.face import arkit
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.messages import to_seconds

SPEECH = """
duration: 5
events:
  - {time: 0.3, look_at: [1, 0.8, 0.3]}
  - {time: 0.5, say: "Hello, Bob. <happy>What a <emphasis>big</emphasis> map! <nod/></happy>"}
  - {time: 1.0, stimulus: bang}
"""


@pytest.fixture
def replay(run, tmp_path):
    """Replays rows in a bag of 4 s, and gives the warnings."""

    def replay(rows, *options):
        ends = [(time, "/unrelated", text("")) for time in (0, 4)]
        bag = write_bag(tmp_path / "in.mcap", [*ends, *rows])
        status, _, errors = run("replay", bag, "-o", "out.mcap", "--seed", 1, *options)
        assert status == 0, errors
        return errors

    return replay


def said(role, **fields):
    return 0, "conditions", text(Conditions(f"/face/{role}", role, **fields).to_json())


def header(frame):
    return make("std_msgs/msg/Header", frame_id=frame)


def point(x, y, frame=""):
    place = make("geometry_msgs/msg/Point", x=x, y=y)
    return "geometry_msgs/msg/PointStamped", {"header": header(frame), "point": place}


def link(parent, child, x=0.0, yaw=0.0):
    transform = make(
        "geometry_msgs/msg/Transform",
        translation=make("geometry_msgs/msg/Vector3", x=x),
        rotation=make("geometry_msgs/msg/Quaternion", z=math.sin(yaw / 2), w=math.cos(yaw / 2)),
    )
    fields = {"header": header(parent), "child_frame_id": child, "transform": transform}
    links = [make("geometry_msgs/msg/TransformStamped", **fields)]
    return "tf2_msgs/msg/TFMessage", {"transforms": links}


def tracked_faces(count):
    xyz = np.pad(pixels(), ((0, 0), (0, 1))).ravel().astype(np.float32)
    faces = [make("face_behaviour/msg/Face", id=f"t{n}", xyz=xyz) for n in range(count)]
    return "face_behaviour/msg/Faces", {"faces": faces}


def targets():
    return np.array([(m.point.x, m.point.y, m.point.z) for m in read("out.mcap", "look_at")])


def weights(name, bag="out.mcap"):
    return [m.weights[m.names.index(name)] for m in read(bag, "blendshapes")]


def test_speech_and_looks_replay_to_the_same_frames(run, write):
    run("simulate", write("s.yaml", SPEECH), "-o", "a.mcap", "--seed", 1)
    run("replay", "a.mcap", "-o", "b.mcap")
    assert "The runs agree." in run("evaluate", "bag", "a.mcap", "--compare", "b.mcap")[1]
    assert len(read("b.mcap", "utterance")) == len(read("a.mcap", "utterance")) > 1
    assert read("b.mcap", "head")[-1].position[0] > 0.5


@pytest.mark.parametrize("start", [0, 2])
def test_a_point_is_taken_through_the_bags_transforms(replay, start):
    rows = [
        said("animator", parameters={"frame": "skull"}),
        (0, "/tf_static", link("base", "skull", x=0.5)),
        (0, "/tf_static", link("base", "arm", x=1.0)),
        (0.1, "/tf", link("arm", "camera")),
        (0.5, "/tf", link("arm", "camera", yaw=math.pi / 2)),
        (1, "look_at", point(2.0, 0.0, "camera")),
        (3, "look_at", point(1.0, 1.0, "skull")),
        (3.5, "look_at", point(1.0, 1.0, "moon")),
    ]
    assert "does not take 'moon' to skull" in replay(rows, "--start", start)
    assert targets() == pytest.approx(np.array([(0.58, 2, 0.17), (1.08, 1, 0.17)]))


@pytest.mark.parametrize(("arrival", "placed"), [(0.4, 1), (3.6, 0)])
def test_a_point_waits_three_seconds_for_its_transform(replay, arrival, placed):
    rows = [(0.2, "look_at", point(1.0, 1.0, "cup")), (arrival, "/tf_static", link("face", "cup"))]
    assert ("does not take 'cup'" in replay(rows)) != placed
    assert len(targets()) == placed


def test_a_waiting_point_gives_way_to_a_newer_one(replay):
    rows = [
        (0.2, "look_at", point(1.0, 1.0, "cup")),
        (0.3, "look_at", point(1.0, -1.0)),
        (0.4, "/tf_static", link("face", "cup")),
    ]
    replay(rows)
    assert targets().tolist() == [[1, -1, 0]]


def test_only_static_transforms_outlast_a_jump_back_of_the_clock(replay):
    def clock(seconds):
        return "rosgraph_msgs/msg/Clock", {
            "clock": make("builtin_interfaces/msg/Time", sec=seconds)
        }

    rows = [
        said("mind", parameters={"use_sim_time": True}),
        *((n / 2, "/clock", clock(seconds)) for n, seconds in enumerate([50, 51, 1, 2, 3])),
        (0.1, "/tf_static", link("face", "base", x=1.0)),
        (0.2, "/tf", link("base", "cup", x=1.0)),
        (1.6, "look_at", point(0.0, 1.0, "base")),
        (1.7, "look_at", point(0.0, 1.0, "cup")),
    ]
    assert "does not take 'cup'" in replay(rows)
    assert targets() == pytest.approx(np.array([(1.08, 1, 0.17)]))


def test_transforms_that_loop_drop_the_point(replay):
    rows = [
        (0, "/tf", link("a", "b")),
        (0, "/tf", link("b", "a")),
        (1, "look_at", point(1, 0, "a")),
    ]
    assert "a loop" in replay(rows)


@pytest.mark.parametrize(("times", "held"), [([0.5], 1), ([0.3, 0.4, 0.5], 0)])
def test_a_look_from_before_the_start_holds_unless_it_was_a_stream(replay, times, held):
    replay([(time, "look_at", point(1.0, 1.0)) for time in times], "--start", 2)
    assert len(targets()) == held


@pytest.mark.parametrize("source", ["raw", "stimuli"])
def test_a_bag_in_which_the_tracker_published_look_at_turns_the_head(replay, source):
    rows = [said("perception"), said("tracker")]
    for time in np.arange(40) / 10:
        rows += [(time, "faces", tracked_faces(1)), (time, "look_at", point(1.0, 0.5))]
    replay(rows, "--from", source)
    assert len(targets()) == 40
    assert read("out.mcap", "head")[-1].position[0] > 0.3


@pytest.mark.parametrize(("ros4hri", "played"), [(False, 40), (True, 25)])
def test_the_trackers_attended_at_is_played_when_faces_are_perceived_again(replay, ros4hri, played):
    rows = [said("perception"), said("tracker")]
    rows += [(0, "/humans/voices/a/is_speaking", ("std_msgs/msg/Bool", {"data": False}))] * ros4hri
    for n in range(40):  # the last face is at 1 s
        rows += [(n / 10, "faces", tracked_faces(n <= 10))]
        rows += [(n / 10 + 0.01, "attended_at", point(1.0, 0.5))]
    replay(rows, "--from", "raw")
    assert len(read("out.mcap", "attended_at")) == played


def test_a_look_at_another_frames_origin_holds_from_before_the_start(replay):
    rows = [(0, "/tf_static", link("face", "cup", x=1.0)), (1, "look_at", point(0.0, 0.0, "cup"))]
    replay(rows, "--start", 2)
    assert targets() == pytest.approx(np.array([(1.08, 0, 0.17)]))


def test_a_long_last_speech_is_played_out(replay):
    replay([(3.9, "say", text("One two three four five six seven eight nine ten. " * 5))])
    assert len(read("out.mcap", "head")) > 16 * 30


def test_speaking_that_the_bag_never_ends_is_ended_with_it(replay):
    replay([(3.9, "speaking", ("std_msgs/msg/Bool", {"data": True}))])
    assert len(read("out.mcap", "head")) < 6 * 30


def test_a_state_from_before_the_recording_holds(replay):
    rows = [
        (0, "held_state", text("asleep")),
        (1, "stimulus", stimulus("gift")),
        (2.001, "state", text("")),
        (2, "held_state", text("")),
        (3, "stimulus", stimulus("bang")),
    ]
    replay(rows)
    assert [m.data for m in read("out.mcap", "state")] == ["asleep", ""]
    assert [r.cause for r in read("out.mcap", "reaction")] == ["bang"]


def test_a_face_that_anyone_sent_is_mirrored_in_a_replay_and_in_its_replay(replay, run):
    character = File.of(ada_text(mirror={"strength": 1.0}))
    face = "face_behaviour/msg/Blendshapes", {"names": ["jawOpen"], "weights": [0.9]}
    rows = [said("perception"), said("mind", files={"character": character})]
    replay(rows + [(n / 10, "mirror", face) for n in range(40)])
    run("replay", "out.mcap", "-o", "again.mcap")
    assert max(weights("jawOpen")) > 0.5
    assert weights("jawOpen", "again.mcap") == pytest.approx(weights("jawOpen"), abs=1e-4)


def test_a_renamed_namespace_takes_its_origins_and_remappings_along(replay):
    rows = [
        said("perception", remappings={"/face/heard": "/asr"}),
        (1, "/asr", text("hello")),
        (1.001, "stimulus", stimulus("thanks", origin="/face/perception")),
        (1.002, "reaction", reaction("happiness", origin="/face/mind")),
    ]
    replay(rows, "--remap", "/face:=/ada", "--from", "raw")
    assert [r.cause for r in read("out.mcap", "reaction", "/ada") if r.kind == 0] == ["greeting"]


def said_in_replay():
    return [utterance.text for utterance in read("out.mcap", "utterance") if utterance.text]


def test_a_streamed_reply_is_said_again_even_if_it_has_no_end(replay):
    pieces = ("Good mor", "ning. <think>No.", "</think>It is 3.", "5.", "", "It never ends")
    rows = [(1 + n / 10, "say_stream", text(piece)) for n, piece in enumerate(pieces)]
    replay(rows)
    assert said_in_replay() == ["Good morning.", "It is 3.5.", "It never ends"]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_another_ttss_sound_is_followed_again_and_a_bad_piece_is_named(replay, run):
    def sound(samples, rate=RATE):
        return "face_behaviour/msg/Sound", {"rate": rate, "samples": samples}

    samples = sound_of("Aha, a map.")
    rows = [(0.5, "say_stream", text("[sad] Aha, a map.")), (0.6, "say_stream", text(""))]
    rows += [(1.0, "speech_audio", sound(samples, 5)), (3.0, "speech_audio", sound(samples))]
    assert "a sound's rate must be from" in replay(rows)
    onset = read("out.mcap", "playback")[0]
    start = to_seconds(read("out.mcap", "head")[0].header.stamp)
    assert (onset.expression, to_seconds(onset.header.stamp) - start) == (
        "sad",
        pytest.approx(3.1, abs=0.15),
    )
    assert run("replay", "out.mcap", "-o", "again.mcap")[0] == 0
    first, again = (
        [m.weights for m in read(bag, "blendshapes")] for bag in ("out.mcap", "again.mcap")
    )
    jaw = arkit.INDEX["jawOpen"]
    assert np.array(first)[:, jaw].max() > 0.2
    assert np.array(again)[:, jaw] == pytest.approx(np.array(first)[:, jaw], abs=0.02)
