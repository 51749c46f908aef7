from itertools import pairwise

import numpy as np
import pytest
from diagnostic_msgs.msg import KeyValue
from kit.controllers import ForwardController, Motors
from kit.live import PATIENCE, seconds
from kit.robot import Robot
from sensor_msgs.msg import JoyFeedback
from std_msgs.msg import Float64MultiArray, Int16, String, UInt16MultiArray
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import Marker, MarkerArray

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.files.field_path import FieldPath
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.message_types import field_writer

OPEN = msg.Blendshapes(names=["jawOpen"], weights=[1.0])
JAW = "feedback: states\njoints: {jaw: {drive: {jawOpen: 0.8}, min: 0, max: 1, max_velocity: 1}}\n"


def positions(ros):
    return [command.position[0] for command in ros.heard["joint_commands"]]


def test_commands_reach_controllers_and_joints_own_messages(ros, write):
    text = """
    units: degrees
    feedback: none
    controllers:
      - {topic: group, type: Float64MultiArray, joints: [c, a]}
      - {topic: path, type: JointTrajectory, joints: [b], rate: 10}
    joints:
      a: &joint {drive: {jawOpen: 30}, min: -90, max: 90, max_velocity: 300, output: {topic: degrees, type: std_msgs/Int16, offset: 90}}
      b: {<<: *joint, output: {topic: bus, type: sensor_msgs/JoyFeedback, field: intensity, constants: {id: 7}, range: [0, 4095]}}
      c: {<<: *joint, drive: {jawOpen: -45}, output: {topic: pulse, type: std_msgs/UInt16MultiArray, field: 'data[1]', range: [2500, 500]}}
      d: {<<: *joint, max: 25.6, output: {topic: pulse, type: std_msgs/UInt16MultiArray, field: 'data[0]', offset: 100}}
    """
    types = {
        "group": Float64MultiArray,
        "path": JointTrajectory,
        "degrees": Int16,
        "bus": JoyFeedback,
        "pulse": UInt16MultiArray,
    }
    for topic, message_type in types.items():
        ros.listen(topic, message_type=message_type)
    ros.start("servos", servos=write("head.yaml", text))
    heard = ros.heard

    def settled():
        return (
            all(heard[topic] for topic in types)
            and [list(m.data) for m in heard["pulse"][-30:]] == [[125, 2000]] * 30
        )

    with ros.stream("blendshapes", OPEN, 20):
        ros.until(settled)
    assert list(heard["group"][-1].data) == pytest.approx(np.radians([-45, 30]))
    assert heard["degrees"][-1].data == 120
    assert (heard["bus"][-1].id, heard["bus"][-1].intensity) == (7, pytest.approx(2730))
    path = heard["path"][-1]
    assert (path.joint_names, seconds(path)) == (["b"], 0)
    assert [point.time_from_start.nanosec for point in path.points] == [0, 10**8]
    assert list(path.points[1].positions) == pytest.approx([np.pi / 6])
    for before, after in pairwise(heard["path"]):
        assert after.points[0].positions == before.points[1].positions
    assert len(heard["path"]) < len(heard["group"]) / 2


def test_an_output_that_its_message_cannot_hold_stops_start_up(ros, write):
    text = JAW.replace("1}}\n", "1, output: {topic: t, type: std_msgs/UInt8, scale: 300}}}")
    process = ros.start("servos", servos=write("head.yaml", text))
    assert process.popen.wait(PATIENCE) == 2
    assert "joints.jaw.output: data holds 0 to 255, and would be 300" in process.output


def test_a_field_is_written_as_its_own_type():
    pair = KeyValue()
    field_writer("diagnostic_msgs/msg/KeyValue", FieldPath.parse("key"), "any")(pair, "007")
    assert pair.key == "007"
    with pytest.raises(InputError, match="needs a number, not 'left'"):
        field_writer("std_msgs/msg/Int16", FieldPath.parse("data"), "any")(Int16(), "left")


