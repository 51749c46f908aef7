"""What the blink, gaze and gesture layers know of the rest of the character."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from face_behaviour.core.arrays import Floats, within
from face_behaviour.mind import pad
from face_behaviour.mind.mind_map import Life

_SADNESS = pad.POINTS["sadness"]


@dataclass
class LayerInputs:
    """The layers read these when they plan, so a change shows from each layer's next event on.

    Attributes:
        life: The character's settings.
        mood: Pleasure, arousal and dominance (3,).
        temperament: The mood (3,) of the character at rest.
        talking: Whether it is speaking, or only drawing breath between two sentences.
    """

    life: Life = field(default_factory=Life)
    mood: Floats = field(default_factory=lambda: np.zeros(3))
    temperament: Floats = field(default_factory=lambda: np.zeros(3))
    talking: bool = False

    @property
    def sadness(self) -> float:
        """How far the mood has gone towards sadness, from 0 to 1."""
        share = min(self.mood.item(0) / _SADNESS[0], self.mood.item(1) / _SADNESS[1])
        return within(self.life.mood * share, 0.0, 1.0)

    @property
    def arousal(self) -> float:
        """How much more aroused the character is than at rest, from -1 to 1."""
        return within(self.life.mood * (self.mood.item(1) - self.temperament.item(1)), -1.0, 1.0)
