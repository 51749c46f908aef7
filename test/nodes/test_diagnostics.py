"""A node that runs, and cannot do its job, says so."""

from diagnostic_msgs.msg import DiagnosticStatus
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
    sensor = ros.node.create_publisher(JointState, "joint_states", 1)
    ros.node.create_timer(0.05, lambda: sensor.publish(JointState(name=["jaw"], position=[0.0])))
    ros.first("joint_commands")
    ros.report("servos", lambda status, values: status.message == "running" and values["rate"] > 8)


def test_a_raised_rate_is_not_taken_for_a_slow_node(ros):
    ros.start("crowd", size=1, rate=1)
    ros.report("crowd")
    ros.pause(0.5)
    assert ros.set_parameter("crowd", "rate", 20).successful
    assert "not 20" not in ros.report("crowd")[0].message


def test_the_voice_counts_the_texts_that_it_did_not_say(ros):
    ros.start("voice", voice="none")
    ros.report("voice")
    ros.publish("say", String(data=" "))
    ros.report("voice", lambda _, values: values["dropped"] == 1)
    client = ActionClient(ros.node, Say, "say")
    ros.until(client.server_is_ready)
    ros.pause(0.5)
    client.send_goal_async(Say.Goal(text="a" * 200_000))
    status, _ = ros.report("voice", lambda _, values: values["dropped"] == 2)
    client.destroy()
    assert status.message == "dropped 1 of its inputs"


def test_the_web_node_reports(ros):
    ros.start("web", web_port=0)
    status, values = ros.report("web")
    assert (status.message, values["dropped"]) == ("running", 0)
