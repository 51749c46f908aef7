"""What a scanner finds in a text, besides tags and directions."""

from __future__ import annotations

from dataclasses import dataclass

from face_behaviour.speech.text.scanning.directions import Direction
from face_behaviour.speech.text.tags import Tag


@dataclass(frozen=True)
class Text:
    """Characters to be said, which may be part of a word."""

    text: str
    stressed: bool = False


@dataclass(frozen=True)
class ItemNumber:
    """The `1.` of a list's item, whose dot ends no sentence."""

    written: str


@dataclass(frozen=True)
class BlockEnd:
    """The end of a paragraph, a heading, an item or a row, and so of any sentence."""


@dataclass(frozen=True)
class Problem:
    """Something that is wrong with the markup, for a warning."""

    message: str


Event = Text | ItemNumber | BlockEnd | Problem | Tag | Direction
# How many characters were read, and what they amount to.
Reading = tuple[int, list[Event]]
