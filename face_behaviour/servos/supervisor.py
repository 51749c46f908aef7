"""When a real head may be commanded, and from where, so that no motor is asked to jump."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, clip
from face_behaviour.servos.feedback import Feedback
from face_behaviour.servos.follower import Servos
from face_behaviour.servos.head import Head
from face_behaviour.servos.leash import Leash
from face_behaviour.servos.limiter import UNLIMITED, Bounds

# A subscriber finds a publisher some time after it was found itself, and misses what comes before.
# Without feedback nothing would show that, so a joint first stands still for this long.
SETTLING = 0.5  # seconds

_SAG = 0.03  # share of its range by which a joint may rest beside its command, and not have moved
_JITTER = 0.01  # seconds by which ticks may come unevenly without the steady clock cutting a step
_INTERRUPTION = 0.2  # seconds that a tick is late by, after which the motors have stopped


class MotionClock:
    """The time by which joints move, so that their limits hold by both clocks.

    It advances with ROS's clock, but never backwards and no faster than the steady clock.

    Args:
        simulated: The joints live in ROS's time, however fast that runs.

    Attributes:
        time: Seconds since the first tick.
        interrupted: The last tick came after a pause, of the process or of its clock, which
            counted as one period.
    """

    def __init__(self, simulated: bool) -> None:
        self._simulated, self._steady_only = simulated, False
        self._last: tuple[float, float] | None = None
        self._credit = _JITTER  # steady seconds that have passed, and were not used
        self._stood = 0.0  # steady seconds for which ticks have found ROS's clock standing still
        self.time, self.interrupted = 0.0, False

    def leave_ros_time(self) -> None:
        """Go by the steady clock alone from now on."""
        self._steady_only, self._simulated = True, False

    def tick(self, now: float, steady: float, period: float) -> float:
        """Take both clocks' readings, and return the seconds that `time` has advanced by."""
        (before, steady_before), self._last = self._last or (now, steady), (now, steady)
        real = steady - steady_before
        seconds = real if self._steady_only else max(now - before, 0.0)
        if self._simulated:
            self.interrupted = not 0 <= now - before < period + _INTERRUPTION
        else:
            self.interrupted = self._stood + real > period + _INTERRUPTION
            self._stood = 0.0 if seconds else self._stood + real
            seconds = min(seconds, real + self._credit)
            self._credit = min(self._credit + real - seconds, _JITTER)
        seconds = min(seconds, period) if self.interrupted else seconds
        self.time += seconds
        return seconds


class Command(NamedTuple):
    """Positions (joints,) to send.

    Attributes:
        time: That of the `MotionClock`.
        restarted: (joints,) which go on from a new starting point, and not from the last command.
    """

    positions: Floats
    time: float
    restarted: Mask


class Supervisor:
    """Runs `Servos` against motors that may start, stop and be moved at any time.

    Args:
        head: The joints, with their final limits.
        feedback: Their readings, by the steady clock, or by ROS's if the head is simulated.
        servos: Makes the motion. It may have tighter limits than the head.

    Attributes:
        held: Set it to have the joints brake and stay.
    """

    def __init__(self, head: Head, feedback: Feedback, servos: Servos) -> None:
        self._head, self._feedback, self.servos = head, feedback, servos
        self._clock = MotionClock(head.simulated)
        self._leash = Leash(head.limits)
        self._running = False
        self._listening: Mask = np.zeros(len(head.joints), dtype=bool)
        self._settling: Floats = np.zeros(len(head.joints))  # seconds left
        self._pinned: Mask = ~self._listening
        self._deadline = math.inf  # of the steady clock, for parking
        self.held = self._out_of_time = False

    @property
    def stalled(self) -> Mask:
        """A mask (joints,) of the joints that are being commanded, and do not follow."""
        return self._leash.monitor.stalled & self._listening & self._running

    @property
    def advancing(self) -> Mask:
        """A mask (joints,) of the joints that are free to go to their targets."""
        return ~self._pinned & (self._running and self.servos.enabled)

    @property
    def parked(self) -> bool:
        """Whether every joint is at rest, or has stopped as near to it as it is going to get."""
        away = np.abs(self.servos.position - self._head.rest) > self._head.limits.deadband + 1e-9
        able = self._listening & ~self.stalled & (self._running and self.servos.enabled)
        return not (self.servos.moving or (away & able).any())

    def park(self, deadline: float, glide: bool = True) -> None:
        """Glide to rest by the steady clock, and have stopped by then. No `aim` may follow."""
        self._clock.leave_ros_time()
        self._deadline, self._out_of_time = deadline, not glide
        self.servos.rest()

    def step(
        self, now: float, steady: float, period: float, listening: Mask, last_sent: Floats
    ) -> Command | None:
        """Return the next command, or None if nothing may be sent.

        Args:
            now: ROS's clock.
            steady: The steady clock.
            period: The seconds from one step to the next, if it comes on time.
            listening: (joints,) whether a motor's driver has subscribed to each one's commands.
            last_sent: (joints,) the last that a driver was sent, perhaps by an earlier node.
        """
        head, servos = self._head, self.servos
        seconds, sensed = self._clock.tick(now, steady, period), now if head.simulated else steady
        if self._clock.interrupted:
            servos.halt()
        if self._deadline < math.inf and steady + servos.braking_time + period > self._deadline:
            self._out_of_time = True
        blind = bool(self._feedback.missing(head, sensed))
        servos.enable(not (self.held or blind or self._out_of_time))
        if not (servos.enabled or servos.moving) and (blind or not self._running):
            self._running = False
            servos.command(self._clock.time)  # so that the last target grows stale meanwhile
            return None

        changed = (listening != self._listening) | (not self._running)
        if head.feedback and (self._clock.interrupted or not self._running):
            self._leash.reset(self._feedback.position)
            changed |= self._leash.too_far(servos.position)
        if blind:
            changed[:] = False
        elif changed.any():
            # With no driver, a joint on `joint_commands` alone goes on moving for those who watch.
            changed &= listening | ~head.unrouted | (not self._running)
            self._start(changed, last_sent)
            self._running, self._listening = True, listening
        positions = servos.command(self._clock.time, None if blind else self._bounds(seconds))
        return Command(positions, self._clock.time, changed)

    def _start(self, joints: Mask, last_sent: Floats) -> None:
        """Go on from where some joints really are."""
        if self._head.feedback is None:
            self._settling[joints] = SETTLING
            self.servos.place(joints, last_sent)
            return
        measured = self._feedback.position
        # A joint that sags below a command it still holds would sink further with each start.
        limits = self._head.limits
        sag = np.minimum(_SAG * (limits.high - limits.low), limits.stride / 2)
        near = np.abs(last_sent - measured) < sag
        self.servos.place(joints, np.where(near, last_sent, measured))

    def _bounds(self, seconds: float) -> Bounds | None:
        """Return the leash's bounds, narrowed to a point for a joint that awaits its driver."""
        head, position = self._head, self.servos.position
        self._settling = np.maximum(self._settling - seconds, 0)
        pinned = np.where(self._listening, self._settling > 0, ~head.unrouted)
        if (released := self._pinned & ~pinned).any():
            self.servos.ease_in(released)
        self._pinned = pinned
        bounds = self._leash.bounds(position, self._feedback, seconds) if head.feedback else None
        if not pinned.any():
            return bounds
        lower, upper = bounds or (-UNLIMITED, UNLIMITED)
        point = clip(position, lower, upper)
        return np.where(pinned, point, lower), np.where(pinned, point, upper)
