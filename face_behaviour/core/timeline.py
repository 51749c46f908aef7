"""Time that never runs backwards, made from a clock that may."""

from __future__ import annotations

import math

from face_behaviour.core.errors import InputError

RESOLUTION = 1e-6  # seconds; Unix time in a float is no finer, so closer times count as one


class Timeline:
    """Turns a caller's seconds into seconds since the first call, closing any jump back.

    A looping bag or a restarted simulator sets the clock back. The timeline then goes on from
    where it was, so no deadline has to be reset and nothing waits for a time that is long past.
    """

    def __init__(self) -> None:
        self._origin: float | None = None
        self._reading = 0.0
        self._event = 0.0

    def read(self, now: float) -> float:
        """The time of a clock reading, such as a timer's tick."""
        time = self._since_origin(now)
        if time < self._reading:
            self._origin = float(now) - self._reading
        else:
            self._reading = time
        return self._reading

    def place(self, stamp: float) -> float:
        """The time of an event. It may lie before the last reading, not before the last event."""
        self._event = max(self._event, self._since_origin(stamp))
        return self._event

    def peek(self, now: float) -> float:
        """The time of a question, which leaves no trace."""
        return 0.0 if self._origin is None else self._since_origin(now)

    def clock(self, time: float) -> float:
        """The caller's seconds for a time on this line."""
        return time + (self._origin or 0.0)

    def _since_origin(self, seconds: float) -> float:
        if not math.isfinite(seconds):
            raise InputError(f"time must be a finite number of seconds, not {seconds}")
        if self._origin is None:
            self._origin = float(seconds)
        return float(seconds) - self._origin
