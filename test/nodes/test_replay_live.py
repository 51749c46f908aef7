"""Recording real nodes, replaying to them, and their life on a simulated clock."""

import json
import sys

import numpy as np
import pytest
from kit.bags import reaction, reactions, read, stimulus, text, write_bag
from kit.examples import ADA
from kit.live import PATIENCE, seconds, weight
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from std_srvs.srv import Trigger

from face_behaviour import __version__, msg
from face_behaviour.conditions import Conditions, File
from face_behaviour.errors import FaceBehaviourError
from face_behaviour.nodes.conversions import to_header
from face_behaviour.nodes.replay_launching import REPLAY_ARGUMENTS, ReplaySettings
from face_behaviour.outputs.servos import load_head

COMMAND = [sys.executable, "-m", "face_behaviour"]
EVERY_NODE = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def latest(stage):
    nodes = (Conditions.parse(message.data) for message in stage.heard["conditions"])
    return {node.role: node for node in nodes}


def test_every_node_says_its_conditions_and_again_when_they_change(stage, write):
    stage.start("composed", character=write("ada.yaml", ADA), rate=20)
    stage.listen("conditions", message_type=String, profile=EVERY_NODE)
    stage.until(lambda: set(latest(stage)) == {"perception", "mind", "animator", "servos", "voice"})
    nodes = latest(stage)
    assert (nodes["mind"].files["character"].text, nodes["mind"].version) == (ADA, __version__)
    assert nodes["mind"].parameters["seed"] == -1 < nodes["mind"].seed
    assert "too_close" in nodes["perception"].files["rules"].text
    assert nodes["animator"].parameters["rate"] == 20
    assert nodes["servos"].limits == load_head().limits_by_joint
    stage.call("reset", Trigger, Trigger.Request())
    stage.until(lambda: latest(stage)["mind"].resets)
    request = SetParameters.Request(
        parameters=[Parameter("use_sim_time", value=True).to_parameter_msg()]
    )
    stage.call("animator/set_parameters", SetParameters, request)
    stage.until(lambda: latest(stage)["animator"].parameters["use_sim_time"])


def test_a_live_run_recorded_whole_replays_to_the_same_reactions(stage, run, tmp_path):
    stage.listen("reaction", "stimulus", "playback")
    recorder = stage.run(
        [*COMMAND, "record", "-o", tmp_path / "live.mcap", "--namespace", stage.namespace]
    )
    stage.start("composed", character="cheerful")
    operator = msg.Reaction(name="wink", steps=[msg.Step(expression="contempt")])
    inputs = [
        ("heard", String(data="hello, well done"), 2),
        ("stimulus", msg.Stimulus(label="bang", source="sam"), 3),
        ("express", String(data="curious"), 2),
        ("reaction", operator, 3),
        ("heard", String(data="you idiot"), 2),
    ]
    publishers = {t: stage.node.create_publisher(type(m), t, 10) for t, m, _ in inputs}
    stage.until(lambda: all(publishers[t].get_subscription_count() >= n for t, _, n in inputs))
    stage.until(lambda: "Recording" in recorder.output)
    stage.pause(0.5)  # discovery completes at each end separately
    for topic, message, _ in inputs:
        publishers[topic].publish(message)
        stage.pause(0.4)
    stage.first("reaction", lambda r: r.cause == "insult")
    assert recorder.stop() == 0
    live = reactions(tmp_path / "live.mcap", stage.namespace)
    assert [r[2] for r in live if r[1] == 0 and r[-1]] == [
        "greeting",
        "compliment",
        "bang",
        "express",
        "",
        "insult",
    ]
    for name, options in (("again.mcap", ()), ("raw.mcap", ("--from", "raw"))):
        assert run("replay", "live.mcap", "-o", name, *options)[::2] == (0, "")
        assert reactions(name, stage.namespace) == live
    figures = json.loads(run("evaluate", "bag", "live.mcap", "--json")[1])
    assert (figures["stimuli"]["answered"], figures["conditions"]["character"]) == (4, "cheerful")


