"""What perception makes of its inputs."""

from __future__ import annotations

from typing import Literal, NamedTuple

from face_behaviour.core.arrays import Floats
from face_behaviour.mind.events import Stimulus

Output = Literal[
    "stimulus",
    "express",
    "reaction",
    "state",
    "speaking",
    "attention",
    "attended_at",
    "eyes_at",
    "mirror",
]


class Place(NamedTuple):
    """A point in metres, in a frame of tf2 or, with none, from the base of the neck."""

    point: tuple[float, ...]
    frame: str = ""


class Percept(NamedTuple):
    """A value for one of the character's topics.

    It is a `Stimulus`, a name, a flag for `speaking`, a `Place`, or weights (52,) for `mirror`.
    """

    topic: Output
    value: Stimulus | str | bool | Place | Floats
