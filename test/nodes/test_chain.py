"""The whole chain, with each node in its own process."""

import numpy as np
import pytest
from kit.examples import ada_text
from kit.live import TYPES, seconds, weight
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Range
from std_msgs.msg import Bool, Float32, String

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.nodes import qos
from face_behaviour.nodes.host import to_header


def start_face(ros, executables=("mind", "animator", "servos"), **parameters):
    ros.listen(*TYPES)
    for executable in executables:
        ros.start(executable, **{"seed": 1} | parameters)
    # Each pair of nodes finds each other in its own time, and an event before that is lost.
    for attempt in range(400):
        if parameters.get("use_sim_time"):
            ros.publish("/clock", Clock(clock=to_header(1 + attempt / 5).stamp))
        ros.publish("express", String(data="neutral"))
        ros.pause(0.1)
        if ros.heard["playback"] and ros.heard["reaction"]:
            return
    pytest.fail("the mind never reached the animator")


def answer(ros):
    return ros.first("reaction", lambda reaction: reaction.cause != "express")


def between(messages, start, end):
    return [message for message in messages if start <= seconds(message) <= end]


def corner_height(message):
    return np.reshape(message.xyz, (68, 3))[[48, 54], 2].mean()


def phase(ros, reaction, name):
    found = ros.first("playback", lambda p: (p.reaction_id, p.phase) == (reaction.id, name))
    return seconds(found)


def test_a_gift_moves_mood_face_and_joints_then_lingers_and_fades(ros, write):
    text = ada_text(decay={"duration": 10, "curve": "sigmoid"}, insight={"every": 4.5}, hold=0.5)
    start_face(ros, character=write("ada.yaml", text))
    heard = ros.heard
    ros.until(lambda: all(heard[topic] for topic in ("mood", "landmarks", "joint_commands")))
    commanded = heard["joint_commands"]
    ros.until(lambda: commanded[-1].position != commanded[0].position)  # servos found animator
    resting = corner_height(heard["landmarks"][-1])

    ros.publish("stimulus", msg.Stimulus(label="gift", id="present"), subscribers=2)

    reaction = answer(ros)
    assert (reaction.name, reaction.cause, reaction.stimulus_id) == ("smile", "gift", "present")
    assert reaction.origin == f"{ros.namespace}/mind"
    stirred = ros.first("mood", lambda mood: mood.dominant == "happiness")
    assert list(stirred.weights) == pytest.approx([0.308, 0.524, 0.168, 0, 0], abs=1e-3)

    apex = phase(ros, reaction, "apex"), phase(ros, reaction, "offset")
    smile = max(weight(m, "mouthSmileLeft") for m in between(heard["blendshapes"], *apex))
    assert smile > 0.35
    assert max(map(corner_height, between(heard["landmarks"], *apex))) > resting + 0.002
    commands = between(heard["joint_commands"], *apex)
    assert max(m.position[m.name.index("lip_corner_left")] for m in commands) > 0.2

    insight = ros.first("reaction", lambda r: r.kind == msg.Reaction.INSIGHT)
    hint = phase(ros, insight, "onset"), phase(ros, insight, "idle")
    assert insight.name == "smile"
    assert max(weight(m, "mouthSmileLeft") for m in between(heard["blendshapes"], *hint)) > 0.1
    assert (
        max(weight(m, "mouthSmileLeft") for m in between(heard["blendshapes"], *hint)) < 0.7 * smile
    )

    ros.first("mood", lambda mood: seconds(mood) > seconds(stirred) + 10)
    happiness = [weight(m, "happiness") for m in between(heard["mood"], seconds(stirred), np.inf)]
    assert happiness == sorted(happiness, reverse=True)
    assert len(happiness) > 20
    assert happiness[-1] == pytest.approx(0.3)
    assert weight(heard["blendshapes"][-1], "mouthSmileLeft") < 0.1
    assert corner_height(heard["landmarks"][-1]) == pytest.approx(resting, abs=0.0015)


def test_the_three_topics_of_a_frame_share_a_stamp(ros):
    start_face(ros, ["composed"], rate=30)
    ros.until(lambda: all(len(ros.heard[t]) > 20 for t in ("landmarks", "blendshapes", "head")))
    stamps = [{seconds(m) for m in ros.heard[t]} for t in ("landmarks", "blendshapes", "head")]
    assert len(set.intersection(*stamps)) > 10
    assert np.median(np.diff(sorted(stamps[0]))) == pytest.approx(1 / 30, rel=0.2)
    assert ros.heard["landmarks"][0].layout == "ibug68"
    assert tuple(ros.heard["blendshapes"][0].names) == arkit.NAMES
    assert ros.heard["head"][0].name == [
        *("head_yaw", "head_pitch", "head_roll", "gaze_yaw", "gaze_pitch")
    ]


