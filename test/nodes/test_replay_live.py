"""Recording real nodes, replaying to them, and their life on a simulated clock."""

import json
import subprocess
import sys

import numpy as np
import pytest
from kit.bags import reaction, reactions, stimulus, text, write_bag
from kit.clock import SimulatedClock
from kit.examples import ADA
from kit.live import PATIENCE, seconds, weight
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from std_srvs.srv import Trigger

from face_behaviour import __version__, msg
from face_behaviour.bags.types import make
from face_behaviour.cli.replay import replay
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.files.shipped import shipped
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.launching.replay import ReplaySettings
from face_behaviour.nodes.launching.scope import LaunchScope
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.servos import load_head

COMMAND = [sys.executable, "-m", "face_behaviour"]
EVERY_NODE = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def latest(ros):
    nodes = (Conditions.parse(message.data) for message in ros.heard["conditions"])
    return {node.role: node for node in nodes}


def long_reaction():
    """A reaction that lasts over 12 s."""
    step = make("face_behaviour/msg/Step", expression="happiness", hold=12.0)
    return "face_behaviour/msg/Reaction", {"id": "last", "steps": [step]}


def phases(ros):
    return [change.phase for change in ros.heard["playback"] if change.reaction_id == "last"]


def test_every_node_says_its_conditions_and_again_when_they_change(ros, write):
    ros.start("composed", character=write("ada.yaml", ADA), rate=20)
    ros.listen("conditions", message_type=String, profile=EVERY_NODE)
    ros.until(lambda: set(latest(ros)) == {"perception", "mind", "animator", "servos", "voice"})
    nodes = latest(ros)
    assert (nodes["mind"].files["character"].text, nodes["mind"].version) == (ADA, __version__)
    assert nodes["mind"].parameters["seed"] == -1 < nodes["mind"].seed
    assert "too_close" in nodes["perception"].files["rules"].text
    assert nodes["animator"].parameters["rate"] == 20
    assert nodes["servos"].limits == load_head().limits_by_joint
    ros.call("reset", Trigger, Trigger.Request())
    ros.until(lambda: latest(ros)["mind"].resets)
    request = SetParameters.Request(
        parameters=[Parameter("use_sim_time", value=True).to_parameter_msg()]
    )
    ros.call("animator/set_parameters", SetParameters, request)
    ros.until(lambda: latest(ros)["animator"].parameters["use_sim_time"])


def test_a_live_run_recorded_whole_replays_to_the_same_reactions(ros, run, tmp_path):
    ros.listen("reaction", "stimulus", "playback")
    recorder = ros.run(
        [*COMMAND, "record", "-o", tmp_path / "live.mcap", "--namespace", ros.namespace]
    )
    ros.start("composed", character="cheerful")
    operator = msg.Reaction(name="wink", steps=[msg.Step(expression="contempt")])
    inputs = [
        ("heard", String(data="hello, well done"), 2),
        ("stimulus", msg.Stimulus(label="bang", source="sam"), 3),
        ("express", String(data="curious"), 2),
        ("reaction", operator, 3),
        ("heard", String(data="you idiot"), 2),
    ]
    publishers = {t: ros.node.create_publisher(type(m), t, 10) for t, m, _ in inputs}
    ros.until(lambda: all(publishers[t].get_subscription_count() >= n for t, _, n in inputs))
    ros.logged(recorder, "Recording")
    ros.wait_for_discovery()
    for topic, message, _ in inputs:
        known = len(ros.heard["playback"])
        publishers[topic].publish(message)
        phase = "offset" if topic == "express" else "apex"  # it would outrank what follows
        ros.until(lambda n=known, at=phase: any(p.phase == at for p in ros.heard["playback"][n:]))
    ros.first("reaction", lambda r: r.cause == "insult")
    assert recorder.stop() == 0
    live = reactions(tmp_path / "live.mcap", ros.namespace)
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
        assert reactions(name, ros.namespace) == live
    figures = json.loads(run("evaluate", "bag", "live.mcap", "--json")[1])
    assert (figures["stimuli"]["answered"], figures["conditions"]["character"]) == (4, "cheerful")


