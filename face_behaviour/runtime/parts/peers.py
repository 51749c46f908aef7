"""Other characters: their reactions to overhear, and their mind maps to learn from."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import find
from face_behaviour.core.ros_names import is_topic_name
from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.mind.appraisal import teaching
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.runtime.stamps import event_time
from face_behaviour.runtime.topics import TOPICS

if TYPE_CHECKING:
    from face_behaviour.runtime.parts.mind import MindPart

_MOST_FOLLOWED = 256  # characters
_MOST_WAITING = 1000  # stimuli
_PATIENCE = 2.0  # seconds that a stimulus waits for its sender's mind map


class Peers:
    """Each character is a namespace, and publishes its mind map on its latched `character`.

    Attributes:
        maps: By namespace; None until it has come.
        is_published: Says whether a topic exists, so that a new sender can be followed.
    """

    def __init__(self, part: MindPart, namespace: str) -> None:
        self._part, self._own = part, namespace
        self.maps: dict[str, MindMap | None] = {}
        self.is_published: Callable[[str], object] = lambda _topic: False
        self._waiting: deque[tuple[float, str, Stimulus]] = deque()

    @property
    def due(self) -> float:
        """When the first stimulus that waits is to be released."""
        if not self._waiting:
            return math.inf
        since, sender, _ = self._waiting[0]
        return since if self.maps[sender] else since + _PATIENCE

    def watch(self, namespace: str, mind_map: MindMap | None = None) -> None:
        """Overhear a character's reactions from now on."""
        self._follow(namespace, "character", "reaction")
        self.maps[namespace] = mind_map or self.maps[namespace]

    def receive(self, topic: str, value: Any, now: float) -> None:
        """Take a value of a peer's `character` or `reaction`."""
        namespace, _, name = topic.rpartition("/")
        if name == "character":
            self.maps[namespace] = parse_mind_map(value, topic)
        else:
            time = event_time(value.time, now)
            self._part.mind.overhear(value, namespace.strip("/"), self.maps[namespace], time)

    def teach(self, stimulus: Stimulus, now: float) -> Stimulus | None:
        """A stimulus that the mind does not know, with the weights of the character that sent it.

        None means that it waits for that character's mind map, and will come from `release`.
        """
        if stimulus.weights or self._part.mind.knows(stimulus.label):
            return stimulus
        if (sender := self._sender(stimulus)) is None or self.maps[sender]:
            return self._taught(stimulus, sender)
        if len(self._waiting) == _MOST_WAITING:
            raise InputError(f"{_MOST_WAITING} stimuli are waiting for their senders' mind maps")
        self._waiting.append((now, sender, stimulus))
        return None

    def release(self, now: float) -> list[Stimulus]:
        """The waiting stimuli whose mind map has come, or is not going to."""
        released = []
        while self._waiting and not self._waiting[0][0] <= now < self.due - RESOLUTION:
            _, sender, stimulus = self._waiting.popleft()
            released.append(self._taught(stimulus, sender))
        return released

    def _taught(self, stimulus: Stimulus, sender: str | None) -> Stimulus:
        teacher = self.maps.get(sender or "")
        return replace(stimulus, weights=teaching(teacher, stimulus.label)) if teacher else stimulus

    def _sender(self, stimulus: Stimulus) -> str | None:
        """The namespace that the source names, at the root or beside this; else the origin's."""
        at_root = f"/{stimulus.source.lstrip('/')}"
        beside = f"{self._own.rpartition('/')[0]}/{stimulus.source}"
        for namespace in (at_root, beside, stimulus.origin.rpartition("/")[0]):
            if known := find(namespace, self.maps):
                return known
            other = namespace != self._own and namespace[:1] == "/" and is_topic_name(namespace)
            room = len(self.maps) < _MOST_FOLLOWED
            if other and room and self.is_published(f"{namespace}/character"):
                self._follow(namespace, "character")
                return namespace
        return None

    def _follow(self, namespace: str, *names: str) -> None:
        self.maps.setdefault(namespace, None)
        topics = {f"{namespace}/{name}": TOPICS[name] for name in names}
        self._part.subscriptions = self._part.subscriptions | topics
