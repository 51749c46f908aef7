"""Following the face: safely from the start, through lost frames, and across a hold."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, finite, smoothstep, within
from face_behaviour.face.frame import Frame
from face_behaviour.servos import urdf
from face_behaviour.servos.head import Head
from face_behaviour.servos.limiter import Bounds, Limiter

STALE = 0.5  # seconds without a target after which the joints go to rest
GLIDE = 1.0  # seconds over which they go there, or take the face up again

_ARRIVED = 0.01  # share of its range within which a joint has reached a peak
_PATIENCE = 1.5  # times the time that it should need; a coupling may be in its way for good


class Stretch:
    """Gives a slow joint time to reach a peak that its target has already turned back from.

    The motion then takes longer than the face's, in place of losing its peak. A joint is never
    more than one peak behind.
    """

    def __init__(self, head: Head) -> None:
        limits = head.limits
        near = np.maximum(_ARRIVED * (limits.high - limits.low), limits.deadband)
        ramps = 2 * limits.velocity / limits.acceleration  # seconds to speed up and to brake
        rows = np.column_stack([head.rest, limits.low, limits.high, near, limits.velocity, ramps])
        self._joints = {j: rows[j].tolist() for j in np.flatnonzero(head.stretch).tolist()}
        self._peak = [0.0] * len(rows)  # from rest
        self._left = [0.0] * len(rows)  # seconds for which it is still pursued

    def goal(self, target: Floats, position: Floats, seconds: float) -> list[float]:
        """Return the position that each joint should aim for, in a step of that many seconds."""
        goals: list[float] = target.tolist()
        positions, peaks, left = position.tolist(), self._peak, self._left
        for joint, (rest, low, high, near, velocity, ramps) in self._joints.items():
            asked, at = within(goals[joint], low, high) - rest, positions[joint] - rest
            peak = peaks[joint]
            way = (peak > 0) - (peak < 0)
            if way * (peak - at) > near and way * (peak - asked) > 0 and left[joint] > 0:
                goals[joint] = rest + peak
                left[joint] -= seconds
            else:
                peaks[joint], left[joint] = asked, _PATIENCE * (abs(asked - at) / velocity + ramps)
        return goals

    def abandon(self, joints: Mask) -> None:
        """Let go of some joints' peaks."""
        self._left = np.where(joints, 0.0, self._left).tolist()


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
        self._all: Mask = np.ones(len(head.joints), dtype=bool)
        self._glide_from, self._gliding = head.rest, False
        self._glided: Floats = np.ones(len(head.joints))  # the share of each joint's glide

    @property
    def position(self) -> Floats:
        """The last commands (joints,)."""
        return self._limiter.position

    @property
    def moving(self) -> bool:
        """Whether the last command moved a joint."""
        return any(self._limiter.velocity)

    @property
    def braking_time(self) -> float:
        """The seconds in which every joint could come to a stop."""
        return float((np.abs(self._limiter.velocity) / self.head.limits.acceleration).max())

    @property
    def limits_touched(self) -> dict[str, int]:
        """In how many commands each joint was held back by its range or its speed."""
        return dict(zip(self.head.joints, self._limiter.touched, strict=True))

    def aim(self, offsets: Floats) -> None:
        """Set the targets, as offsets (joints,) from rest, unless one is not finite."""
        if finite(offsets):
            if self._age > STALE:
                self.ease_in(self._all)
            self._target, self._age = self.head.rest + offsets, 0.0

    def command(self, now: float, bounds: Bounds | None = None) -> Floats:
        """Return the positions (joints,) to send. They stay the same unless time has advanced."""
        if not math.isfinite(now):
            return self._limiter.position
        seconds, self._last = self._period if self._last is None else now - self._last, now
        if seconds < 1e-6:
            return self._limiter.position
        # A target that came during a stall of the caller's is not yet stale.
        fresh, self._age = self._age <= STALE, self._age + min(seconds, STALE / 2)
        if fresh and self._age > STALE:
            self.rest()
        if not self.enabled:
            return self._limiter.step(None, seconds, bounds)
        target = self._target
        if self._gliding:
            self._glided = np.minimum(self._glided + seconds / GLIDE, 1.0)
            self._gliding = bool(self._glided.min() < 1)
            target = target + (1 - smoothstep(self._glided)) * (self._glide_from - target)
        goal = self._stretch.goal(target, self.position, seconds)
        return self._limiter.step(goal, seconds, bounds)

    def follow(self, frame: Frame) -> Floats:
        """Aim at a frame's expression, and return the positions (joints,) to send at its time."""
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

    def enable(self, enabled: bool) -> None:
        """Brake and hold the joints, or let them follow again."""
        if enabled and not self.enabled:
            self.ease_in(self._all)
        self.enabled = enabled

    def rest(self) -> None:
        """Glide to rest, until the next `aim`."""
        self._target, self._age = self.head.rest, math.inf
        self.ease_in(self._all)

    def place(self, joints: Mask, position: Floats) -> None:
        """Go on from a standstill of some joints, at these positions (joints,)."""
        self._limiter.place(joints, position)
        self.ease_in(joints)

    def halt(self) -> None:
        """Go on from a standstill of every joint, as the commands have paused."""
        self._limiter.place(self._all, self.position)

    def ease_in(self, joints: Mask) -> None:
        """Have some joints take `GLIDE` to get from where they are to their targets."""
        self._glide_from = np.where(joints, self.position, self._glide_from)
        self._glided, self._gliding = np.where(joints, 0.0, self._glided), True
        self._stretch.abandon(joints)