def test_live_publishes_the_inputs_and_a_clock_until_the_last_reaction_is_over(ros, tmp_path):
    rows = [
        (0, "heard", text("hello")),
        (0, "stimulus", stimulus("greeting", origin=f"{ros.namespace}/perception")),
        (0, "reaction", reaction("happiness", origin=f"{ros.namespace}/mind")),
        (8, "stimulus", stimulus("bang")),
        (12, "reaction", long_reaction()),
    ]
    bag = write_bag(tmp_path / "in.mcap", rows)
    ros.listen("reaction", "head", "playback")
    ros.start("composed", use_sim_time=True, seed=1)
    ros.until(lambda: ros.node.count_publishers("joint_commands"))
    options = ["--live", "--rate", "4", "--from", "raw", "--remap", f"/face:={ros.namespace}"]
    player = ros.run([*COMMAND, "replay", bag, *options])
    ros.until(lambda: player.popen.poll() is not None)
    assert (player.popen.wait(PATIENCE), player.output) == (0, "published 3 messages\n")
    answers = [r for r in ros.heard["reaction"] if r.kind == 0 and r.origin]
    assert [r.cause for r in answers] == ["greeting", "bang"]
    greeted, startled = (seconds(r) - 1.8e9 for r in answers)
    assert 0 <= greeted < startled
    assert startled > 4
    assert phases(ros) == ["onset", "apex", "offset", "idle"]


def test_the_nodes_cope_with_a_clock_that_waits_pauses_races_and_jumps_back(ros):
    ros.listen("blendshapes", "joint_commands", "reaction")
    process = ros.start("composed", use_sim_time=True, seed=1)
    frames, commands = ros.heard["blendshapes"], ros.heard["joint_commands"]

    clock = SimulatedClock(ros, ["perception", "mind", "animator", "servos"], start=None)

    def jump(time):
        clock.set(time)
        for topic in ("blendshapes", "joint_commands"):
            ros.first(topic, lambda message: abs(seconds(message) - time) < 1e-6)

    def answered(cause):
        return ros.first("reaction", lambda reaction: reaction.cause == cause)

    ros.publish("stimulus", msg.Stimulus(label="gift"))  # before any clock
    assert answered("gift")
    assert not frames
    for time in (1.8e9, 1.8e9 + 0.02):
        jump(time)
    count = len(frames)
    ros.publish("heard", String(data="idiot"))  # while it is paused
    assert answered("insult")
    assert len(frames) == count
    clock.advance(1.5)
    assert max(weight(frame, "browDownLeft") for frame in frames[count:]) > 0.2
    for time in (1.8e9 + 600, 10.0 + 1.8e9 + 600):
        jump(time)
    before = np.array(commands[-1].position)
    clock.set(0.0)
    jump(0.02)
    assert (np.abs(commands[-1].position - before) <= load_head().limits.velocity * 0.021).all()
    clock.advance(15)
    assert all(np.isfinite(frame.weights).all() for frame in frames)
    assert max(weight(frame, "eyeBlinkLeft") for frame in frames[-149:]) > 0.8
    ros.publish("heard", String(data="thanks"))
    assert answered("thanks")
    assert "WARN" not in process.output


def test_the_launch_files_player_exits_only_after_the_last_reaction_and_speech(ros, tmp_path):
    rows = [
        (0, f"{ros.namespace}/reaction", long_reaction()),
        (0, f"{ros.namespace}/reaction", reaction("fear", origin=f"{ros.namespace}/mind")),
        *[(0, f"{ros.namespace}/say", text("These words take a while to say. " * 4))] * 2,
    ]
    bag = write_bag(tmp_path / "in.mcap", rows)
    settings = ReplaySettings({"bag": str(bag), "speed": "10"}, LaunchScope(), tmp_path)
    ros.listen("playback")
    ros.listen("utterance", message_type=msg.Utterance)
    ros.start("composed", use_sim_time=True, voice="none", rate=10)
    ros.until(lambda: ros.node.count_publishers("utterance"))
    ros.listen("/clock", message_type=Clock, profile=qos.FRAMES)
    player = ros.run(settings.play)
    ros.until(lambda: player.popen.poll() is not None)
    assert (player.popen.returncode, player.output) == (0, "published 3 messages\n")
    assert phases(ros) == ["onset", "apex", "offset", "idle"]
    sentences = ros.heard["utterance"]
    assert len(sentences) == 8
    assert seconds(sentences[-1]) + sentences[-1].ends[-1] < ros.heard["/clock"][-1].clock.sec + 1


