"""A mind and an animator together: the Python API."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Literal

from face_behaviour.animation.animator import Animator
from face_behaviour.chance import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.face.frame import Frame
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.mind.mind import Mind, Mood
from face_behaviour.mind.mind_map import MindMap

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Event:
    """Something that a character perceived or did, and its mood afterwards."""

    time: float
    type: Literal["stimulus", "reaction", "insight"]
    name: str
    source: str
    mood: Mood
    explanation: str = ""


class Character:
    """A face with a mind, without ROS. It runs the same code as the nodes.

    Every method takes `now` in seconds, on any clock. The same seed and the same calls give the
    same frames.

    >>> ada = Character.load(seed=7)
    >>> ada.perceive("gift", now=0.0, source="sam").cause
    'gift'
    >>> ada.frame(now=1.0).blendshapes["mouthSmileLeft"] > 0.3
    True

    Attributes:
        seed: The one in use, also when none was given.
        listeners: Functions that are called with every `Event`.
    """

    def __init__(
        self,
        mind_map: MindMap,
        graph: MotionGraph,
        seed: int | None = None,
        namespace: str = DEFAULT_NAMESPACE,
    ) -> None:
        self.seed = settle_seed(seed)
        self.mind = Mind(mind_map, self.seed, namespace)
        self.animator = Animator(graph, mind_map, self.seed, namespace)
        self.listeners: list[Callable[[Event], None]] = []
        self._numbers = count(1)
        if self.animator.warning:
            log.warning("%s", self.animator.warning)

    @classmethod
    def load(
        cls,
        path: PathLike | None = None,
        *,
        graph: MotionGraph | PathLike | None = None,
        seed: int | None = None,
        namespace: str = DEFAULT_NAMESPACE,
    ) -> Character:
        """Read a character file. Without `path` or `graph`, the built-in ones are used.

        Characters with one seed and different namespaces move differently.
        """
        loaded = graph if isinstance(graph, MotionGraph) else MotionGraph.load(graph)
        return cls(load_mind_map(path), loaded, seed, namespace)

    def perceive(
        self,
        label: str,
        now: float,
        source: str = "",
        intensity: float = 1.0,
        weights: Mapping[str, float] | None = None,
    ) -> Reaction | None:
        """Let a stimulus happen, and return the reaction to it, if any."""
        stimulus = Stimulus(
            label, source, intensity, weights or {}, f"stimulus-{next(self._numbers)}"
        )
        self._catch_up(now)
        reactions = self.mind.perceive(stimulus, now)
        self._tell(now, "stimulus", label, source)
        for reaction in reactions:
            self._play(reaction)
        return reactions[0] if reactions else None

    def express(self, expression: str, now: float) -> Reaction:
        """Show an expression, whatever the mood, and without moving it."""
        self.animator.repertoire.resolve(expression)
        self._catch_up(now)
        reaction = self.mind.express(expression, now)
        self._play(reaction)
        return reaction

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state such as `asleep` until an empty name releases it."""
        self._catch_up(now)
        self.mind.hold_state(name)
        self.animator.hold_state(name, now)

    def mood(self, now: float) -> Mood:
        """The mood."""
        return self.mind.mood(now)

    def frame(self, now: float) -> Frame:
        """The face."""
        self._catch_up(now)
        return self.animator.frame(now)

    def _catch_up(self, now: float) -> None:
        for insight in self.mind.tick(now):
            self._play(insight)

    def _play(self, reaction: Reaction) -> None:
        self.animator.play(reaction, reaction.time)
        kind: Literal["reaction", "insight"] = "insight" if reaction.insight else "reaction"
        self._tell(reaction.time, kind, reaction.name, reaction.source, reaction.explanation)

    def _tell(
        self,
        now: float,
        kind: Literal["stimulus", "reaction", "insight"],
        name: str,
        source: str,
        why: str = "",
    ) -> None:
        for listener in self.listeners:
            listener(Event(now, kind, name, source, self.mind.mood(now), why))
