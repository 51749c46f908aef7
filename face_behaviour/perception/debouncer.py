"""Debouncing: reporting the changes in a stream of values, and ignoring its flicker."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

Payload = TypeVar("Payload")

_LEAST_SHARE = 0.2  # of the stream; so a few values can take turns, as with a message for each face


@dataclass
class _Run(Generic[Payload]):
    payload: Payload
    began: float
    first: int  # its number in the stream
    last: float = 0.0
    count: int = 0
    reported: bool = False


class Debouncer(Generic[Payload]):
    """Reports a value once it has kept coming for `settle` seconds.

    The value is forgotten, and can be reported again, once it has been absent for as long.
    """

    def __init__(self, settle: float) -> None:
        self._settle, self._offers = settle, 0
        self._runs: dict[Hashable, _Run[Payload]] = {}
        self._newest: Hashable = None

    def offer(self, value: Hashable, payload: Payload, now: float) -> None:
        """Take the newest value, and what is to be sent if it turns out to be a change."""
        if newest := self._runs.get(self._newest):
            newest.last = now  # a value holds until the next comes
        self._forget(
            now, keep=value if self._settle == 0 or value == self._newest else self._newest
        )
        run = self._runs.setdefault(value, _Run(payload, now, self._offers))
        run.payload, run.last, run.count = payload, now, run.count + 1
        self._newest, self._offers = value, self._offers + 1

    def due(self, now: float) -> list[Payload]:
        """Return the payloads of the values that have settled since the last call."""
        self._forget(now, keep=self._newest)
        new = [
            run
            for value, run in self._runs.items()
            if not run.reported
            and (now if value == self._newest else run.last) - run.began >= self._settle
            and (run.count >= _LEAST_SHARE * (self._offers - run.first) or self._alone(value))
        ]
        for run in new:
            run.reported = True
        return [run.payload for run in new]

    def reset(self) -> None:
        """Forget every value, so that whichever comes next is a change."""
        self._runs.clear()

    def _alone(self, value: Hashable) -> bool:
        return list(self._runs) == [value]

    def _forget(self, now: float, keep: Hashable) -> None:
        self._runs = {
            value: run
            for value, run in self._runs.items()
            if value == keep or now - run.last < self._settle
        }
