"""The node behind `face-behaviour record`."""

from __future__ import annotations

import logging
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from face_behaviour.bags.definitions import full_text
from face_behaviour.bags.media import Medium, medium_of
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import InputError
from face_behaviour.core.ros_names import is_topic_name
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.nodes.hosting.running import running
from face_behaviour.nodes.hosting.stopping import stop_on_signal
from face_behaviour.runtime.topics import TOPICS

log = logging.getLogger(__name__)

CLOCK = "/clock"
DEPTH = 1000  # messages of one topic that can wait; also how many latched ones can arrive at once

_ALWAYS = ("/humans", "/robot_face", CLOCK, "/joint_states")
_ON_DEMAND = [topic.name for topic in TOPICS.values() if topic.on_demand]
_NEVER = (*_ON_DEMAND, "markers", "rosout", "parameter_events")  # last parts of names
_LISTENERS = ("perception", "mind", "animator", "voice")  # whatever these subscribe to is an input
_DISCOVERY = 3.5  # seconds; Fast DDS may find a running node only at its next call, 3 s later
_LOOK_PERIOD = 0.2  # seconds between looks for new topics
_SAVE_PERIOD = 0.5  # seconds of messages that a power loss may cost
_DRAIN = 0.1  # seconds for the messages that are on their way at the end
_LINGER = 5.0  # seconds for which a topic is kept after all others have left it
_MOST_EARLY = 10_000  # messages kept while simulated time has not started


class _Quality(NamedTuple):
    reliable: bool
    latched: bool


@dataclass
class _Subscription:
    """The subscription to a recorded topic.

    Attributes:
        quality: What it asks of publishers.
        used: When another node last had the topic, by the steady clock.
        delivered: Whether it, or one that it replaced, has had a message.
        handle: rclpy's subscription.
    """

    message_type: str
    quality: _Quality
    used: float
    delivered: bool
    handle: Any = None


_Arrival = tuple[str, int, bytes]  # a topic, a time in nanoseconds, and the serialised message


