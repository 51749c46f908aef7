"""A node that runs, and cannot do its job, says so."""

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from kit.clock import SimulatedClock
from kit.live import seconds
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour.action import Say

HEAD = """feedback: joint_states
joints:
  jaw: {drive: {jawOpen: 0.5}, min: 0, max: 0.4, max_velocity: 3}
"""


def test_servos_that_wait_and_a_mind_without_its_memory_warn(ros, write):
    files = {"servos": write("head.yaml", HEAD), "memory": write("memory.db", "junk")}
    ros.start("composed", rate=10, voice=False, **files)
    status, _ = ros.report("mind")
    assert status.level == DiagnosticStatus.WARN
    assert "memory.db: is corrupt" in status.message
    status, values = ros.report("servos")
    assert (status.level, values["rate"]) == (DiagnosticStatus.WARN, 0)
    assert "waiting for the positions of jaw" in status.message
    ros.listen("joint_commands")
    with ros.stream("joint_states", JointState(name=["jaw"], position=[0.0]), 20):
        ros.first("joint_commands")
        ros.report("servos", lambda status, values: status.level == status.OK and values["rate"])


def test_a_raised_rate_is_not_taken_for_a_slow_node(ros):
    """The clock stands still but for 1.5 s, most of them at the old rate, within one report."""
    ros.start("crowd", size=1, rate=1, use_sim_time=True)
    clock = SimulatedClock(ros, ["crowd"], step=0.05)
    ros.report("crowd", lambda status, _: "stands still" in status.message)
    clock.set(clock.time + 1)
    assert ros.set_parameter("crowd", "rate", 20).successful
    clock.advance(0.5)
    ros.first("/diagnostics", lambda report: seconds(report) == pytest.approx(clock.time))
    assert not any("not 20" in s.message for a in ros.heard["/diagnostics"] for s in a.status)


def test_the_voice_counts_the_texts_that_it_did_not_say(ros):
    ros.start("voice", voice="none")
    ros.publish("say", String(data=" "))
    ros.report("voice", lambda _, values: values["dropped"] == 1)
    client = ActionClient(ros.node, Say, "say")
    ros.until(client.server_is_ready)
    ros.wait_for_discovery()
    client.send_goal_async(Say.Goal(text="a" * 200_000))
    status, _ = ros.report("voice", lambda _, values: values["dropped"] == 2)
    client.destroy()
    assert status.message == "dropped 1 of its inputs"


def test_the_web_node_reports(ros):
    ros.start("web", web_port=0)
    status, values = ros.report("web")
    assert (status.message, values["dropped"]) == ("running", 0)
