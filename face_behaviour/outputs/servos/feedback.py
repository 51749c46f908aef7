"""Where the robot says that its joints are, and whether to believe it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.errors import InputError
from face_behaviour.outputs.servos.head import Head

FRESH_FOR = 1.0  # seconds

# A joint may rest outside the range that the face uses, but a reading that is this far out is more
# likely in another unit, and starting from it would be a leap.
_MARGIN = 0.5  # of its range


class Feedback:
    """The newest reading of each joint. Several publishers may each have some of them."""

    def __init__(self, joints: Sequence[str]) -> None:
        self._index = {name: index for index, name in enumerate(joints)}
        self.position: Floats = np.zeros(len(joints))
        self._heard = np.full(len(joints), -np.inf)

    def note(self, readings: Iterable[tuple[str, float]], now: float) -> None:
        """Take readings by name. Those of other joints are no concern, even if they are NaN."""
        own = {self._index[name]: value for name, value in readings if name in self._index}
        if not all(map(math.isfinite, own.values())):
            raise InputError("a position is not finite")
        self.position[list(own)], self._heard[list(own)] = list(own.values()), now

    def missing(self, head: Head, now: float) -> str:
        """What is lacking before `position` can be started from, if anything."""
        if head.feedback is None:
            return ""
        if silent := [
            name for name, index in self._index.items() if now - self._heard[index] > FRESH_FOR
        ]:
            remedy = "if the head has no sensors, put `feedback: none` in its servo file"
            return f"the positions of {', '.join(silent)} on {head.feedback}; {remedy}"
        low, high = head.limits.low, head.limits.high
        beyond = np.maximum(low - self.position, self.position - high) / (high - low)
        if beyond.max() > _MARGIN:
            worst = int(beyond.argmax())
            return (
                f"a believable position of {head.joints[worst]}: {head.feedback} says "
                f"{self.position[worst]:g}, and its range is {low[worst]:g} to {high[worst]:g}"
            )
        return ""
