"""The environment that keeps ROS traffic on this machine, and away from any robot on it."""

from __future__ import annotations

import os

LAST_DOMAIN = 101  # higher ones share their ports with Linux's ephemeral range


def loopback(domain: int) -> dict[str, str]:
    """Variables to set before rclpy starts."""
    # Humble has only the older variable, which later releases warn about.
    older = {"ROS_LOCALHOST_ONLY": "1"} if os.environ.get("ROS_DISTRO") == "humble" else {}
    return older | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "ROS_DOMAIN_ID": str(domain),
    }
