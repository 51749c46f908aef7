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


def test_servos_that_wait_and_a_mind_without_its_memory_warn(stage, write):
    files = {"servos": write("head.yaml", HEAD), "memory": write("memory.db", "junk")}
    stage.start("composed", rate=10, voice=False, **files)
    status, _ = stage.report("mind")
    assert status.level == DiagnosticStatus.WARN
    assert "memory.db: is corrupt" in status.message
    status, values = stage.report("servos")
    assert (status.level, values["rate"]) == (DiagnosticStatus.WARN, 0)
    assert "waiting for the positions of jaw" in status.message
    stage.listen("joint_commands")
    sensor = stage.node.create_publisher(JointState, "joint_states", 1)
    stage.node.create_timer(0.05, lambda: sensor.publish(JointState(name=["jaw"], position=[0.0])))
    stage.first("joint_commands")
    stage.report(
        "servos", lambda status, values: status.message == "running" and values["rate"] > 8
    )


def test_a_raised_rate_is_not_taken_for_a_slow_node(stage):
    stage.start("crowd", size=1, rate=1)
    stage.report("crowd")
    stage.pause(0.5)
    assert stage.set_parameter("crowd", "rate", 20).successful
    assert "not 20" not in stage.report("crowd")[0].message


def test_the_voice_counts_the_texts_that_it_did_not_say(stage):
    stage.start("voice", voice="none")
    stage.report("voice")
    stage.publish("say", String(data=" "))
    stage.report("voice", lambda _, values: values["dropped"] == 1)
    client = ActionClient(stage.node, Say, "say")
    stage.until(client.server_is_ready)
    stage.pause(0.5)
    client.send_goal_async(Say.Goal(text="a" * 200_000))
    status, _ = stage.report("voice", lambda _, values: values["dropped"] == 2)
    client.destroy()
    assert status.message == "dropped 1 of its inputs"


def test_the_web_node_reports(stage):
    stage.start("web", web_port=0)
    status, values = stage.report("web")
    assert (status.message, values["dropped"]) == ("running", 0)
