"""Where the robot says that its joints are, and whether to believe it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from face_behaviour.core.arrays import Floats, within
from face_behaviour.core.errors import InputError
from face_behaviour.servos.head import Head

# A reading is stale once three of the next have not come, within these bounds in seconds.
_FRESH_FOR = (0.25, 1.0)
_QUEUED_FOR = 0.1  # seconds after a gap, in which the readings may be old ones from a queue

# A joint may rest outside the range that the face uses, but a reading that is this far out is more
# likely in another unit, and starting from it would be a leap.
_MARGIN = 0.5  # of its range


class Feedback:
    """The newest reading of each joint. Several publishers may each have some of them.

    Attributes:
        position: (joints,).
        interval: (joints,) the mean seconds from one reading to the next.
    """

    def __init__(self, joints: Sequence[str]) -> None:
        self._index = {name: index for index, name in enumerate(joints)}
        self.position: Floats = np.zeros(len(joints))
        self.interval: Floats = np.zeros(len(joints))
        self._heard = [-math.inf] * len(joints)
        self._fresh_for = [_FRESH_FOR[1]] * len(joints)
        self._resumed = [-math.inf] * len(joints)

    def note(self, readings: Iterable[tuple[str, float]], now: float) -> None:
        """Take readings by name. Those of other joints are no concern, even if they are NaN."""
        own = {self._index[name]: value for name, value in readings if name in self._index}
        if not all(map(math.isfinite, own.values())):
            raise InputError("a position is not finite")
        self.position[list(own)] = list(own.values())
        for joint in own:
            if self._fresh_for[joint] < (gap := now - self._heard[joint]) < math.inf:
                self._resumed[joint] = now
            elif 0 <= gap < math.inf:
                self.interval[joint] += 0.1 * (gap - self.interval.item(joint))
            fresh_for = max(3 * gap, 0.98 * self._fresh_for[joint])  # readings may come in bursts
            self._fresh_for[joint], self._heard[joint] = within(fresh_for, *_FRESH_FOR), now

    def forget(self) -> None:
        """Count no reading that has come so far."""
        self._heard = [-math.inf] * len(self._heard)

    def missing(self, head: Head, now: float) -> str:
        """Say what is lacking before `position` can be relied on, or return "" if nothing is."""
        if head.feedback is None:
            return ""
        if silent := [
            name
            for name, joint in self._index.items()
            if not 0 <= now - self._heard[joint] <= self._fresh_for[joint]
            or 0 <= now - self._resumed[joint] < _QUEUED_FOR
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
