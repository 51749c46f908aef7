"""One person, from their coming to their going."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from face_behaviour.mind.appraisal import RECOGNISED
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.countenance import Countenance
from face_behaviour.perception.roster import Key
from face_behaviour.perception.settling import Settling

ENGAGING = 0.3  # seconds that a level of engagement must last
_TURN = 3.0  # seconds after their last word for which someone still has the floor


@dataclass(eq=False)
class Visit:
    """What is known of them just now.

    Attributes:
        name: Their source.
        keys: Their ids.
        present: They are in a list now.
        seen_for: The seconds in all that they have been.
        announced: `arrived` has been sent.
        speaking: The voice in which they are speaking, if any.
        formerly: The temporary source that they had, until `recognised` has been sent.
        news: Labels and intensities that are yet to be sent.
    """

    name: str
    anonymous: bool
    keys: frozenset[Key]
    face: Countenance
    began: float
    last_seen: float
    present: bool = False
    seen_for: float = 0.0
    announced: bool = False
    speaking: str = ""
    formerly: str = ""
    last_spoke: float = -math.inf
    engaged: Settling[bool] = field(default_factory=lambda: Settling(False, ENGAGING))
    news: dict[str, float] = field(default_factory=dict)

    def stimulus(self, label: str, intensity: float = 1.0) -> Stimulus:
        """A stimulus from them."""
        return Stimulus(
            label,
            self.name,
            intensity,
            anonymous=self.anonymous,
            formerly=self.formerly if label == RECOGNISED else "",
        )

    def claim(self, now: float) -> tuple[bool, ...]:
        """How much they call for attention: by speaking, then by being engaged."""
        return bool(self.speaking) or now - self.last_spoke < _TURN, self.engaged.value
