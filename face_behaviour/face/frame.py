"""One instant of a face."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, arkit

ANGLES = ("head_yaw", "head_pitch", "head_roll", "gaze_yaw", "gaze_pitch")
MOOD_AXES = ("pleasure", "arousal", "dominance")
CHANNELS = (*arkit.NAMES, *ANGLES)  # all that a pose can set, and that can drive a joint


class Blendshapes(Mapping[str, float]):
    """The 52 ARKit weights by name: a read-only view, cheaper to make than a dict."""

    def __init__(self, weights: Floats) -> None:
        self._weights = weights

    def __getitem__(self, name: str) -> float:
        return float(self._weights[arkit.INDEX[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(arkit.NAMES)

    def __len__(self) -> int:
        return arkit.COUNT

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True, eq=False)
class Frame:
    """A face at one time. Axes follow REP-103: x out of the face, y to its own left, z up.

    Attributes:
        time: Seconds.
        landmarks: (68, 3) metres from the sellion, in iBUG order, without head motion.
        weights: (52,) in 0..1, in the order of `arkit.NAMES`.
        angles: (5,) radians, in the order of `ANGLES`. Positive yaw is left, positive pitch is
            down, and the gaze is relative to the head.
        mood: (3,) in the order of `MOOD_AXES`; zeros where no mind is behind the face.
        neutral: The landmarks of the same face at rest.
    """

    time: float
    landmarks: Floats
    weights: Floats
    angles: Floats
    mood: Floats = field(default_factory=lambda: np.zeros(len(MOOD_AXES)))
    neutral: Floats = field(default_factory=lambda: anatomy.NEUTRAL)

    @property
    def blendshapes(self) -> Blendshapes:
        """The weights by ARKit name."""
        return Blendshapes(self.weights)

    @property
    def head(self) -> Floats:
        """Yaw, pitch and roll."""
        return self.angles[:3]

    @property
    def gaze(self) -> Floats:
        """Yaw and pitch."""
        return self.angles[3:]


def quaternion(head: Floats) -> tuple[float, float, float, float]:
    """Yaw, pitch and roll as x, y, z and w. scipy's `Rotation` would cost each node 7 MB."""
    (cy, cp, cr), (sy, sp, sr) = np.cos(head / 2).tolist(), np.sin(head / 2).tolist()
    return (
        cy * cp * sr - sy * sp * cr,
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
        cy * cp * cr + sy * sp * sr,
    )
