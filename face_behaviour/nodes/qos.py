"""The quality of service of each kind of topic."""

from typing import Any

from rclpy import publisher, subscription
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

EVENTS = QoSProfile(depth=50)
FRAMES = QoSProfile(depth=1)  # reliable, so that any subscriber matches
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SENSORS = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)  # matches any publisher


def quiet() -> Any:
    """Event callbacks that say nothing of a publisher whose quality does not match."""
    return subscription.SubscriptionEventCallbacks(use_default_callbacks=False)  # moved in Iron


def mute() -> Any:
    """The same for a publisher."""
    return publisher.PublisherEventCallbacks(use_default_callbacks=False)
