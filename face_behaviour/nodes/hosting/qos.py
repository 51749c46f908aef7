"""The quality of service of each kind of topic."""

from typing import Any

from rclpy import publisher, subscription
from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy

from face_behaviour.runtime.topics import Qos

EVENTS = QoSProfile(depth=50)
FRAMES = QoSProfile(depth=1)  # reliable, so that any subscriber matches
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SENSORS = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)  # matches any publisher
EVERY_EVENT = QoSProfile(history=HistoryPolicy.KEEP_ALL)  # the node's inbox has the bound
EVERY_READING = QoSProfile(  # the same, from any publisher
    history=HistoryPolicy.KEEP_ALL, reliability=ReliabilityPolicy.BEST_EFFORT
)

OFFERED = {Qos.EVENTS: EVENTS, Qos.FRAMES: FRAMES, Qos.LATCHED: LATCHED, Qos.SENSOR: EVENTS}
REQUESTED = {
    Qos.EVENTS: EVERY_EVENT,
    Qos.FRAMES: QoSProfile(depth=4),  # so that a late viewer still finds all three of one frame
    Qos.LATCHED: QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL),  # of each node
    Qos.SENSOR: SENSORS,
}


def quiet() -> Any:
    """Event callbacks that say nothing of a publisher whose quality does not match."""
    return subscription.SubscriptionEventCallbacks(use_default_callbacks=False)  # moved in Iron


def mute() -> Any:
    """The same for a publisher."""
    return publisher.PublisherEventCallbacks(use_default_callbacks=False)
