"""What the layers of life know of the rest of the character."""

from __future__ import annotations

from dataclasses import dataclass, field

from face_behaviour.core.arrays import Floats, within
from face_behaviour.mind import pad
from face_behaviour.mind.life import Life

_SADNESS = pad.POINTS["sadness"]


@dataclass
class LayerInputs:
    """The animator writes it, and the layers read it.

    Attributes:
        gloom: From 0 to 1: how far the mood has gone towards sadness.
        arousal: From -1 to 1, above that of the character at rest.
    """

    life: Life = field(default_factory=Life)
    talking: bool = False
    gloom: float = 0.0
    arousal: float = 0.0

    def feel(self, mood: Floats, temperament: Floats) -> None:
        """Take a mood and the character's resting one, each as pleasure, arousal and dominance."""
        pleasure, arousal, _ = mood.tolist()
        sadness = min(pleasure / _SADNESS[0], arousal / _SADNESS[1])
        self.gloom = within(self.life.mood * sadness, 0.0, 1.0)
        self.arousal = within(self.life.mood * (arousal - temperament.item(1)), -1.0, 1.0)
