"""The forms of ROS names, so that files can be checked where ROS is not installed."""

from __future__ import annotations

import re

from face_behaviour.core.errors import InputError, quote

_TOKEN = r"[A-Za-z_][A-Za-z0-9_]*"
_TOPIC = re.compile(rf"(~?/)?{_TOKEN}(/{_TOKEN})*")
_TYPE = re.compile(r"([a-z][a-z0-9_]*)/(?:msg/)?([A-Z][A-Za-z0-9]*)")
_LONGEST_TOPIC = 200


def is_topic_name(text: str) -> bool:
    """Whether a topic, or a namespace, can have this name."""
    return len(text) <= _LONGEST_TOPIC and _TOPIC.fullmatch(text) is not None


def topic_name(text: str) -> str:
    """The name, if a topic can have it."""
    if not is_topic_name(text):
        raise InputError(
            f"{quote(text)} is not a topic name: each part has letters, digits and underscores, "
            "and does not start with a digit"
        )
    return text


def token(text: str) -> str:
    """The name, if it can be one part of a topic's."""
    if "/" in text:
        raise InputError(f"{quote(text)} must be one word, without a slash")
    return topic_name(text)


def namespaces(text: str) -> list[str]:
    """The absolute namespaces in a list with commas, such as `ada, /robots/bob`."""
    return [topic_name(f"/{name.strip().strip('/')}") for name in text.split(",") if name.strip()]


def message_type(text: str) -> str:
    """`std_msgs/msg/String`, from that or from `std_msgs/String`."""
    match = _TYPE.fullmatch(text)
    if match is None:
        raise InputError(f"{quote(text)} is not a message type, such as std_msgs/msg/String")
    return f"{match[1]}/msg/{match[2]}"
