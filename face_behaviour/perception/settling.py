"""A state that counts only once it has lasted."""

from __future__ import annotations

from typing import Generic, TypeVar

Value = TypeVar("Value")


class Settling(Generic[Value]):
    """Holds a value until another has been offered, and no third, for `seconds`."""

    def __init__(self, value: Value, seconds: float) -> None:
        self.value = self._offered = value
        self._seconds, self._since = seconds, 0.0

    def offer(self, value: Value, now: float) -> None:
        """Take the newest value of a stream."""
        if value != self._offered:
            self._offered, self._since = value, now

    def changed(self, now: float) -> bool:
        """Whether `value` has just become the one on offer."""
        if self._offered == self.value or now - self._since < self._seconds:
            return False
        self.value = self._offered
        return True
