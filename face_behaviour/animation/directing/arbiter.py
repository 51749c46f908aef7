"""Who has the face: an operator, a reaction, or a tag in a reply."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from face_behaviour.animation.layers.gestures import Gestures
from face_behaviour.animation.player import Player, StepAndLook
from face_behaviour.face import arkit
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.goals import Priority


class Claim(NamedTuple):
    """A request for the face.

    Attributes:
        length: Seconds until it lets go, which may be infinite. None leaves that to its steps.
    """

    reaction: Reaction
    steps: Sequence[StepAndLook]
    priority: int
    length: float | None = None

    @property
    def facial(self) -> bool:
        """Whether it is anything but gestures."""
        return any(look.facial for _, look in self.steps)


class Arbiter:
    """An expression has the face from its onset until it lets go. An insight never has it."""

    def __init__(self, player: Player, gestures: Gestures) -> None:
        self._player, self._gestures = player, gestures
        self._last: Claim | None = None

    @property
    def holder(self) -> Claim | None:
        """Whoever has the face."""
        return self._last if self._player.reacting else None

    def outranking(self, claim: Claim) -> Reaction | None:
        """What keeps a claim from showing, if anything does."""
        if not (holder := self.holder) or holder.priority <= claim.priority:
            return None
        gestures = (name for _, look in claim.steps for name in look.gestures)
        barred = claim.facial or not all(self.allows(name, claim.priority) for name in gestures)
        return holder.reaction if barred else None

    def allows(self, gesture: str, priority: int) -> bool:
        """Whether a gesture may play over what is on display.

        A laugh may colour a reaction. It would spoil what an operator has asked for, so over that
        only the head and the eyes' aim may move, as in a nod.
        """
        holder, known = self.holder, self._gestures.known.get(gesture)
        if not (holder and known) or holder.priority <= max(priority, Priority.REACTION):
            return True
        return not any(channel in arkit.INDEX for channel in known.curves)

    def grant(self, claim: Claim, time: float, follows: bool = False) -> None:
        """Give the face to a claim. If it `follows`, it has waited for the last one to let go."""
        self._last = claim
        self._player.play(claim.reaction, claim.steps, time, claim.length, follows)

    def release(self, reaction: Reaction | None, time: float) -> None:
        """Have a reaction let go, if it has the face."""
        self._player.release(reaction, time)
