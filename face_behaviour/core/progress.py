"""How a long step reports that it is getting on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Hands out the items of a step, and shows meanwhile how many are done."""

    def __call__(self, items: Sequence[Item], step: str, /) -> Iterable[Item]:
        """Wrap the items of the step that has this name."""


def silently(items: Sequence[Item], _step: str, /) -> Iterable[Item]:
    """The `Progress` that shows nothing."""
    return items