def test_live_publishes_the_inputs_and_the_bags_clock(stage, tmp_path):
    rows = [
        (0, "heard", text("hello")),
        (0, "stimulus", stimulus("greeting", origin=f"{stage.namespace}/perception")),
        (0, "reaction", reaction("happiness", origin=f"{stage.namespace}/mind")),
        (8, "stimulus", stimulus("bang")),
    ]
    bag = write_bag(tmp_path / "in.mcap", rows)
    stage.listen("reaction", "head")
    stage.start("composed", use_sim_time=True, seed=1)
    stage.until(lambda: stage.node.count_publishers("joint_commands"))
    options = ["--live", "--rate", "4", "--from", "raw", "--remap", f"/face:={stage.namespace}"]
    player = stage.run([*COMMAND, "replay", bag, *options])
    stage.until(lambda: player.popen.poll() is not None)
    assert (player.popen.wait(PATIENCE), player.output) == (0, "published 2 messages\n")
    answers = [r for r in stage.heard["reaction"] if r.kind == 0]
    assert [r.cause for r in answers] == ["greeting", "bang"]
    greeted, startled = (seconds(r) - 1.8e9 for r in answers)
    assert 0 <= greeted < 4 < startled <= 8.5


def test_the_nodes_cope_with_a_clock_that_waits_pauses_races_and_jumps_back(stage):
    stage.listen("blendshapes", "joint_commands", "reaction")
    process = stage.start("composed", use_sim_time=True, seed=1)
    frames, commands = stage.heard["blendshapes"], stage.heard["joint_commands"]

    def tick(time):
        def shown():
            return all(
                heard and seconds(heard[-1]) == pytest.approx(time, abs=1e-6)
                for heard in (frames, commands)
            )

        stage.repeat("/clock", Clock(clock=to_header(time).stamp), shown, subscribers=5)

    def answered(cause):
        return lambda: [r for r in stage.heard["reaction"] if r.cause == cause]

    stage.repeat("stimulus", msg.Stimulus(label="gift"), answered("gift"))  # before any clock
    assert not frames
    for time in (1.8e9, 1.8e9 + 0.02):
        tick(time)
    count = len(frames)
    stage.repeat("heard", String(data="idiot"), answered("insult"))  # while it is paused
    assert len(frames) == count
    for step in range(1, 6):
        tick(1.8e9 + 0.1 * step)
    assert weight(frames[-1], "browDownLeft") > 0.1
    for time in (1.8e9 + 600, 10.0 + 1.8e9 + 600):
        tick(time)
    before = np.array(commands[-1].position)
    stage.publish("/clock", Clock())
    stage.pause(0.3)  # a node keeps only the newest reading
    tick(0.02)
    assert (np.abs(commands[-1].position - before) <= load_head().limits.velocity * 0.021).all()
    for step in range(1, 150):
        tick(0.1 * step)
    assert all(np.isfinite(frame.weights).all() for frame in frames)
    assert max(weight(frame, "eyeBlinkLeft") for frame in frames[-149:]) > 0.8
    stage.repeat("heard", String(data="thanks"), answered("thanks"))
    assert "WARN" not in process.output


def test_the_launch_file_plays_only_the_inputs_to_the_bags_character(tmp_path):
    mind = Conditions("/face/mind", "mind", seed=9, files={"character": File.of(ADA)})
    rows = [
        (0, "conditions", text(mind.to_json())),
        (1, "stimulus", stimulus("gift")),
        (1, "reaction", reaction("happiness", origin="/face/mind")),
    ]
    given = {name: default for name, (default, _) in REPLAY_ARGUMENTS.items()}
    given |= {"bag": str(write_bag(tmp_path / "in.mcap", rows)), "output": str(tmp_path / "out")}
    settings = ReplaySettings(given, tmp_path)
    assert (settings.face["seed"], settings.face["use_sim_time"]) == ("9", "true")
    assert (tmp_path / settings.face["character"]).read_text() == ADA
    played = settings.play[3]
    assert [s.label for s in read(played, "stimulus")] == ["gift"]
    assert read(played, "reaction") == read(played, "conditions") == []
    assert settings.record[-3:] == ["--regex", "^/face/", "--use-sim-time"]
    with pytest.raises(FaceBehaviourError, match="exists already"):
        ReplaySettings(given | {"output": str(tmp_path)}, tmp_path)