@pytest.fixture
def study(tmp_path):
    mind = Conditions("/face/mind", "mind", seed=9, files={"character": File.of(ADA)})
    rows = [
        (0, "conditions", text(mind.to_json())),
        (1, "stimulus", stimulus("gift")),
        (3, "reaction", reaction("happiness", origin="/face/mind")),
    ]
    return {"bag": str(write_bag(tmp_path / "in.mcap", rows))}


def test_the_launch_file_starts_the_bags_character_and_a_recorder(study, tmp_path):
    given = study | {"output": str(tmp_path / "out")}
    settings = ReplaySettings(given, LaunchScope(pushed="/robot1"), tmp_path)
    mind = settings.face.parameters["mind"]
    assert (settings.face.namespace, mind["seed"], mind["use_sim_time"]) == ("/face", 9, True)
    assert (tmp_path / mind["character"]).read_text() == ADA
    assert settings.record[-3:] == ["--regex", "^/face/", "--use-sim-time"]
    before_ros2 = settings.record[: settings.record.index("ros2")]
    subprocess.run([*before_ros2, "mkdir", tmp_path / "private"], check=True)
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o700
    with pytest.raises(FaceBehaviourError, match="exists already"):
        ReplaySettings(given | {"output": str(tmp_path)}, LaunchScope(), tmp_path)


def test_the_launch_file_stops_if_the_runs_graph_is_gone(tmp_path):
    animator = Conditions("/face/animator", "animator", files={"graph": File("/gone.npz", "0")})
    rows = [(0, "conditions", text(animator.to_json())), (1, "stimulus", stimulus("gift"))]
    given = {"bag": str(write_bag(tmp_path / "in.mcap", rows))}
    with pytest.raises(FaceBehaviourError, match="graph:="):
        ReplaySettings(given, LaunchScope(), tmp_path)
    face = ReplaySettings(given | {"graph": "built-in"}, LaunchScope(), tmp_path).face
    assert face.parameters["animator"]["graph"] == str(shipped("synthetic_graph.npz"))


def test_the_launch_file_stops_if_the_run_took_another_character(tmp_path):
    minds = [
        Conditions("/face/mind", "mind", files={"character": File.of(character)})
        for character in (ADA, shipped("character.yaml").read_text())
    ]
    rows = [(time, "conditions", text(mind.to_json())) for time, mind in enumerate(minds)]
    given = {
        "bag": str(write_bag(tmp_path / "in.mcap", [*rows, (2, "stimulus", stimulus("gift"))]))
    }
    with pytest.raises(FaceBehaviourError, match="character:="):
        ReplaySettings(given, LaunchScope(), tmp_path)
    assert ReplaySettings(given | {"character": "shy"}, LaunchScope(), tmp_path).play


def test_the_launch_file_passes_its_arguments_to_the_player(study, tmp_path):
    rules = shipped("rules.yaml")
    given = study | {"loop": "true", "speed": "2", "rules": str(rules)}
    play = ReplaySettings(given, LaunchScope(), tmp_path).play
    options = replay.make_context("replay", play[len(COMMAND) + 1 :]).params
    expected = {"live": True, "loop": True, "rate": 2, "source": "raw", "rules": rules}
    assert expected.items() <= options.items()


def test_a_params_file_wins_over_the_bag_but_gives_no_camera_or_memory(study, tmp_path, write):
    values = "seed: 4, character: shy, use_sim_time: false, camera: /image, memory: robot.db"
    scope = LaunchScope(str(write("params.yaml", f"/**: {{ros__parameters: {{{values}}}}}")))
    face = ReplaySettings(study, scope, tmp_path).face
    mind = face.parameters["mind"]
    assert (mind["seed"], mind["use_sim_time"], mind["memory"]) == (4, True, "")
    assert mind["character"].endswith("shy.yaml")
    assert "tracker" not in face.executables
