"""Following the face: safely from the start, through lost frames, and across a hold."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.arrays import Floats, finite, smoothstep
from face_behaviour.face.frame import Frame
from face_behaviour.outputs.servos import urdf
from face_behaviour.outputs.servos.head import Head
from face_behaviour.outputs.servos.limiter import Limiter
from face_behaviour.outputs.servos.stretch import Stretch

STALE = 0.5  # seconds without a target after which the joints go to rest
GLIDE = 1.0  # seconds over which they go there, or take the face up again

_DISPLACED = 0.01  # share of its range by which a held joint was moved, and is not just sagging


class Servos:
    """Turns targets into commands that keep a head's limits. It reads no clock.

    Args:
        head: The joints.
        position: (joints,) where they are. None is at rest.
        period: The seconds that the first command covers, which has none before it.
    """

    def __init__(self, head: Head, position: Floats | None = None, period: float = 0.0) -> None:
        self.head = urdf.checked(head)
        self.enabled = True
        self._limiter = Limiter(head.limits, head.rest if position is None else position)
        self._stretch = Stretch(head)
        self._period = period
        self._last: float | None = None
        self._target, self._age = head.rest, -math.inf  # never stale before the first target
        self._glide_from, self._glided = head.rest, GLIDE

    @property
    def position(self) -> Floats:
        """The last commands (joints,)."""
        return self._limiter.position

    @property
    def limits_touched(self) -> dict[str, int]:
        """In how many commands each joint was held back by its range or its speed."""
        return dict(zip(self.head.joints, self._limiter.touched, strict=True))

    def aim(self, offsets: Floats) -> None:
        """Set the targets, as offsets (joints,) from rest, unless one is not finite."""
        if finite(offsets):
            if self._age > STALE:
                self._glide()
            self._target, self._age = self.head.rest + offsets, 0.0

    def command(self, now: float) -> Floats:
        """The positions (joints,) to send. They hold unless time has advanced."""
        if not math.isfinite(now):
            return self._limiter.position
        seconds, self._last = self._period if self._last is None else now - self._last, now
        if seconds < 1e-6:
            return self._limiter.position
        # A target that came during a stall of the caller's is not yet stale.
        fresh, self._age = self._age <= STALE, self._age + min(seconds, STALE / 2)
        if fresh and self._age > STALE:
            self._target = self.head.rest
            self._glide()
        if not self.enabled:
            return self._limiter.step(None, seconds)
        target = self._target
        if self._glided < GLIDE:
            self._glided = min(self._glided + seconds, GLIDE)
            way = target - self._glide_from
            target = self._glide_from + smoothstep(self._glided / GLIDE) * way
        return self._limiter.step(self._stretch.goal(target, self.position, seconds), seconds)

    def follow(self, frame: Frame) -> Floats:
        """`aim` and `command` for a frame."""
        drive, points = self.head.drive, frame.landmarks.ravel()
        signals = np.concatenate([frame.weights, frame.angles, frame.mood])
        if drive.landmark_gains.size:
            drive.check_landmarks(len(frame.landmarks))
            if not finite(points):
                return self.command(frame.time)
            points = points - frame.neutral.ravel()
        if finite(signals):
            self.aim(drive.offsets(signals, points))
        return self.command(frame.time)

    def enable(self, enabled: bool, measured: Floats | None = None) -> None:
        """Brake and hold, or go on from where the joints are `measured` to be."""
        if enabled and not self.enabled:
            limits, limiter = self.head.limits, self._limiter
            if measured is not None:
                moved = np.abs(measured - limiter.position) > _DISPLACED * (
                    limits.high - limits.low
                )
                moved &= np.equal(limiter.velocity, 0)
                limiter.position = np.where(moved, measured, limiter.position)
            self._glide()
        self.enabled = enabled

    def _glide(self) -> None:
        self._glide_from, self._glided = self._limiter.position, 0.0
        self._stretch.abandon()
