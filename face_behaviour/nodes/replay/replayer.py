"""Publishing a bag's inputs, and its clock, to running nodes."""

from __future__ import annotations

import logging
import time
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.core.ros_names import topic_name
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.nodes.hosting.running import running
from face_behaviour.nodes.hosting.stopping import Stop, stop_on_signal
from face_behaviour.nodes.replay.last_reaction import LastReaction
from face_behaviour.studies.replay.inputs import CLOCK, Inputs

log = logging.getLogger(__name__)

_TICK = 0.004  # real seconds between readings of the clock, well within a frame
_SETTLED = 3.0  # real seconds without a new subscriber, after which all have been found
_PATIENCE = 10.0  # real seconds to wait for one that follows the clock
_LINGER = 0.5  # real seconds for the last message to reach a recorder


def publish(inputs: Inputs, rate: float, loop: bool) -> int:
    """Play at `rate` times real time, until the last reaction is over or a signal comes.

    Returns the number of messages sent.
    """
    stop = stop_on_signal()
    with running([]) as executor:
        node = _Replayer(inputs, rate, stop, executor)
        executor.add_node(node)
        node.await_subscribers()
        node.play()
        while loop and not stop.is_set():
            node.play()
        stop.wait(_LINGER)
        return node.sent


class _Replayer(Node):
    def __init__(self, inputs: Inputs, rate: float, stop: Stop, executor: Executor) -> None:
        super().__init__("face_behaviour_replay")
        self._inputs, self._rate, self._stop = inputs, rate, stop
        self._spin_once = executor.spin_once
        self._ticks = self.create_publisher(Clock, CLOCK, qos.FRAMES)
        self._now = 0.0  # the last reading of the clock that was published, in seconds
        self._last_reaction = LastReaction(self, inputs.recorded.namespace, lambda: self._now)
        self._outputs: dict[str, Any] = {}
        self.sent = 0
        for topic in inputs.for_nodes:
            try:
                kind = load_type(inputs.bag.topics[topic].message_type)
                profile = qos.LATCHED if inputs.latched(topic) else qos.EVENTS
                name = topic_name(inputs.destination(topic))
                self._outputs[topic] = self.create_publisher(kind, name, profile)
            except InputError as error:
                log.warning("%s is not published: %s", topic, error)
        if not self._outputs:
            raise InputError("none of the bag's inputs can be published")

    def await_subscribers(self) -> None:
        """The clock stands at the start meanwhile."""
        began = changed = time.monotonic()
        found = 0
        while not self._stop.wait(0.02):
            self._tick(0.0)
            now = time.monotonic()
            count = sum(p.get_subscription_count() for p in (self._ticks, *self._outputs.values()))
            if count != found:
                found, changed = count, now
            followed = self._ticks.get_subscription_count()
            if (followed and now - changed > _SETTLED) or now - began > _PATIENCE:
                break
        if not self._ticks.get_subscription_count():
            log.warning("no node follows /clock; start them with use_sim_time:=true")

    def play(self) -> None:
        """Go through the inputs once, and run the clock until the character has answered them."""
        began = time.monotonic()
        for item in self._inputs:
            if not self._wait(began, item.time):
                return
            if publisher := self._outputs.get(item.entry.topic):
                try:
                    publisher.publish(bytes(item.entry.cdr()))
                    self.sent += 1
                except InputError as error:
                    log.warning("%s is not published: %s", item.entry.topic, error)
                    del self._outputs[item.entry.topic]

        def run_on() -> bool:
            self._tick((time.monotonic() - began) * self._rate)
            self._spin_once(timeout_sec=_TICK)
            return not self._stop.is_set()

        if self._wait(began, self._inputs.duration):
            self._cancel_goals()
            self._last_reaction.wait(run_on)

    def _cancel_goals(self) -> None:
        """The clients that would have cancelled them are not there."""
        for entry in self._inputs.goals_left_open():
            if publisher := self._outputs.get(entry.topic):
                publisher.publish(msg.ExpressGoal(id=entry.message.id, cancel=True))

    def _wait(self, began: float, until: float) -> bool:
        """Run the clock up to a time of the replay. False if a signal has come."""
        while (now := (time.monotonic() - began) * self._rate) < until and not self._stop.is_set():
            self._tick(now)
            self._spin_once(timeout_sec=min(_TICK, (until - now) / self._rate))
        self._tick(min(now, until))
        return not self._stop.is_set()

    def _tick(self, seconds: float) -> None:
        self._now = self._inputs.epoch / 1e9 + seconds
        self._ticks.publish(Clock(clock=to_header(self._now).stamp))
