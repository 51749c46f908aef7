"""The forms of ROS names, so that files can be checked where ROS is not installed."""

from __future__ import annotations

import re

from face_behaviour.errors import InputError, quote

_TOKEN = r"[A-Za-z_][A-Za-z0-9_]*"
_TOPIC = re.compile(rf"(~?/)?{_TOKEN}(/{_TOKEN})*")
_TYPE = re.compile(r"([a-z][a-z0-9_]*)/(?:msg/)?([A-Z][A-Za-z0-9]*)")
_LONGEST_TOPIC = 200


def topic_name(text: str) -> str:
    """The name, if a topic can have it."""
    if not _TOPIC.fullmatch(text) or len(text) > _LONGEST_TOPIC:
        raise InputError(
            f"{quote(text)} is not a topic name: each part has letters, digits and underscores, "
            "and does not start with a digit"
        )
    return text


def message_type(text: str) -> str:
    """`std_msgs/msg/String`, from that or from `std_msgs/String`."""
    match = _TYPE.fullmatch(text)
    if match is None:
        raise InputError(f"{quote(text)} is not a message type, such as std_msgs/msg/String")
    return f"{match[1]}/msg/{match[2]}"
