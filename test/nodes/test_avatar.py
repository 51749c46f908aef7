import numpy as np
import pytest
from kit.live import PATIENCE
from kit.receivers import Renderer, Unreal
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.nodes.hosting.host import to_header

SMILE = arkit.INDEX["mouthSmileLeft"]


@pytest.fixture
def unreal():
    unreal = Unreal()
    with unreal.socket:
        yield unreal


@pytest.fixture
def renderer():
    renderer = Renderer()
    with renderer.socket:
        yield renderer


def shapes(time, **weights):
    return msg.Blendshapes(
        header=to_header(time), names=list(weights), weights=list(weights.values())
    )


def head(time, yaw):
    return JointState(header=to_header(time), name=["head_yaw"], position=[yaw])


def test_an_expression_reaches_unreal_and_a_vmc_renderer(ros, unreal, renderer):
    ros.start("composed", live_link=f"127.0.0.1:{unreal.port}", vmc=renderer.port, rate=20)

    def smiling():
        packets, frames = unreal.packets(), renderer.frames()
        return any(p.values[SMILE] > 0.4 for p in packets) and any(
            frame.get("mouthSmileLeft", 0) > 0.4 for frame in frames
        )

    ros.publish("express", String(data="happiness"))
    ros.until(smiling)
    assert unreal.packets()[-1].subject == ros.namespace[1:]


def test_the_two_halves_of_a_frame_make_one_packet_in_either_order(ros, unreal):
    ros.start("avatar", live_link=unreal.port)
    ros.publish("blendshapes", shapes(1, jawOpen=0.5))
    ros.publish("head", head(1, 0.125))
    assert ros.until(unreal.packets)[0].values[52]
    for time, order in ((2, 1), (3, -1), (4, 1)):
        halves = [
            ("blendshapes", shapes(time, mouthSmileLeft=time / 8)),
            ("head", head(time, time / 4)),
        ]
        for topic, message in halves[::order]:
            ros.publish(topic, message)
        ros.until(lambda time=time: unreal.packets()[-1].seconds == time)
    sent = [(p.values[SMILE], p.values[52]) for p in unreal.packets() if p.seconds > 1]
    assert sent == [(0.25, -0.5), (0.375, -0.75), (0.5, -1.0)]


def test_bad_values_are_dropped_or_bounded_and_the_node_goes_on(ros, unreal, renderer):
    process = ros.start("avatar", live_link=unreal.port, vmc=renderer.port, vmc_names="vrm0")
    ros.publish("blendshapes", shapes(1, jawOpen=float("nan")))
    ros.logged(process, "dropped")
    ros.publish("head", head(2, 1e300))
    ros.publish("blendshapes", shapes(2, jawOpen=7.0, other=1.0))
    assert ros.until(unreal.packets)[0].values[52] == pytest.approx(-np.pi)
    assert ros.until(renderer.frames)[0]["A"] == 1
    assert process.stop() == 0


@pytest.mark.parametrize(
    ("parameters", "problem"),
    [
        ({}, "has nowhere to send"),
        ({"live_link": False}, "has nowhere to send"),
        ({"vmc": "localhost:port"}, "vmc must be true, false or HOST[:PORT]"),
    ],
)
def test_a_node_with_no_right_address_stops_with_one_line(ros, parameters, problem):
    process = ros.start("avatar", **parameters)
    assert process.popen.wait(PATIENCE) == 2
    assert problem in process.output


def test_composed_runs_no_avatar_node_unless_asked(ros):
    ros.start("composed")
    ros.wait_for_discovery()
    ros.until(lambda: {"servos", "avatar"} & set(ros.node.get_node_names()) == {"servos"})
