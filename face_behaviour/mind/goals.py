"""A director's goal, its priority, and how it ends: the action `Express`, without ROS."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, IntEnum
from numbers import Integral

from face_behaviour.core.errors import InputError
from face_behaviour.mind.events import LONGEST_HOLD, Reaction, check_name, check_range

UNTIL_CANCELLED = -1.0  # as a duration; infinity means the same
HELD, WAITING = "held", "waiting"  # the phases of a goal's state: on top, or beneath another

_HIGHEST = 255  # a priority travels as a uint8


class Priority(IntEnum):
    """Who gets the face. A goal may have any number from 0 to 255."""

    TAG = 50
    REACTION = 100
    OPERATOR = 150

    @classmethod
    def of(cls, reaction: Reaction) -> Priority:
        """An operator's if one asked for the reaction, and else that of the character's own."""
        return cls.OPERATOR if reaction.commanded else cls.REACTION


class Outcome(str, Enum):
    """How a goal ended."""

    ENDED = "ended"  # it ran its course
    CANCELLED = "cancelled"
    CUT_OFF = "cut_off"  # it gave way to something else, or was outranked from the start
    REFUSED = "refused"
    LOST = "lost"  # the mind and the animator do not hear each other


@dataclass(frozen=True)
class ExpressGoal:
    """An expression to show, a state to hold, or both.

    Attributes:
        id: It takes the place of an open goal with the same id.
        intensity: Of the expression, from 0 to 1.
        duration: Seconds until it lets go, or `UNTIL_CANCELLED`. 0 is the expression's natural
            length, and holds a state until it is cancelled.
        priority: The highest shows, and among equals the newest.
        cancel: It only ends the goal with that id.
    """

    id: str
    expression: str = ""
    state: str = ""
    intensity: float = 1.0
    duration: float = 0.0
    priority: int = Priority.OPERATOR
    cancel: bool = False

    def __post_init__(self) -> None:
        for field in ("id", "expression", "state"):
            check_name(f"a goal's {field}", getattr(self, field), required=False)
            object.__setattr__(self, field, getattr(self, field).strip())
        if not (self.expression or self.state or self.cancel):
            raise InputError("a goal needs an expression or a state")
        check_range("a goal's intensity", self.intensity)
        if not (0 <= self.duration <= LONGEST_HOLD or self.duration in (UNTIL_CANCELLED, math.inf)):
            raise InputError(
                f"a goal's duration must be from 0 to {LONGEST_HOLD:g} s, or "
                f"{UNTIL_CANCELLED:g} to hold it until it is cancelled, not {self.duration}"
            )
        if not (isinstance(self.priority, Integral) and 0 <= int(self.priority) <= _HIGHEST):
            raise InputError(
                f"a goal's priority must be a whole number from 0 to {_HIGHEST}, "
                f"not {self.priority!r}"
            )

    @property
    def length(self) -> float | None:
        """Seconds until its expression lets go, which may be infinite. None is its natural one."""
        return math.inf if self.duration == UNTIL_CANCELLED else self.duration or None

    @property
    def endless(self) -> bool:
        """Whether it has no end of its own."""
        return self.length == math.inf or bool(self.state and self.length is None)


@dataclass(frozen=True)
class ExpressStatus:
    """The animator's word on a goal's expression.

    Attributes:
        phase: `onset`, `apex` or `offset`; empty if it has not shown.
        outcome: None until it is over.
        message: What cut it off, or why it was refused.
    """

    id: str
    phase: str = ""
    outcome: Outcome | None = None
    message: str = ""
