"""A node's timer, whose `rate` parameter can be set while it runs."""

from __future__ import annotations

import time
from collections.abc import Callable

from face_behaviour.nodes.hosting.base import FaceNode

_LEAD = (
    0.003  # seconds from a tick to the sending of its frame, in which nearly every frame is ready
)
_MOST_SHARE = 0.2  # of the period, so that a high rate is not spent in waiting


class FrameTimer:
    """Declares `rate`, and calls `tick` that often.

    Args:
        node: Gets the parameter and the timer.
        tick: Returns False if it has sent nothing, and then does not count towards the rate.

    Attributes:
        rate: In Hz.
    """

    def __init__(self, node: FaceNode, tick: Callable[[], bool | None]) -> None:
        self._tick = tick
        self._health, self._clock, self._now = node.health, node.get_clock(), node.now
        self.rate: float = node.parameters.declare("rate", self._change)
        self._health.want(self.rate)
        self._timer = node.create_timer(1 / self.rate, self._count)

    def moment(self) -> float:
        """In a tick, when to send its work: a fixed time after it was due, or now if that is past.

        Frames that `wait_for` it leave evenly, though some ticks begin late or have more to do.
        A simulated clock may run at any speed, so on one the moment is now.
        """
        if self._clock.ros_time_is_active:
            return self._now()
        since_due = 1 / self.rate - float(self._timer.time_until_next_call()) / 1e9
        return self._now() + self._within_lead(self._lead - since_due)

    def wait_for(self, moment: float) -> None:
        """Sleep until then, but never for long, as the clock may be set back."""
        if left := self._within_lead(moment - self._now()):
            time.sleep(left)

    def cancel(self) -> None:
        """Call `tick` no more."""
        self._timer.cancel()

    @property
    def _lead(self) -> float:
        return min(_LEAD, _MOST_SHARE / self.rate)

    def _within_lead(self, seconds: float) -> float:
        return min(max(seconds, 0.0), self._lead)

    def _count(self) -> None:
        if self._tick() is not False:
            self._health.tick()

    def _change(self, rate: float) -> None:
        self.rate, self._timer.timer_period_ns = rate, round(1e9 / rate)
        self._timer.reset()
        self._health.want(rate)
