"""What a character has learned: people, and the labels of stimuli."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from face_behaviour.mind.person import Person

MOST_PEOPLE = 20_000
MOST_LABELS = 1_000

Value = TypeVar("Value")
Weights = Mapping[str, float]


class BoundedMapping(Mapping[str, Value]):
    """A mapping of at most `most` entries. Past that, the one that was put longest ago goes.

    Attributes:
        watchers: Functions to call at every change, with the name and the new value or None.
    """

    def __init__(self, most: int, entries: Iterable[tuple[str, Value]] = ()) -> None:
        self._most = most
        self._entries = OrderedDict(entries)
        self.watchers: list[Callable[[str, Value | None], None]] = []

    def __getitem__(self, name: str) -> Value:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def put(self, name: str, value: Value) -> None:
        """Add or replace an entry."""
        self._entries[name] = value
        self._entries.move_to_end(name)
        for watcher in self.watchers:
            watcher(name, value)
        while len(self._entries) > self._most:
            self.remove(next(iter(self._entries)))

    def remove(self, name: str) -> bool:
        """Remove an entry, and say whether there was one."""
        if self._entries.pop(name, None) is None:
            return False
        for watcher in self.watchers:
            watcher(name, None)
        return True


class Memory:
    """People and learned labels. Weights are by emotion name, so any character can use them."""

    def __init__(
        self, people: Iterable[tuple[str, Person]] = (), labels: Iterable[tuple[str, Weights]] = ()
    ) -> None:
        self.people = BoundedMapping(MOST_PEOPLE, people)
        self.labels = BoundedMapping(MOST_LABELS, labels)
