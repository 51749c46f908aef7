"""The time by which joints move, which keeps their limits by ROS's clock and the steady one."""

from __future__ import annotations

_JITTER = 0.01  # seconds by which ticks may come unevenly without the steady clock cutting a step
_INTERRUPTION = 0.2  # seconds that a tick is late by, after which the motors have stopped


class MotionClock:
    """Advances with ROS's clock, but never backwards and no faster than the steady clock.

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
