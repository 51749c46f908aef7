"""The tests that a rule can put to a value. Each is told every value, and says when to fire."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Protocol

from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.names import fold
from face_behaviour.perception.fields import Value


class Trigger(Protocol):
    """A test, which may remember earlier values."""

    def __call__(self, value: Value) -> bool:
        """Whether this value fires the rule."""


class Equals:
    """Fires on every message whose value is one of the options."""

    def __init__(self, options: Sequence[str]) -> None:
        self._options = options

    def __call__(self, value: Value) -> bool:
        return any(same(value, option) for option in self._options)


class Beyond:
    """Fires as a value passes a limit, and not again until it has come back by `hysteresis`."""

    def __init__(self, limit: float, hysteresis: float, upwards: bool) -> None:
        self._limit, self._hysteresis, self._sign = limit, hysteresis, 1 if upwards else -1
        self._armed = True

    def __call__(self, value: Value) -> bool:
        excess = self._sign * (float(value) - self._limit)
        fires = self._armed and excess > 0
        self._armed = excess <= (0 if self._armed else -self._hysteresis)
        return fires


class Contains:
    """Fires on text that has one of the words or phrases, whole: "hi" is not in "this"."""

    def __init__(self, phrases: Sequence[str]) -> None:
        patterns = (r"\s+".join(map(re.escape, _plain(phrase).split())) for phrase in phrases)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")

    def __call__(self, value: Value) -> bool:
        return self._pattern.search(_plain(str(value))) is not None


def same(value: Value, option: str) -> bool:
    """Whether a field's value is what a file wrote, read as the field's own type."""
    written = fold(option)
    if isinstance(value, str):
        return fold(value) == written
    try:
        number = float(BOOLEANS.get(written, written))
    except ValueError:
        return False
    # A float32 field is never exactly the decimal in the file.
    return math.isclose(value, number, rel_tol=1e-7 if isinstance(value, float) else 0.0)


def _plain(text: str) -> str:
    return fold(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
