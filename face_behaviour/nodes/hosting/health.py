"""A node's report on `/diagnostics`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from face_behaviour.runtime.messages import to_seconds
from face_behaviour.runtime.stamps import event_time

TOPIC = "/diagnostics"
_PERIOD = 1.0  # seconds of the wall's clock, so that it reports while a simulation is paused
_SLOW = 0.9  # share of its rate below which a node warns


class Health:
    """Counts what a node does, and reports once a second.

    Attributes:
        makes_frames: The rate is that of `tick`, and not of the inputs.
        dropped: How many inputs were refused since the start.
        limits_touched: Gives how often each limit has held the node back since the start.
        trouble: Gives what keeps the node from a part of its job just now, if anything.
        checks: Are called before each report.
    """

    def __init__(self, node: Node) -> None:
        self.makes_frames = False
        self.dropped = 0
        self.limits_touched: Callable[[], dict[str, int]] = dict
        self.trouble: Callable[[], str] = str
        self.checks: list[Callable[[], None]] = []
        self._wanted = self._least_wanted = 0.0  # Hz: now, and since the last report
        self._node, self._clock = node, node.get_clock()
        self._ticks = self._inputs = self._dropped_before = 0
        self._latency = 0.0
        self._since: float | None = None
        self._publisher = node.create_publisher(DiagnosticArray, TOPIC, 10)
        node.create_timer(_PERIOD, self._report, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def want(self, rate: float) -> None:
        """Expect `tick` that often from now on."""
        self.makes_frames = True
        self._wanted, self._least_wanted = rate, min(rate, self._least_wanted)

    def tick(self) -> None:
        """Count a frame, or a command."""
        self._ticks += 1

    def heard(self, message: Any) -> None:
        """Count an input that has been dealt with, and how long after its stamp that is."""
        self._inputs += 1
        if stamp := getattr(getattr(message, "header", None), "stamp", None):
            now = self._now()
            self._latency = max(self._latency, now - event_time(to_seconds(stamp), now))

    def _now(self) -> float:
        return float(self._clock.now().nanoseconds / 1e9)

    def _report(self) -> None:
        for check in self.checks:
            check()
        now = self._now()
        if self._since is not None:
            report = DiagnosticArray(status=[self._status(now - self._since)])
            report.header.stamp = self._clock.now().to_msg()
            self._publisher.publish(report)
            self._dropped_before = self.dropped
        self._since, self._ticks, self._inputs, self._latency = now, 0, 0, 0.0
        self._least_wanted = self._wanted

    def _status(self, seconds: float) -> DiagnosticStatus:
        ticks, inputs = (n / seconds if seconds > 0 else 0.0 for n in (self._ticks, self._inputs))
        wanted, limits = self._least_wanted, self.limits_touched()
        problems = [trouble] if (trouble := self.trouble()) else []
        # A slow rate's count differs by one from second to second.
        if self._ticks + 1 < _SLOW * wanted * seconds:
            problems.append(f"runs at {ticks:.0f} Hz, not {wanted:g}")
        if refused := self.dropped - self._dropped_before:
            problems.append(f"dropped {refused} of its inputs")
        values = {
            "rate": f"{ticks if self.makes_frames else inputs:.1f}",
            "input_rate": f"{inputs:.1f}",
            "latency_ms": f"{1000 * self._latency:.1f}",
            "dropped": str(self.dropped),
            "limits_touched": str(sum(limits.values())),
            **{f"limits_touched/{name}": str(count) for name, count in limits.items() if count},
        }
        return DiagnosticStatus(
            level=DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            hardware_id=self._node.get_namespace(),
            message="; ".join(problems) or ("running" if seconds > 0 else "the clock stands still"),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
