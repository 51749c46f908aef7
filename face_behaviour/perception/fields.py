"""A path to a value inside a message, such as `header.frame_id` or `ranges[0]`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from face_behaviour.errors import InputError, quote

_PATH = re.compile(r"[A-Za-z]\w*(\[-?\d+\])*(\.[A-Za-z]\w*(\[-?\d+\])*)*")
_PART = re.compile(r"\[(-?\d+)\]|(\w+)")

Value = bool | int | float | str


@dataclass(frozen=True)
class FieldPath:
    """Names of fields, and indices into arrays."""

    text: str
    parts: tuple[str | int, ...]

    @classmethod
    def parse(cls, text: str) -> FieldPath:
        """Check the form of a path. Whether the message has it is checked where ROS is."""
        if not _PATH.fullmatch(text):
            raise InputError(f"{quote(text)} is not a field path, such as data or points[0].x")
        return cls(text, tuple(name or int(index) for index, name in _PART.findall(text)))

    def read(self, message: Any) -> Value | None:
        """The value, or None if an array of this message is too short to have it."""
        value = message
        for part in self.parts:
            if isinstance(part, str):
                value = getattr(value, part)
            elif -len(value) <= part < len(value):
                value = value[part]
            else:
                return None
        if isinstance(value, bytes):  # how rclpy gives a field of type `byte`
            return value[0]
        plain: Value = value.item() if hasattr(value, "item") else value
        return plain
