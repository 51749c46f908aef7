"""What the files of a bag have in common, whatever their format."""

from __future__ import annotations

import heapq
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
LAST_TIME = 2**63 - 1  # nanoseconds

_TRANSIENT_LOCAL = re.compile(r"durability:\s*(1|transient_local)\b")

Row = tuple[int, int, bytes]  # time in nanoseconds, channel id, serialised message
Timed = TypeVar("Timed", bound=tuple[Any, ...])


@dataclass(frozen=True)
class Schema:
    """A message type, its definition if the bag has it, and how its messages are serialised."""

    message_type: str
    definition: str = ""
    serialisation: str = "cdr"


@dataclass(frozen=True)
class Channel:
    """A topic as one file stores it."""

    topic: str
    schema: Schema
    latched: bool


class Storage(ABC):
    """One file of a bag, surveyed when it is opened.

    Attributes:
        channels: By their ids in this file.
        counts: The number of messages of each channel.
        start: The time of the first message, in nanoseconds.
        end: The time of the last message.
        damaged: Whether any damage has been found so far.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.channels: dict[int, Channel] = {}
        self.counts: Counter[int] = Counter()
        self.start, self.end = LAST_TIME, 0
        self.damaged = False

    @abstractmethod
    def rows(self, channels: Collection[int], start: int, stop: int) -> Iterator[Row]:
        """The messages of those channels from `start` to before `stop`, in time order."""


def offers_latching(profiles: str) -> bool:
    """Whether any of a topic's QoS profiles, in rosbag2's YAML, is transient local."""
    return bool(_TRANSIENT_LOCAL.search(profiles))


def in_time_order(sources: Iterable[tuple[int, Callable[[], Iterable[Timed]]]]) -> Iterator[Timed]:
    """Merge sorted sources, given in order of their first times, opening each only when it is due.

    Items start with their time. Of two at the same time, that of the earlier source is first.
    """
    heap: list[tuple[int, int, Timed, Iterator[Timed]]] = []

    def until(limit: float) -> Iterator[Timed]:
        while heap and heap[0][0] < limit:
            _, order, item, rest = heap[0]
            yield item
            if (following := next(rest, None)) is None:
                heapq.heappop(heap)
            else:
                heapq.heapreplace(heap, (following[0], order, following, rest))

    for order, (first_time, load) in enumerate(sources):
        yield from until(first_time)
        items = iter(load())
        if (first := next(items, None)) is not None:
            heapq.heappush(heap, (first[0], order, first, items))
    yield from until(float("inf"))
