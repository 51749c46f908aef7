"""The servos' part: frames in, the joints' targets out."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS, MOOD_AXES
from face_behaviour.mind.events import Mood
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import Sample
from face_behaviour.servos import Servos
from face_behaviour.servos.head import Head


class ServosPart(Part):
    """The handlers store the face's signals, and `aim` turns the newest into targets.

    Args:
        head: The joints, and what drives them.
        resting: The landmarks (n, 3) of the face at rest, if any joint is driven by landmarks.
    """

    role = "servos"

    def __init__(self, head: Head, resting: Floats | None) -> None:
        super().__init__()
        self._drive, self._fresh = head.drive, False
        self._signals = np.zeros(len(CHANNELS) + len(MOOD_AXES))
        self._resting: Floats = np.zeros(0)
        if resting is not None and head.drive.landmark_gains.size:
            head.drive.check_landmarks(len(resting))
            self._resting = resting.ravel()
        else:
            del self.subscriptions["landmarks"]
        if not head.drive.uses(MOOD_AXES):
            del self.subscriptions["mood"]
        self._displacements: Floats = np.zeros_like(self._resting)

    def on_blendshapes(self, sample: Sample, _now: float) -> None:
        """Store the weights."""
        self._signals[: arkit.COUNT], self._fresh = sample.values, True

    def on_head(self, sample: Sample, _now: float) -> None:
        """Store the angles of the head and the gaze."""
        self._signals[arkit.COUNT : len(CHANNELS)], self._fresh = sample.values, True

    def on_mood(self, mood: Mood, _now: float) -> None:
        """Store the mood's axes."""
        self._signals[len(CHANNELS) :] = mood.pleasure, mood.arousal, mood.dominance

    def on_landmarks(self, sample: Sample, _now: float) -> None:
        """Store how far each landmark is from rest."""
        if len(sample.values) != len(self._resting):
            raise InputError(f"xyz must be {len(self._resting)} finite numbers, as in the graph")
        self._displacements, self._fresh = sample.values - self._resting, True

    def aim(self, servos: Servos) -> None:
        """Give the servos their targets, if a frame has come since the last call."""
        if self._fresh:
            servos.aim(self._drive.offsets(self._signals, self._displacements))
        self._fresh = False


class SimulatedServosPart(ServosPart):
    """Commands a head that follows exactly. The servos node has a supervisor for a real one."""

    def __init__(self, head: Head, resting: Floats) -> None:
        super().__init__(head, resting)
        self._servos, self._joints = Servos(head), head.joints

    def on_head(self, sample: Sample, now: float) -> None:
        """Command the joints, as the angles are the last of a frame."""
        super().on_head(sample, now)
        self.aim(self._servos)
        self.host.publish("joint_commands", Sample(now, self._servos.command(now), self._joints))
