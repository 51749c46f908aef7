import os
import re
import shutil
import signal
import socket

import pytest
from kit import manual
from kit.examples import ADA
from kit.live import PATIENCE
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.files.shipped import shipped
from face_behaviour.nodes.launching.scope import LaunchScope
from face_behaviour.nodes.launching.settings import Settings, crowd
from face_behaviour.runtime.conditions import Conditions

REFERENCE = manual.ROOT / "docs" / "reference.md"
EVERY_NODE = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@pytest.fixture
def launch(ros):
    pytest.importorskip("launch_ros", reason="launch_ros comes only with a full ROS 2")
    if not shutil.which("ros2"):
        pytest.skip("there is no ros2 command")
    command = [
        "ros2",
        "launch",
        "face_behaviour",
        "face.launch.py",
        f"namespace:={ros.namespace}",
    ]
    return lambda *arguments: ros.run([*command, *arguments])


@pytest.mark.parametrize("composed", ["false", "true"])
def test_the_launch_file_starts_a_face_that_answers(ros, launch, write, composed):
    ros.listen("playback", "joint_commands", "landmarks", "mood")
    process = launch(f"character:={write('my ada.yaml', ADA)}", "rate:=30", f"composed:={composed}")
    for topic in ("joint_commands", "landmarks", "mood"):
        ros.first(topic)
    ros.publish("stimulus", msg.Stimulus(label="gift"))
    ros.first("playback")
    assert "ada knows 2 stimuli" in process.output
    assert process.stop() == 0


def test_a_wrong_file_stops_the_launch_before_any_node_starts(launch, write):
    process = launch(f"character:={write('wrong.yaml', ADA.replace('sigmoid', 'steep'))}")
    assert process.popen.wait(PATIENCE) != 0
    assert process.output.count("decay.curve") == 1
    assert "process started" not in process.output


def test_a_missing_params_file_stops_the_launch_before_any_node_starts(launch):
    process = launch("params_file:=absent.yaml")
    assert process.popen.wait(PATIENCE) != 0
    assert process.output.count("absent.yaml: no such file") == 1
    assert "process started" not in process.output


def conditions_of(ros, namespace, roles):
    """What the nodes of those roles run with, once each has said so."""
    topic = f"{namespace}/conditions"
    ros.listen(topic, message_type=String, profile=EVERY_NODE)

    def nodes():
        return {(node := Conditions.parse(m.data)).role: node for m in ros.heard[topic]}

    ros.until(lambda: nodes().keys() >= set(roles))
    return nodes()


@pytest.mark.usefixtures("launch")
def test_the_manuals_include_nests_the_namespace_and_keeps_the_parents_camera_out(ros, write):
    parent = write("robot.launch.py", *manual.blocks(REFERENCE, "py"))
    params = write("face_params.yaml", *manual.blocks(REFERENCE, "yml"))
    process = ros.run(["ros2", "launch", parent, f"face_params:={params}"])
    nodes = conditions_of(ros, "/robot1/face", ("mind", "animator", "servos"))
    assert (nodes["mind"].seed, nodes["animator"].seed) == (7, 7)
    assert nodes["mind"].parameters["peers"] == "/robot1/ada,/lobby/bob"
    assert (nodes["animator"].parameters["rate"], nodes["servos"].parameters["rate"]) == (60, 50)
    started = re.findall(r"\[(\w+)-\d+\]: process started", process.output)
    assert sorted(started) == ["animator", "mind", "perception", "servos"]


@pytest.mark.usefixtures("launch")
def test_the_defaults_of_one_include_do_not_override_the_file_of_the_next(ros, write):
    params = write("second.yaml", "/**: {ros__parameters: {seed: 7}}")
    include = """<include file="$(find-pkg-share face_behaviour)/launch/face.launch.py">
        <arg name="composed" value="true"/><arg name="namespace" value="{}"/>{}</include>"""
    parent = f"""<launch>
        <push-ros-namespace namespace="{ros.namespace}"/>
        <set_parameter name="rate" value="20"/>
        {include.format("first", "")}
        {include.format("second", f'<arg name="params_file" value="{params}"/>')}
    </launch>"""
    ros.run(["ros2", "launch", write("two.launch.xml", parent)])
    animator = conditions_of(ros, f"{ros.namespace}/second", ["animator"])["animator"]
    assert (animator.seed, animator.parameters["rate"]) == (7, 20)


def test_a_node_that_dies_is_started_again(ros, launch):
    ros.listen("landmarks")
    process = launch("voice:=false")

    def animators():
        return re.findall(r"animator-\d+\]: process started with pid \[(\d+)", process.output)

    ros.first("landmarks")
    os.kill(int(ros.until(animators)[0]), signal.SIGKILL)
    ros.until(lambda: len(animators()) == 2)
    ros.heard["landmarks"].clear()
    ros.first("landmarks")
    assert process.stop() == 0


