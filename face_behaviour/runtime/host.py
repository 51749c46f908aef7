"""Parts, and the host that moves values between them and tells them the time."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.runtime.stamps import STALE
from face_behaviour.runtime.topics import Qos, Topic, published_by, subscribed_by

log = logging.getLogger(__name__)

Watcher = Callable[[str, Any, float], None]  # is told a topic, its value and the time


class Part:
    """One job of a character, such as its mind. It reads no clock, and knows nothing of ROS.

    A part has a handler `on_<topic>(value, now)` for each topic that the table gives its role, and
    answers with `self.host.publish`. A handler refuses a value by raising `InputError`.

    Attributes:
        host: The one that it was added to.
        subscriptions: The topics that it takes. To take more, assign a new mapping.
        publications: The topics that it gives.
        due: The time at which it next needs a `tick`.
    """

    role: ClassVar[str]
    host: Host

    def __init__(self) -> None:
        self.subscriptions: dict[str, Topic] = subscribed_by(self.role)
        self.publications: dict[str, Topic] = published_by(self.role)
        self.due = math.inf

    def start(self) -> None:
        """Publish what others must know from the start. It is called once there is a host."""

    def receive(self, topic: str, value: Any, now: float) -> Any:
        """Take a value of one of the `subscriptions`, and return the handler's answer, if any."""
        return getattr(self, f"on_{topic}")(value, now)

    def tick(self, now: float) -> None:
        """Do what was `due`, and set the next such time. No tick is ever skipped."""

    def sample(self, now: float) -> object:
        """Publish a periodic output, such as a frame. A host that is late skips samples."""

    def rewind(self, seconds: float, now: float) -> None:
        """Move every deadline, as the clock has just jumped back by that much."""
        self.due -= seconds


class Host:
    """Runs parts in one thread. A value reaches every part that subscribes before a call returns.

    Attributes:
        time: The clock's last reading, in seconds.
        wanted: The topics that a part or a watcher takes, so that no other need be made.
        warn: Is told a topic, and a warning about it.
        refuse: Is told a topic, and why a value of it was dropped.
    """

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.time = -math.inf
        self.wanted: set[str] = set()
        self.warn: Callable[[str, str], None] = lambda _topic, text: log.warning("%s", text)
        self.refuse: Callable[[str, Exception], None] = lambda topic, error: self.warn(
            topic, f"dropped a message on {topic}: {error}"
        )
        self._watchers: dict[str, list[Watcher]] = {}
        self._queue: deque[tuple[str, Any]] = deque()
        self._newest: dict[str, Any] = {}

    def add(self, part: Part, now: float = 0.0) -> None:
        """Start a part, and give it the newest value of each latched topic that it takes."""
        part.host = self
        self.parts.append(part)
        self.wanted.update(part.subscriptions)
        for topic, row in part.subscriptions.items():
            if row.qos is Qos.LATCHED and topic in self._newest:
                part.receive(topic, self._newest[topic], now)
        part.start()
        self.flush(now)

    def watch(self, topics: Iterable[str], watcher: Watcher) -> None:
        """Have a function told of each value of some topics, once the parts have accepted it."""
        for topic in topics:
            self._watchers.setdefault(topic, []).append(watcher)
            self.wanted.add(topic)

    def publish(self, topic: str, value: Any) -> None:
        """Queue a part's value until the part has returned."""
        self._queue.append((topic, value))

    def send(self, topic: str, value: Any, now: float) -> None:
        """Bring in a value from outside. If a part refuses it, the error is the caller's."""
        with self.at(now):
            self.deliver(topic, value, now)

    def sample(self, part: Part, now: float) -> None:
        """Have a part publish its periodic output."""
        self.advance(now)
        part.sample(now)
        self.flush(now)

    @contextmanager
    def at(self, now: float, sampling: bool = False) -> Iterator[None]:
        """A block in which a part's methods may be called, as happening at a time.

        An event that is a little before `time` is merely late, and moves no deadline.
        """
        self.advance(self.time if not sampling and 0 < self.time - now < STALE else now)
        try:
            yield
        finally:
            self.flush(now)

    @property
    def due(self) -> float:
        """The time of the next tick."""
        return min(part.due for part in self.parts)

    def advance(self, now: float) -> None:
        """Run the ticks that are due by now, in order, and each at its own time."""
        if not math.isfinite(now):
            raise InputError(f"time must be a finite number of seconds, not {now}")
        if now < self.time:
            for part in self.parts:
                part.rewind(self.time - now, now)
            self.flush(now)
        while True:
            first, due = None, now + RESOLUTION / 2
            for part in self.parts:
                if part.due < due:
                    first, due = part, part.due
            if first is None:
                break
            self.time = min(max(due, self.time), now)
            first.tick(self.time)
            if first.due == due:  # at a huge time, rounding can keep it just short of its deadline
                first.due = math.nextafter(max(due, self.time), math.inf)
            self.flush(self.time)
        self.time = now

    def flush(self, now: float) -> None:
        """Pass on what the parts have published, and whatever they answer to that."""
        while self._queue:
            topic, value = self._queue.popleft()
            try:
                self.transmit(topic, value, now)
                self.deliver(topic, value, now)
            except FaceBehaviourError as error:
                self.refuse(topic, error)

    def transmit(self, topic: str, value: Any, now: float) -> None:
        """Send a part's value beyond this host. Only a host on a network has more to do."""

    def deliver(self, topic: str, value: Any, now: float) -> Any:
        """Give a value to the subscribers and the watchers, without moving the clock.

        Returns a subscriber's answer, such as the mind's reactions to a stimulus, or None.
        """
        self._newest[topic], answer = value, None
        for part in self.parts:
            if topic in part.subscriptions:
                answer = part.receive(topic, value, now) or answer
        for watcher in self._watchers.get(topic, ()):
            watcher(topic, value, now)
        return answer
