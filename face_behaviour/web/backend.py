"""The character behind the pages, whether it runs in the server or in ROS nodes."""

from __future__ import annotations

from abc import ABC, abstractmethod

from face_behaviour.animation.repertoire import Repertoire
from face_behaviour.core.names import require
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.speech.markup import SentenceReader
from face_behaviour.web import events
from face_behaviour.web.commands import Command
from face_behaviour.web.hub import Hub


class Backend(ABC):
    """What the server needs of a running character. It is used only on the server's event loop.

    Attributes:
        rate: Frames a second.
    """

    def __init__(self, graph: MotionGraph, mind_map: MindMap, rate: float) -> None:
        self.graph, self.rate, self.hub = graph, rate, Hub()
        self._context: str | None = None  # until the mind has said
        self.show(mind_map)

    @property
    def text(self) -> str:
        """The running character's YAML."""
        return self._map.text

    def show(self, mind_map: MindMap) -> None:
        """Tell the pages which character is running."""
        self._map, self._repertoire = mind_map, Repertoire(self.graph.labels, mind_map.expressions)
        self.hub.send(events.character(mind_map, self._repertoire))
        if self._context is None:
            self.hub.send(events.context(mind_map.context))

    def show_context(self, name: str) -> None:
        """Tell the pages of the context that the mind holds."""
        self._context = name
        self.hub.send(events.context(name))

    def check(self, command: Command) -> None:
        """Refuse what the character would, so that it is the operator who hears of it."""
        kind, value = command.topic, command.value
        if isinstance(value, Reaction):
            for step in value.steps:
                self._repertoire.resolve(step.expression)
        elif not isinstance(value, str):
            return
        elif kind == "express":
            self._repertoire.resolve(value)
        elif kind == "say":
            self._check_markup(value)
        elif kind in ("state", "context") and value.strip():
            require(kind, value, self._map.states if kind == "state" else self._map.contexts)

    def _check_markup(self, text: str) -> None:
        """Broken markup is said all the same, and a voice in another process would only log it."""
        reader = SentenceReader(**self._repertoire.by_kind)
        reader.write(text)
        reader.close()
        while reader.read():
            pass
        if reader.warnings:
            self.hub.send(events.notice("; ".join(reader.warnings)))

    @abstractmethod
    def obey(self, command: Command) -> None:
        """Carry out a checked command."""

    @abstractmethod
    async def apply(self, text: str) -> None:
        """Make the running character that of some YAML. A wrong one leaves the old."""

    @abstractmethod
    async def run(self) -> None:
        """Keep the character going. It returns only when the server is to stop."""
