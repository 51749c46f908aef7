import math
import signal

import numpy as np
import pytest
from kit.clock import SimulatedClock
from kit.examples import ada_text
from kit.live import PATIENCE
from sensor_msgs.msg import JointState
from std_msgs.msg import Float32, String

from face_behaviour import msg
from face_behaviour.nodes.main import NODES

RULE = "rules: [{topic: t, type: %s, field: %s, above: 1, label: x}]"


@pytest.mark.parametrize(
    ("executable", "parameter", "text", "clues"),
    [
        ("mind", "character", ada_text(choice="best"), ["choice", "stirred, dominant"]),
        ("animator", "graph", "not a graph", ["train"]),
        ("servos", "servos", "joints: {jaw: {speed: 1}}", ["joints.jaw.speed", "max_velocity"]),
        ("perception", "rules", RULE % ("std_msgs/Flot32", "data"), ["rules[0].type", "Float32"]),
        ("composed", "rules", RULE % ("sensor_msgs/Range", "far"), ["field", "min_range"]),
    ],
)
def test_a_wrong_file_stops_start_up_with_one_line(ros, write, executable, parameter, text, clues):
    process = ros.start(executable, **{parameter: write("wrong.yaml", text)})
    assert process.popen.wait(PATIENCE) == 2
    (line,) = process.output.splitlines()
    assert all(clue in line for clue in ["wrong.yaml", *clues])


@pytest.mark.parametrize("parameters", [{"rate": 0}, {"rate": 1e4}, {"rate": "x"}, {"seed": -5}])
def test_a_wrong_parameter_stops_start_up_with_one_line(ros, parameters):
    process = ros.start("animator", **parameters)
    assert process.popen.wait(PATIENCE) == 2
    (line,) = process.output.splitlines()
    assert f"{next(iter(parameters))} must be" in line


def test_bad_messages_are_dropped_with_few_warnings_and_the_nodes_go_on(ros):
    ros.listen("reaction", "playback", "joint_commands")
    # The servos keep only the newest frame, so the animator's must not replace the test's.
    face = ros.start("composed", use_sim_time=True)
    clock = SimulatedClock(ros, ["mind", "animator", "servos"])

    def step(**fields):
        return msg.Reaction(steps=[msg.Step(**{"expression": "fear"} | fields)])

    for topic, message, clue in (
        ("stimulus", msg.Stimulus(label="gift", intensity=math.nan), "intensity must be"),
        ("stimulus", msg.Stimulus(label="gift", emotions=["fear"]), "equally long, not 1 and 0"),
        ("stimulus", msg.Stimulus(label="unheard_of"), "unknown stimulus 'unheard_of'"),
        ("stimulus", msg.Stimulus(), "label must be"),
        ("reaction", step(expression="glee"), "unknown expression 'glee'"),
        ("reaction", step(hold=math.nan), "hold must be"),
        ("reaction", msg.Reaction(kind=7), "kind must be"),
        ("state", String(data="dancing"), "unknown state 'dancing'"),
        ("blendshapes", msg.Blendshapes(names=["jawOpen"], weights=[math.nan]), "not finite"),
        ("head", JointState(name=["head_yaw"]), "name and position must be equally long"),
        ("sound_level", Float32(data=math.nan), "data is nan"),
    ):
        ros.publish(topic, message)
        ros.logged(face, clue)
    for number in range(30):
        ros.publish("stimulus", msg.Stimulus(label=f"flood_{number}"))
    ros.publish("stimulus", msg.Stimulus(label="gift", id="good"))

    assert clock.first("playback", lambda p: (p.stimulus_id, p.phase) == ("good", "apex"))
    assert face.output.count("flood_") <= 1
    assert {r.stimulus_id for r in ros.heard["reaction"] if r.origin} == {"good"}
    ros.first("joint_commands")
    assert np.isfinite([command.position for command in ros.heard["joint_commands"]]).all()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_every_node_quietly(ros, number):
    processes = [ros.start(executable) for executable in NODES]
    ros.until(lambda: all("INFO" in process.output for process in processes))
    assert [process.stop(number) for process in processes] == [0] * len(NODES)
