"""A path to a value inside a message, such as `header.frame_id` or `ranges[0]`.

A path that goes on past a text field reads that text as JSON: `data.faces[0].name`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from face_behaviour.core.errors import InputError, quote
from face_behaviour.files.extent import parse_json

LONGEST_JSON = 2**20  # characters

_NAME, _INDEX, _KEY = r"[^\W\d][\w-]*", r"\[(-?\d{1,9})\]", r"\[[\"']([^\"']+)[\"']\]"
_PATH = re.compile(rf"{_NAME}(\.{_NAME}|{_INDEX}|{_KEY})*")
_PART = re.compile(rf"{_INDEX}|{_KEY}|({_NAME})")

Value = bool | int | float | str


@dataclass(frozen=True)
class FieldPath:
    """A parsed path: its `text`, and its `parts`, which are field names and array indices."""

    text: str
    parts: tuple[str | int, ...]

    @classmethod
    def parse(cls, text: str) -> FieldPath:
        """Check the form of a path. Whether the message has it is checked where ROS is."""
        if not _PATH.fullmatch(text):
            raise InputError(f"{quote(text)} is not a field path, such as data or points[0].x")
        parts = _PART.findall(text)
        return cls(text, tuple(key or name or int(index) for index, key, name in parts))

    def read(self, message: Any) -> Value | None:
        """The value. None is JSON's null, or beyond an array's end; a missing key is `KeyError`."""
        value = message
        for part in self.parts:
            value = self._enter(
                self._parse_text(value, part) if isinstance(value, str) else value, part
            )
        if isinstance(value, bytes):  # how rclpy gives a field of type `byte`
            return value[0]
        if getattr(value, "shape", None) == ():
            value = value.item()
        if value is not None and not isinstance(value, bool | int | float | str):
            raise InputError(f"{self.text} is not one value, but {quote(value)}")
        return value

    def _parse_text(self, text: str, part: str | int) -> Any:
        if len(text) > LONGEST_JSON:
            raise InputError(f"its JSON is longer than {LONGEST_JSON} characters")
        try:
            return _parsed(text) if text.strip() else None
        except InputError as error:
            raise InputError(f"its JSON {error}") from None
        except ValueError:
            raise InputError(
                f"{self.text} seeks {part!r} in {quote(text)}, which is not JSON"
            ) from None

    def _enter(self, holder: Any, part: str | int) -> Any:
        if isinstance(holder, dict):
            return holder[part]
        if holder is None or isinstance(holder, int | float | str):
            return None
        if isinstance(part, int) and hasattr(holder, "__len__"):
            return holder[part] if -len(holder) <= part < len(holder) else None
        if isinstance(holder, list) or not hasattr(holder, str(part)):
            raise InputError(f"{self.text} cannot go on with {part!r}")
        return getattr(holder, str(part))


_parsed = lru_cache(maxsize=1)(parse_json)  # a message's rules read it one after another
