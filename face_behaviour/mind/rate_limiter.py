"""Keeping a flood of events from making the face twitch."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Generic, TypeVar

from face_behaviour.core.arrays import within

CLOSE = 0.05  # seconds; events that follow each other sooner are of one burst
LONGEST_BURST = 12  # events; more are a flood
SPACING = 1.0  # seconds between those that are let through in a flood: time to reach an apex
_DIGITS = 5  # of a time in seconds, so that a tie is the same tie on any clock

Item = TypeVar("Item")


class RateLimiter(Generic[Item]):
    """Lets everything through at once, until there is a flood.

    It then lets one through each `SPACING`, and keeps only the newest of the rest, for when the
    flood ends.

    Attributes:
        held_back: How many items were not let through when they came.
    """

    def __init__(self) -> None:
        self.held_back = 0
        self.waiting: Item | None = None
        self._burst = 0.0
        self._arrived = self._passed = -math.inf

    @property
    def due(self) -> float:
        """When the flood will be over if nothing more comes; infinite if nothing is waiting."""
        return math.inf if self.waiting is None else self._arrived + CLOSE

    def admit(self, item: Item, time: float) -> bool:
        """Whether an item may pass now. Either way, the one that was `waiting` is dropped."""
        pause = self._pause(time)
        # A leaky bucket, so that a hitch in a flood does not start the count anew.
        self._burst = within(self._burst - pause / CLOSE, 0, 2 * LONGEST_BURST) + 1
        self._arrived, self.waiting = time, None
        if (
            self._burst > LONGEST_BURST
            and pause < CLOSE
            and round(time - self._passed, _DIGITS) < SPACING
        ):
            self.waiting, self.held_back = item, self.held_back + 1
            return False
        self._passed = time
        return True

    def release(self, time: float) -> Item | None:
        """Hand over the item that is waiting, if the flood is over."""
        if self.waiting is None or self._pause(time) < CLOSE:
            return None
        item, self.waiting, self._passed = self.waiting, None, time
        return item

    def _pause(self, time: float) -> float:
        """The seconds since the last item came. A clock that has jumped back ends a flood."""
        pause = round(time - self._arrived, _DIGITS)
        return pause if pause >= 0 else math.inf


class RankedRateLimiter(Generic[Item]):
    """A `RateLimiter` for each priority, so that a flood of reactions swallows no command."""

    def __init__(self) -> None:
        self._limiters: dict[int, RateLimiter[Item]] = defaultdict(RateLimiter)

    def __getitem__(self, priority: int) -> RateLimiter[Item]:
        return self._limiters[priority]

    @property
    def held_back(self) -> int:
        """How many items were not let through when they came."""
        return sum(limiter.held_back for limiter in self._limiters.values())

    @property
    def due(self) -> float:
        """When the first flood will be over if nothing more comes."""
        return min([limiter.due for limiter in self._limiters.values()], default=math.inf)

    def release(self, time: float) -> list[Item]:
        """Hand over the item that is waiting from each flood that is over."""
        released = [limiter.release(time) for limiter in self._limiters.values()]
        return [item for item in released if item is not None]

    def withdraw(self, unwanted: Callable[[Item], bool]) -> list[Item]:
        """Take back some of the items that are waiting."""
        withdrawn = []
        for limiter in self._limiters.values():
            if limiter.waiting is not None and unwanted(limiter.waiting):
                withdrawn.append(limiter.waiting)
                limiter.waiting = None
        return withdrawn