def test_a_node_that_refuses_its_input_fails_the_launch(launch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        process = launch("web:=true", f"web_port:={port}")
        assert process.popen.wait(PATIENCE) != 0
    assert re.search(rf"error: .*{port}", process.output)
    assert "refused its input" in process.output


def test_all_nodes_get_one_seed_and_absolute_paths(write, monkeypatch):
    path = write("ada.yaml", ADA)
    monkeypatch.chdir(path.parent)
    settings = Settings({"character": "ada.yaml", "use_sim_time": "True"})
    assert settings.parameters["mind"]["character"] == str(path)
    assert settings.parameters["mind"]["seed"] == settings.parameters["animator"]["seed"] >= 0
    assert all(settings.parameters[node]["use_sim_time"] is True for node in settings.executables)
    assert settings.executables == ("perception", "mind", "animator", "servos", "voice")
    assert "voice" not in Settings({"voice": "False"}).executables


def test_a_shipped_head_is_found_by_name_and_its_urdf_may_be_the_topic():
    settings = Settings({"servos": "icub", "urdf": "robot_description"})
    assert settings.parameters["servos"]["servos"] == str(shipped("robots") / "icub.yaml")
    assert settings.parameters["servos"]["urdf"] == "robot_description"


def test_the_avatar_node_is_started_only_when_it_has_somewhere_to_send():
    assert "avatar" not in Settings({"live_link": "false"}).executables
    settings = Settings({"live_link": "true", "vmc": "localhost"})
    assert settings.executables[-1] == "avatar"
    assert settings.parameters["avatar"]["live_link"] == "127.0.0.1:11111"
    assert settings.parameters["avatar"]["vmc"] == "localhost:39539"


def test_the_tracker_is_started_only_with_a_camera():
    assert "tracker" not in Settings({"mount": "head"}).executables
    settings = Settings({"camera": "/image", "mount": "Eyes", "field_of_view": "1"})
    assert settings.executables[-1] == "tracker"
    tracker = settings.parameters["tracker"]
    assert (tracker["camera"], tracker["mount"], tracker["field_of_view"]) == ("/image", "eyes", 1)
    assert tracker["skin_points"] is False


@pytest.mark.parametrize(
    "wrong",
    [
        {"rate": "0"},
        {"rate": "nan"},
        {"seed": "1.5"},
        {"composed": "maybe"},
        {"servos": "nobot"},
        {"urdf": "absent.urdf"},
        {"live_link": "localhost:99999"},
        {"vmc_names": "vrm9", "vmc": "true"},
        {"namespace": "9 lives"},
        {"camera": "my camera"},
        {"mount": "tail", "camera": "/image"},
        {"field_of_view": "60", "camera": "/image"},
        {"camera_position": "1,2", "camera": "/image"},
        {"most_faces": "99", "camera": "/image"},
        {"model": "absent.task", "camera": "/image"},
    ],
)
def test_a_wrong_argument_is_refused_by_its_value(wrong):
    with pytest.raises(FaceBehaviourError, match=next(iter(wrong.values()))):
        Settings(wrong)


def test_a_crowd_gives_each_character_a_namespace_its_peers_and_a_memory(write, tmp_path):
    given, scope = {"memory": str(tmp_path)}, LaunchScope()
    members = crowd(given | {"characters": f"shy, {write('my ada.yaml', ADA)}, twin=shy"}, scope)
    assert [member.namespace for member in members] == ["/shy", "/my_ada", "/twin"]
    assert members[2].parameters["mind"]["peers"] == "/shy,/my_ada,/twin"
    assert members[2].parameters["mind"]["memory"] == str(tmp_path / "twin.db")
    with pytest.raises(FaceBehaviourError, match="two characters are called shy"):
        crowd(given | {"characters": "shy,shy"}, scope)
    with pytest.raises(FaceBehaviourError, match="missing: is not a folder"):
        crowd(given | {"memory": str(tmp_path / "missing")}, scope)


@pytest.mark.usefixtures("launch")
def test_the_crowd_launch_file_starts_characters_that_answer_each_other(ros):
    ros.listen("/sour/reaction", "/sour/head", "/sunny/head")
    ros.run(
        [
            "ros2",
            "launch",
            "face_behaviour",
            "crowd.launch.py",
            "characters:=sunny=cheerful,sour=grumpy",
        ]
    )
    ros.until(lambda: ros.heard["/sour/head"] and ros.heard["/sunny/head"])  # both run
    ros.publish("/sunny/stimulus", msg.Stimulus(label="joke"))
    reaction = ros.first("/sour/reaction")
    assert (reaction.cause, reaction.source) == ("beam", "sunny")
