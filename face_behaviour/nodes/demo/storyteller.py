"""Plays a robot's sensors: publishes a short story on the topics of the shipped rules."""

from __future__ import annotations

import time
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import Range
from std_msgs.msg import Bool, Float32, String

from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.nodes import qos
from face_behaviour.nodes.running import running
from face_behaviour.nodes.stopping import Stop, stop_on_signal

# What happens, its topic and message, and the seconds until the next thing does.
STORY: list[tuple[str, str, Any, float]] = [
    ('a visitor says "Hello there!"', "heard", String(data="Hello there!"), 3.0),
    ("a hand comes up close", "range", Range(range=0.15), 3.0),
    ("it pats the robot", "touch", Bool(data=True), 2.5),
    ("a door slams: 100 dB", "sound_level", Float32(data=100.0), 3.0),
    ('"You useless machine!"', "heard", String(data="You useless machine!"), 4.0),
    ('"Oh no, I have bad news."', "heard", String(data="Oh no, I have bad news."), 4.0),
    ('"Here, this is for you."', "heard", String(data="Here, this is for you."), 10.0),
]
_OPENING = 1.0  # seconds of the face at rest
_PATIENCE = 30.0  # seconds to wait for the perception node


def tell(node: Node, stop: Stop) -> bool:
    """Tell the story. Returns whether anyone was there to hear it."""
    publishers = {
        topic: node.create_publisher(type(message), topic, qos.EVENTS)
        for _, topic, message, _ in STORY
    }
    deadline = time.monotonic() + _PATIENCE
    while not all(publisher.get_subscription_count() for publisher in publishers.values()):
        if stop.wait(0.05) or time.monotonic() > deadline:
            return False
    stop.wait(_OPENING)
    for words, topic, message, pause in STORY:
        if stop.is_set():
            break
        print(f"\n{words}  [{publishers[topic].topic_name}]", flush=True)
        publishers[topic].publish(message)
        stop.wait(pause)
    return True


if __name__ == "__main__":
    stopping = stop_on_signal()
    with running() as executor:
        storyteller = Node("storyteller", namespace=DEFAULT_NAMESPACE)
        executor.add_node(storyteller)
        heard = tell(storyteller, stopping)
    raise SystemExit(0 if heard else 1)