class RecorderNode(Node):
    """Subscribes to a character's topics as they appear, and keeps their bytes until taken.

    Args:
        namespaces: The characters'.
        topics: Further ones, which are recorded whatever they carry.
        media: Whether sound or images are recorded among the rest.
        sim_time: Whether to time the messages by `/clock`.

    Attributes:
        heard: For each topic that has had a message, its type and whether it is latched.
    """

    def __init__(
        self,
        namespaces: Sequence[str],
        topics: Collection[str],
        media: Collection[Medium],
        sim_time: bool,
    ) -> None:
        super().__init__(f"recorder_{os.getpid()}", start_parameter_services=False)
        self._spaces, self._named, self._sim_time = namespaces, topics, sim_time
        self._media = media
        self._inputs: set[str] = set()
        self._followed: dict[str, _Subscription] = {}
        self.heard: dict[str, tuple[str, bool]] = {}
        self._refused: set[str] = set()
        self._arrived: list[_Arrival] = []
        self._early: deque[_Arrival] = deque(maxlen=_MOST_EARLY)
        self._clock_time: int | None = None
        self.create_timer(_LOOK_PERIOD, self._look)

    def take(self, last: bool = False) -> list[_Arrival]:
        """The messages since the last call."""
        if last and self._early:
            log.warning("nothing was published on %s, so every message has the time 0", CLOCK)
            self._arrived += self._early
        taken, self._arrived = self._arrived, []
        return taken

    def _look(self) -> None:
        for name, namespace in self.get_node_names_and_namespaces():
            if name in _LISTENERS and namespace in self._spaces:
                with suppress(RuntimeError):  # it has just gone
                    self._inputs |= dict(
                        self.get_subscriber_names_and_types_by_node(name, namespace)
                    ).keys()
        present = {CLOCK: ["rosgraph_msgs/msg/Clock"]} if self._sim_time else {}
        for topic, types in (present | dict(self.get_topic_names_and_types())).items():
            if topic not in self._refused and self._wants(topic, types):
                try:
                    self._follow(topic, types)
                except InputError as error:
                    self._refused.add(topic)
                    log.warning("%s is not recorded: %s", topic, error)

    def _wants(self, topic: str, types: list[str]) -> bool:
        if topic in self._named:
            return True
        if topic.rpartition("/")[2] in _NEVER or "/_" in topic:
            return False
        spaces = tuple(f"{space.rstrip('/')}/" for space in (*self._spaces, *_ALWAYS))
        if topic not in self._inputs and not f"{topic}/".startswith(spaces):
            return False
        unasked = {medium_of(topic, one, _definition(one)) for one in types} - {None, *self._media}
        if unasked:
            self._refused.add(topic)
            # A replay from the raw inputs will lack it. Of a TTS's sound, `utterance` has enough.
            if topic in self._inputs and not topic.endswith("/speech_audio"):
                log.warning("%s is recorded only with --%s or --topic", topic, unasked.pop())
        return not unasked

    def _follow(self, topic: str, types: list[str]) -> None:
        """Subscribe, also ahead of the first publisher, whose first message would else be lost."""
        if not is_topic_name(topic):
            raise InputError("rclpy refuses its name")
        publishers = self.get_publishers_info_by_topic(topic)
        message_type = publishers[0].topic_type if publishers else types[0]
        if topic in self.heard:
            message_type = self.heard[topic][0]
        old, now = self._followed.get(topic), time.monotonic()
        quality, delivered = _offered(publishers), bool(old and old.delivered)
        if old and delivered:  # asking for more again would bring latched messages twice
            quality = _Quality(*map(min, quality, old.quality))
        if not old or (publishers and (message_type, quality) != (old.message_type, old.quality)):
            self._unsubscribe(topic)
            self._subscribe(topic, _Subscription(message_type, quality, now, delivered))
        elif publishers or topic == CLOCK or self.count_subscribers(topic) > 1:
            old.used = now
        elif now - old.used > _LINGER:  # such as a face's topic, which never comes back
            self._unsubscribe(topic)

    def _unsubscribe(self, topic: str) -> None:
        if old := self._followed.pop(topic, None):
            self.destroy_subscription(old.handle)

    def _subscribe(self, topic: str, new: _Subscription) -> None:
        if "/msg/" not in new.message_type:
            raise InputError(f"{new.message_type} is not a message")
        reliable, latched = new.quality
        profile = QoSProfile(
            depth=DEPTH,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        kind, keep = load_type(new.message_type), partial(self._keep, topic, new)
        new.handle = self.create_subscription(
            kind, topic, keep, profile, event_callbacks=qos.quiet(), raw=True
        )
        self._followed[topic] = new

    def _keep(self, topic: str, subscription: _Subscription, data: bytes) -> None:
        now = time.time_ns()
        subscription.delivered = True
        if topic not in self.heard:
            offered = _offered(self.get_publishers_info_by_topic(topic))
            latched = subscription.quality.latched or offered.latched
            self.heard[topic] = subscription.message_type, latched
        if self._sim_time and topic == CLOCK:
            stamp = deserialize_message(data, subscription.handle.msg_type).clock
            if (told := stamp.sec * 10**9 + stamp.nanosec) > 0 or self._clock_time is not None:
                self._clock_time = max(told, 0)
                self._arrived += [(name, told, early) for name, _, early in self._early]
                self._early.clear()
        when = self._clock_time if self._sim_time else now
        (self._early if when is None else self._arrived).append((topic, when or 0, data))


def _offered(publishers: Sequence[Any]) -> _Quality:
    """The most that all of a topic's publishers offer. With none, what most would."""
    profiles = [publisher.qos_profile for publisher in publishers]
    return _Quality(
        all(p.reliability == ReliabilityPolicy.RELIABLE for p in profiles),
        bool(profiles) and all(p.durability == DurabilityPolicy.TRANSIENT_LOCAL for p in profiles),
    )


def record(
    out: BagWriter,
    node: Callable[[], RecorderNode],
    duration: float | None,
    ready: Callable[[], None],
) -> dict[str, int]:
    """Record until Ctrl-C, SIGTERM or the end of `duration`, and count each topic's messages."""
    stop = stop_on_signal()
    counts: Counter[str] = Counter()

    def save(messages: list[_Arrival]) -> None:
        for topic, when, data in messages:
            if topic not in counts:
                message_type, latched = recorder.heard[topic]
                out.add(topic, message_type, latched, _definition(message_type))
            counts[topic] += 1
            out.write(topic, when, data)
        out.flush()

    # The disk has a thread of its own, so that a slow one does not delay the times of arrival.
    with running([]) as executor, ThreadPoolExecutor(1) as disk:
        recorder = node()
        executor.add_node(recorder)
        saving = disk.submit(save, [])

        def spin(seconds: float, interruptible: bool = True) -> None:
            nonlocal saving
            end, due = time.monotonic() + seconds, time.monotonic() + _SAVE_PERIOD
            while (now := time.monotonic()) < end and not (interruptible and stop.is_set()):
                executor.spin_once(timeout_sec=min(end - now, _DRAIN))
                if now >= due:
                    saving.result()
                    saving, due = disk.submit(save, recorder.take()), now + _SAVE_PERIOD

        spin(_DISCOVERY)
        ready()
        spin(float("inf") if duration is None else duration)
        spin(_DRAIN, interruptible=False)
        saving.result()
        save(recorder.take(last=True))
    return counts


@cache
def _definition(message_type: str) -> str:
    try:
        return full_text(message_type)
    except InputError:  # a type that is installed without its .msg
        return ""
