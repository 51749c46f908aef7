"""The conditions of rules. Each is called with every value of a field, and says if it passes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from face_behaviour.core.errors import InputError, quote
from face_behaviour.core.names import fold
from face_behaviour.files.field_path import Value
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.perception.phrases import Phrases

Trigger = Callable[[Value], bool]  # it may remember earlier values


class Equals:
    """Passes a value that is one of the options."""

    def __init__(self, options: Sequence[str]) -> None:
        self._options = options

    def __call__(self, value: Value) -> bool:
        return any(same(value, option) for option in self._options)


class Threshold:
    """Passes values from when one crosses a limit, until one has come back by `hysteresis`."""

    def __init__(self, limit: float, hysteresis: float, upwards: bool) -> None:
        self._limit, self._hysteresis, self._sign = limit, hysteresis, 1 if upwards else -1
        self._beyond = False

    def __call__(self, value: Value) -> bool:
        excess = self._sign * (number(value) - self._limit)
        self._beyond = excess > (-self._hysteresis if self._beyond else 0)
        return self._beyond


class Contains:
    """Passes text that has one of the words or phrases."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._phrases = Phrases(phrases)

    def __call__(self, value: Value) -> bool:
        return self._phrases.find(str(value)) is not None


def same(value: Value, option: str) -> bool:
    """Whether a field's value is what a file wrote, read as the field's own type."""
    written = fold(option)
    if isinstance(value, str):
        return fold(value) == written
    try:
        wanted = float(BOOLEANS.get(written, written))
        # A float32 field is never exactly the decimal in the file.
        return math.isclose(value, wanted, rel_tol=1e-7 if isinstance(value, float) else 0.0)
    except (ValueError, OverflowError):
        return False


def number(value: Value) -> float:
    """Convert a value to a number. JSON may carry one as text, or something else in its place."""
    try:
        result = float(BOOLEANS.get(fold(value), value) if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        result = math.nan
    if math.isnan(result) or (isinstance(value, str) and math.isinf(result)):
        raise InputError(f"{quote(value)} is not a number")
    return result