def test_raw_topics_reach_the_face_through_perception(ros):
    start_face(ros, ("perception", "mind", "animator"))
    for topic, message, label, profile in (
        ("heard", String(data="Well, HELLO there!"), "greeting", qos.EVENTS),
        ("touch", Bool(data=True), "touch", qos.EVENTS),
        ("sound_level", Float32(data=90.0), "bang", qos.SENSORS),
        ("range", Range(range=0.1), "too_close", qos.SENSORS),
    ):
        ros.until(lambda: ros.node.count_subscribers("stimulus") == 2 and ros.heard["head"])

        def answers(label=label):
            return [reaction for reaction in ros.heard["reaction"] if reaction.cause == label]

        ros.repeat(topic, message, answers, profile=profile)
        assert phase(ros, answers()[0], "onset")
    bang = ros.first("stimulus", lambda stimulus: stimulus.label == "bang")
    assert (bang.intensity, bang.origin) == (0.75, f"{ros.namespace}/perception")


def test_on_simulated_time_everything_follows_the_clock(ros, write):
    character = write("ada.yaml", ada_text(decay={"duration": 20, "curve": "linear"}, hold=1))
    start_face(ros, character=character, use_sim_time=True)

    def advance(time):
        def shown():
            return ros.heard["head"] and seconds(ros.heard["head"][-1]) == pytest.approx(time)

        ros.repeat("/clock", Clock(clock=to_header(time).stamp), shown, subscribers=3)

    def mood_at(time):
        def found():
            return between(ros.heard["mood"], time - 1e-6, time + 1e-6)

        ros.repeat("/clock", Clock(clock=to_header(time).stamp), found, subscribers=3)
        return list(found()[-1].weights)

    advance(100.0)
    mood_at(100.0)
    ros.first("joint_commands")
    ros.publish("stimulus", msg.Stimulus(label="gift"), subscribers=2)
    reaction = answer(ros)
    assert seconds(reaction) == 100.0
    for step in range(1, 26):
        advance(100 + step / 10)
    assert phase(ros, reaction, "apex") < 102.5
    assert max(weight(m, "mouthSmileLeft") for m in ros.heard["blendshapes"]) > 0.35
    assert mood_at(110.0) == pytest.approx([0.504, 0.412, 0.084, 0, 0])

    # A bag loops: the clock jumps back, and all goes on from where it was.
    # A timer that learns of the jump first fires one period later, so the clock must run on.
    for step in range(100, 2000):
        ros.publish("/clock", Clock(clock=to_header(step / 100).stamp))
        ros.pause(0.02)
        if all(
            seconds(ros.heard[topic][-1]) < 50 for topic in ("mood", "landmarks", "joint_commands")
        ):
            break
    assert weight(
        ros.first("mood", lambda m: seconds(m) < 50 and m.weights[2]), "happiness"
    ) == pytest.approx(0.41, abs=0.02)
    assert np.isfinite(ros.heard["landmarks"][-1].xyz).all()
    assert ros.first("joint_commands", lambda m: 1 <= seconds(m) < 50)


def test_anyone_may_send_the_animator_a_reaction(ros):
    ros.listen("playback", "blendshapes")
    ros.start("animator")
    ros.first("blendshapes")
    steps = [msg.Step(expression="Surprise", hold=0.1), msg.Step(expression="happiness", hold=0.1)]
    ros.publish("reaction", msg.Reaction(steps=steps))
    ros.first("playback", lambda p: p.phase == msg.Playback.IDLE)
    assert [(p.phase, p.expression) for p in ros.heard["playback"]][:4] == [
        *(
            ("onset", "Surprise"),
            ("apex", "Surprise"),
            ("onset", "happiness"),
            ("apex", "happiness"),
        )
    ]
    assert all(p.reaction_id for p in ros.heard["playback"])


def test_a_reaction_that_a_real_graph_lacks_is_named_once_and_skipped(ros, real, tmp_path):
    real.save(tmp_path / "real.npz")
    start_face(ros, ("animator", "mind"), graph=tmp_path / "real.npz")
    ros.until(lambda: ros.heard["mood"] and ros.heard["head"])
    ros.publish("stimulus", msg.Stimulus(label="boast"), subscribers=2)
    assert ros.first("playback", lambda p: p.name != "neutral").phase == "dropped"
    ros.publish("stimulus", msg.Stimulus(label="joke"), subscribers=2)
    assert ros.first("blendshapes", lambda m: weight(m, "mouthSmileLeft") > 0.2)
    (warning,) = [line for line in ros.processes[0].output.splitlines() if "WARN" in line]
    assert "no contempt" in warning
    assert "smirk, scoff" in warning