def test_it_waits_for_the_measured_position_holds_when_disabled_and_rests_when_frames_stop(
    ros, write
):
    ros.listen("joint_commands")
    robot = Robot(ros.node, ["jaw"], ForwardController(Motors([0.5])), sensing=False).configure()
    text = JAW + "controllers: [{topic: commands, type: Float64MultiArray, joints: [jaw]}]"
    process = ros.start("servos", servos=write("head.yaml", text), rate=50)
    ros.logged(process, "waiting for the positions of jaw")
    assert positions(ros) == []

    robot.sensing = True
    with ros.stream("blendshapes", OPEN, 20):
        ros.until(lambda: 0.8 in np.round(positions(ros), 6))
        assert ros.call("enable", SetBool, SetBool.Request(data=False)).success
    assert positions(ros)[0] == pytest.approx(0.5, abs=0.02)

    count = len(positions(ros))
    ros.until(lambda: len(positions(ros)) > count + 75)
    assert np.ptp(positions(ros)[count + 5 :]) == 0
    assert ros.call("enable", SetBool, SetBool.Request(data=True)).message == "following"
    ros.until(lambda: positions(ros)[-1] < 1e-9)
    times = [seconds(command) for command in ros.heard["joint_commands"]]
    assert (np.abs(np.diff(positions(ros))) <= np.diff(times) + 1e-5).all()


def test_limits_come_from_the_robot_description_and_an_unknown_joint_stops_the_node(ros, write):
    urdf = '<robot><joint name="jaw" type="revolute"><limit lower="0" upper="0.3" velocity="9"/></joint></robot>'
    text = JAW.replace("states", "none") + "urdf: robot_description"
    ros.listen("joint_commands")
    ros.start("servos", servos=write("head.yaml", text))
    wrong = ros.start(
        "servos",
        namespace=f"{ros.namespace}/other",
        servos=write("wrong.yaml", text.replace("jaw:", "chin:")),
    )
    ros.publish("/robot_description", String(data=urdf), subscribers=2, profile=qos.LATCHED)
    with ros.stream("blendshapes", OPEN, 20):
        ros.until(lambda: positions(ros)[-20:] == pytest.approx([0.3] * 20))
    assert max(positions(ros)) == pytest.approx(0.3)
    assert wrong.popen.wait(PATIENCE) == 2
    assert "unknown joint 'chin'; valid choices: jaw" in wrong.output


def test_the_mood_and_a_landmark_drive_joints_and_the_face_shows_as_markers(ros, write):
    text = """
    feedback: none
    joints:
      ear: &joint {drive: {pleasure: 1}, min: -1, max: 1, max_velocity: 5}
      corner: {<<: *joint, drive: {landmark_54_z: 100}}
    """
    ros.listen("joint_commands")
    ros.listen("markers", message_type=MarkerArray)
    ros.start("composed", servos=write("head.yaml", text), seed=1)
    ros.first("joint_commands")
    ros.publish("stimulus", msg.Stimulus(label="joke"))
    ros.first("joint_commands", lambda command: min(command.position) > 0.5)
    outline, irises = ros.first("markers", lambda array: array.markers[1].points).markers
    assert (outline.type, outline.header.frame_id, len(irises.points)) == (
        Marker.LINE_LIST,
        "face",
        2,
    )
    assert np.ptp([point.y for point in outline.points]) == pytest.approx(0.144, abs=0.005)


def test_a_sweep_moves_one_joint_through_its_range_but_not_against_the_servos_node(ros, write):
    text = (
        "feedback: none\njoints: {a: &j {drive: {}, min: -0.2, max: 0.3, max_velocity: 5}, b: *j}"
    )
    command = [
        "face-behaviour",
        "sweep",
        "a",
        "--servos",
        str(write("head.yaml", text)),
        "--seconds",
        "0.5",
        "--namespace",
        ros.namespace,
    ]
    ros.listen("joint_commands")
    sweep = ros.run(command)
    ros.until(lambda: sweep.popen.poll() is not None)
    assert (sweep.popen.returncode, "a to max, 0.3" in sweep.output) == (0, True)
    assert (min(positions(ros)), max(positions(ros)), positions(ros)[-1]) == pytest.approx(
        (-0.2, 0.3, 0)
    )
    assert {command.position[1] for command in ros.heard["joint_commands"]} == {0}

    servos = ros.start("servos")
    ros.until(lambda: "joints" in servos.output and ros.report("servos"))
    refused = ros.run(command)
    assert refused.popen.wait(PATIENCE) == 2
    assert "another node on this machine already commands" in refused.output


def test_a_controller_on_a_topic_of_another_type_is_one_line(ros, write):
    text = """controllers: [{topic: joint_commands, type: JointTrajectory}]
joints:
  jaw: {drive: {jawOpen: 0.5}, min: 0, max: 0.4, max_velocity: 3}
"""
    servos = ros.start("servos", servos=write("clash.yaml", text))
    assert servos.wait() == 2
    assert "cannot use joint_commands for JointTrajectory: it has another type" in servos.output
