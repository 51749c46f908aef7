"""Deaths, floods, diagnostics and tuning, on real nodes."""

import json
import os
import re
import signal

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from kit.clock import SimulatedClock
from kit.live import seconds
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg, srv
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header
from face_behaviour.servos import load_head

JAW = load_head().joints.index("jaw")


def gapes(ros):
    """Ask for an open jaw, by way of every node after perception, and see the servo show it."""
    commands = ros.heard["joint_commands"]
    known = len(commands)
    ros.until(lambda: len(commands) > known)
    ros.publish("express", String(data="surprise"))
    ros.until(lambda: commands[-1].position[JAW] > 0.1)


def greets(ros, words):
    """Speak to it, and see a new reaction begin, which takes perception, mind and animator."""
    ros.heard["playback"].clear()
    ros.publish("heard", String(data=words))
    ros.first("playback", lambda p: p.phase == "onset" and p.stimulus_id.startswith("perception"))


def test_each_node_is_killed_and_started_again_and_the_servos_never_jump(ros, write):
    ros.listen("joint_commands", "playback")
    commands = ros.heard["joint_commands"]
    # Without the cooldown of the shipped rule, every greeting counts.
    rules = write(
        "rules.yaml", "rules: [{topic: heard, type: std_msgs/String, field: data, words: true}]"
    )
    nodes = {
        name: ros.start(name, rules=rules, rate=20)
        for name in ("servos", "animator", "perception", "mind")
    }
    for name in list(nodes):
        gapes(ros)
        nodes[name].stop(signal.SIGKILL)
        others = [process for other, process in nodes.items() if other != name]
        nodes[name] = ros.start(name, rules=rules, rate=20)
        greets(ros, f"hello {name}")
        assert all(process.popen.poll() is None for process in others)
    gapes(ros)
    times, positions = np.array([*map(seconds, commands)]), [c.position for c in commands]
    allowed = np.outer(np.diff(times), load_head().limits.velocity)
    assert (np.abs(np.diff(positions, axis=0)) <= allowed + 1e-4).all()


def test_after_a_flood_the_newest_stimulus_is_answered_and_few_before_it(ros):
    ros.listen("playback", "reaction")
    face = ros.start("composed", use_sim_time=True)
    clock = SimulatedClock(ros, ["mind", "animator"])
    for number in range(1000):
        ros.publish("stimulus", msg.Stimulus(label=("bang", "gift")[number % 2], id=str(number)))
    ros.publish("stimulus", msg.Stimulus(label="the_end"))
    ros.logged(face, "unknown stimulus 'the_end'")
    clock.first("playback", lambda p: (p.stimulus_id, p.phase) == ("999", "apex"))
    assert len(ros.heard["reaction"]) < 60


def test_every_node_reports_its_rate_latency_drops_and_limits(ros):
    ros.listen("/diagnostics", message_type=DiagnosticArray)
    ros.start("composed", rate=20, use_sim_time=True)
    clock = SimulatedClock(ros, ["mind", "animator", "servos"], step=0.05)

    def reports(node):
        statuses = (s for array in ros.heard["/diagnostics"] for s in array.status)
        own = (s for s in statuses if s.name == f"{ros.namespace}/{node}")
        return [(s, {v.key: float(v.value) for v in s.values}) for s in own]

    for node in ("perception", "mind", "animator", "servos", "voice"):
        _, values = ros.until(lambda node=node: reports(node))[0]
        assert {"rate", "latency_ms", "dropped", "limits_touched"} <= values.keys()
    clock.run_until(lambda: any(18 < values["rate"] < 22 for _, values in reports("animator")))
    ros.publish("stimulus", msg.Stimulus(label="bong"))
    ros.until(lambda: reports("mind")[-1][1]["dropped"])
    warned = next(status for status, values in reports("mind") if values["dropped"])
    assert (warned.level, warned.message[:7]) == (DiagnosticStatus.WARN, "dropped")
    late = JointState(header=to_header(clock.time - 0.25), name=["head_yaw"], position=[0.0])
    ros.publish("head", late)
    ros.until(lambda: any(values["latency_ms"] == 250 for _, values in reports("servos")))
    with ros.stream("head", JointState(name=["head_yaw"], position=[2.0]), 100):
        clock.run_until(lambda: "limits_touched/neck_yaw" in reports("servos")[-1][1])


def test_parameters_are_tuned_while_it_runs_and_a_bad_value_changes_nothing(ros):
    ros.listen("head", "joint_commands")
    ros.listen("character", message_type=String, profile=qos.LATCHED)
    ros.listen("conditions", message_type=String)
    ros.start("composed", use_sim_time=True)
    clock = SimulatedClock(ros, ["animator", "servos"], step=0.02)
    for node, name, value in (
        ("animator", "rate", 0.0),
        ("animator", "rate", 9000),
        ("animator", "rate", float("nan")),
        ("servos", "rate", "fast"),
        ("mind", "character", "missing.yaml"),
        ("mind", "seed", 4),
        ("voice", "sound_offset", 99.0),
    ):
        result = ros.set_parameter(node, name, value)
        assert not result.successful
        assert name in result.reason.lower() or "missing.yaml" in result.reason
    assert ros.set_parameter("voice", "sound_offset", -0.1).successful
    assert ros.set_parameter("mind", "character", "grumpy").successful
    ros.first("character", lambda message: "name: grumpy" in message.data)
    for node, topic in (("animator", "head"), ("servos", "joint_commands")):
        ros.first(topic)
        assert ros.set_parameter(node, "rate", 10).successful
        ros.heard[topic].clear()
        clock.run_until(lambda topic=topic: len(ros.heard[topic]) > 12)
        assert 0.08 < np.median(np.diff([*map(seconds, ros.heard[topic])])) < 0.12
    ros.first("conditions", lambda m: json.loads(m.data)["parameters"].get("rate") == 10)


def test_a_pipe_is_refused_as_a_character_and_does_not_hang_the_mind(ros, tmp_path):
    os.mkfifo(pipe := str(tmp_path / "pipe.yaml"))
    ros.start("mind")
    refusal = f"{pipe}: is not a regular file; name a character file"
    assert ros.set_parameter("mind", "character", pipe).reason == refusal
    asked = srv.LoadCharacter.Request(path=pipe)
    assert ros.call("load_character", srv.LoadCharacter, asked).message == refusal


def test_composed_nodes_draw_one_seed_between_them(ros):
    composed = ros.start("composed")
    ros.until(lambda: len(re.findall(r"seed \d+\n", composed.output)) == 2)
    mind, animator = re.findall(r"seed (\d+)", composed.output)
    assert mind == animator


def test_a_crowd_node_answers_for_all_or_for_some(ros):
    ros.listen("reaction")
    ros.listen("frames", message_type=msg.CrowdFrame)
    ros.start("crowd", size=6, characters="cheerful,grumpy", seed=1)
    frame, reactions = ros.first("frames"), ros.heard["reaction"]
    assert [len(frame.weights), len(frame.angles), len(frame.xyz)] == [6 * 52, 6 * 5, 6 * 68 * 3]
    some = msg.CrowdStimulus(members=["member_4"], stimulus=msg.Stimulus(label="gift"))
    ros.publish("stimulus_to", some)
    ros.first("reaction")
    assert {reaction.origin for reaction in reactions} == {f"{ros.namespace}/member_4"}
    ros.publish("stimulus", msg.Stimulus(label="bang"))
    ros.until(lambda: len({r.origin for r in reactions if r.cause == "bang"}) == 6)
