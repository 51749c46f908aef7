"""One time axis for a run, from stamps that may be on any clock."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Indices

_BACK = 0.25  # seconds; a smaller step back is two messages out of order
_LEAP, _FASTEST = 10.0, 100.0  # a clock has been set if it gains 10 s over 100 times real time
_FOREIGN = 60.0  # seconds from its arrival, beyond which a node's stamp is from another clock


class Clock:
    """Seconds from the start of the bag, as the nodes counted them, with every jump closed.

    Simulated time may pause or run fast, so speeds and delays are only true on the nodes' clock.
    One steady topic shows how that clock ran against the bag's.

    Args:
        start: The time of the bag's first message, in nanoseconds.
        arrivals: The bag's times of that topic's messages, in nanoseconds. There may be none.
        stamps: The stamps of the same messages.
    """

    def __init__(self, start: int, arrivals: Indices, stamps: Indices) -> None:
        if not stamps.any():
            arrivals = stamps = arrivals if len(arrivals) else np.array([start])
        self._start, self._stamps = start, stamps
        self._arrivals = (arrivals - start) / 1e9
        steps, waits = np.diff(stamps), np.diff(arrivals)
        jumped = (steps < -_BACK * 1e9) | (steps > _LEAP * 1e9 + _FASTEST * waits)
        elapsed = np.cumsum(np.where(jumped, waits, steps))
        self._times = self._arrivals[0] + np.concatenate([[0], elapsed]) / 1e9

    def times(
        self, arrivals: Indices, stamps: Indices, old: float = _FOREIGN, ahead: float = _FOREIGN
    ) -> Floats:
        """When messages were made: by their stamp, or if that is zero or far off, their arrival."""
        seconds = (arrivals - self._start) / 1e9
        outside = seconds - np.clip(seconds, self._arrivals[0], self._arrivals[-1])
        arrived = np.interp(seconds, self._arrivals, self._times) + outside
        after = np.searchsorted(self._arrivals, seconds)
        lead = np.full(len(seconds), np.inf)
        for shift in (0, -1, 1, -2):  # beside a jump, a stamp may belong to either side of it
            near = np.clip(after + shift, 0, len(self._times) - 1)
            other = self._times[near] + (stamps - self._stamps[near]) / 1e9 - arrived
            lead = np.where(np.abs(other) < np.abs(lead), other, lead)
        trusted = (stamps != 0) & (lead > -old) & (lead < ahead)
        return np.asarray(arrived + np.where(trusted, lead, 0.0))
