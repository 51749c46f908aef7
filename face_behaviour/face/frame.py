"""One instant of a face."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.face import anatomy, arkit

ANGLES = ("head_yaw", "head_pitch", "head_roll", "gaze_yaw", "gaze_pitch")
MOOD_AXES = ("pleasure", "arousal", "dominance")
CHANNELS = (*arkit.NAMES, *ANGLES)  # all that a pose can set, and that can drive a joint


@dataclass(eq=False)  # not frozen, which would add a twentieth to the cost of a frame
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
        measured: Whether a tracker measured all of this frame. None, unless the frame is from a
            recording in which tracking failed somewhere.
        held: In a long gap of such a recording, which of the numbers only repeat the last that
            were measured: one for each of the landmarks' coordinates, weights and angles, in turn.
    """

    time: float
    landmarks: Floats
    weights: Floats
    angles: Floats
    mood: Floats = field(default_factory=lambda: np.zeros(len(MOOD_AXES)))
    neutral: Floats = field(default_factory=lambda: anatomy.NEUTRAL)
    measured: bool | None = None
    held: Mask | None = None

    @cached_property
    def blendshapes(self) -> dict[str, float]:
        """The weights by ARKit name."""
        return dict(zip(arkit.NAMES, self.weights.tolist(), strict=True))

    @property
    def head(self) -> Floats:
        """The head's yaw, pitch and roll (3,), in radians."""
        return self.angles[:3]

    @property
    def gaze(self) -> Floats:
        """The gaze's yaw and pitch (2,), in radians, relative to the head."""
        return self.angles[3:]


def quaternion(head: Floats) -> tuple[float, float, float, float]:
    """Convert yaw, pitch and roll to x, y, z and w. scipy's `Rotation` would cost a node 7 MB."""
    (cy, cp, cr), (sy, sp, sr) = np.cos(head / 2).tolist(), np.sin(head / 2).tolist()
    return (
        cy * cp * sr - sy * sp * cr,
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
        cy * cp * cr + sy * sp * sr,
    )
