"""A mind and an animator together: the Python API."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from itertools import count

import numpy as np

from face_behaviour.animation.animator import Animator
from face_behaviour.core.names import require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.database import Database
from face_behaviour.mind.events import Event, Mood, Reaction, Stimulus, check_range
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.speech.agenda import AHEAD, LEAD, sentences
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import Spoken, Voice, open_voice

log = logging.getLogger(__name__)


class Character:
    """A face with a mind, without ROS. It runs the same code as the nodes.

    Every method takes `now` in seconds, on any clock. The same seed and the same calls give the
    same frames. One with a `memory` file is to be closed, or used in a `with` block.

    >>> ada = Character.load(seed=7)
    >>> ada.perceive("gift", now=0.0, source="sam").cause
    'gift'
    >>> ada.frame(now=1.0).blendshapes["mouthSmileLeft"] > 0.3
    True

    Attributes:
        seed: The one in use, also when none was given.
        onlookers: Other characters, to whom this one's reactions are stimuli.
        watchers: Are told the topic, the value and the time of each input and reaction.
    """

    def __init__(
        self,
        mind_map: MindMap,
        graph: MotionGraph,
        seed: int | None = None,
        namespace: str = DEFAULT_NAMESPACE,
        memory: PathLike | None = None,
    ) -> None:
        self.seed, self.namespace = settle_seed(seed), namespace
        self.animator = Animator(graph, mind_map, self.seed, namespace)
        self._database = Database(memory) if memory else None
        self.mind = Mind(
            mind_map, self.seed, namespace, self._database.memory if self._database else None
        )
        self.onlookers: list[Character] = []
        self.watchers: list[Callable[[str, object, float], None]] = []
        self._numbers = count(1)
        self._unsaid: deque[tuple[float, Utterance]] = deque()
        self._silent = -math.inf  # from when on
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
        memory: PathLike | None = None,
    ) -> Character:
        """Read a character file. Without `path` or `graph`, the built-in ones are used.

        Characters with one seed and different namespaces move differently.
        """
        loaded = graph if isinstance(graph, MotionGraph) else MotionGraph.load(graph)
        return cls(load_mind_map(path), loaded, seed, namespace, memory)

    def __enter__(self) -> Character:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def listeners(self) -> list[Callable[[Event], None]]:
        """Functions that are called with every `Event`."""
        return self.mind.listeners

    def perceive(
        self,
        label: str,
        now: float,
        source: str = "",
        intensity: float = 1.0,
        weights: Mapping[str, float] | None = None,
        anonymous: bool = False,
    ) -> Reaction | None:
        """Let a stimulus happen, and return the reaction, if any.

        `weights` teach a new label. An `anonymous` source is never stored.
        """
        number = f"stimulus-{next(self._numbers)}"
        stimulus = Stimulus(label, source, intensity, weights or {}, number, anonymous=anonymous)
        return self.feel(stimulus, now)

    def feel(self, stimulus: Stimulus, now: float) -> Reaction | None:
        """`perceive`, for a whole `Stimulus`."""
        self.advance(now)
        self._tell("stimulus", stimulus, now)
        reactions = self.mind.perceive(stimulus, now)
        self._play(reactions)
        return reactions[0] if reactions else None

    def express(self, expression: str, now: float) -> Reaction:
        """Show an expression, whatever the mood, and without moving it."""
        self.animator.repertoire.resolve(expression)
        self.advance(now)
        self._tell("express", expression, now)
        reaction = self.mind.express(expression, now)
        self._play([reaction])
        return reaction

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state such as `asleep` until an empty name releases it."""
        self.advance(now)
        self.mind.hold_state(name)
        self.animator.hold_state(name, now)
        self._tell("state", name, now)

    def set_context(self, name: str, now: float) -> None:
        """Enter a background context, or leave it with an empty name."""
        self.advance(now)
        self.mind.set_context(name)
        self._tell("context", name, now)

    def say(
        self, text: str, now: float, voice: Voice | None = None, speed: float = 1.0
    ) -> list[tuple[float, Spoken]]:
        """Say a text, with or without markup, after any that it is still saying.

        Returns each sentence's start, and what was made of it. Without a voice there is no sound.
        """
        name = f"say-{next(self._numbers)}"
        spoken = list(sentences(text, voice or open_voice(), name, speed))
        for one in spoken:
            self.animator.check(one.utterance)
        timed, start = [], max(now + LEAD, self._silent)
        for one in spoken:
            if one.utterance.symbols or one.utterance.cues:
                self._unsaid.append((start, one.utterance))
            timed.append((start, one))
            self._silent = start = start + one.duration
        self.advance(now)
        return timed

    def utter(self, utterance: Utterance, now: float, start: float | None = None) -> None:
        """Move the mouth by timed sounds, from `start` or else from now."""
        start = now if start is None else start
        self.animator.say(utterance, now, start - now)
        self._tell("utterance", (utterance, start), now)

    def hush(self, now: float) -> None:
        """Stop speaking, and drop what is waiting."""
        self._unsaid.clear()
        self._silent = -math.inf
        self.utter(Utterance(), now)

    def look_at(self, point: Sequence[float] | None, now: float) -> None:
        """Look at a point, in metres from the base of the neck, until another or None."""
        self.advance(now)
        self.animator.look_at(point, now)
        self._tell("look_at", (0.0, 0.0, 0.0) if point is None else point, now)

    def mirror(self, blendshapes: Mapping[str, float], now: float) -> None:
        """Show it a face to follow, if its file asks for `mirror`."""
        weights = np.zeros(arkit.COUNT)
        for name, weight in blendshapes.items():
            check_range(name, weight)
            weights[arkit.INDEX[require("blendshape", name, arkit.NAMES)]] = weight
        self.advance(now)
        self.animator.mirror(weights, now)

    def mood(self, now: float) -> Mood:
        """The mood."""
        return self.mind.mood(now)

    def frame(self, now: float) -> Frame:
        """The face."""
        self.advance(now)
        self.animator.feel(self.mind.pad(now))
        return self.animator.frame(now)

    def advance(self, now: float) -> None:
        """Do what has fallen due. The other methods do this first."""
        if due := self.mind.tick(now):
            self._play(due)
        while self._unsaid and self._unsaid[0][0] - now < AHEAD:
            start, utterance = self._unsaid.popleft()
            self.utter(utterance, now, start)

    def forget(self, source: str) -> bool:
        """Erase a person, from the file too, and say whether they were remembered."""
        known = self.mind.forget(source)
        if self._database:
            self._database.scrub().result()
        return known

    def reset(self) -> None:
        """Return mood, habits and choices to the start, and unlearn labels. People stay."""
        self.mind.reset()

    def close(self) -> None:
        """Write the last of the memory, and let go of its file."""
        if self._database:
            self._database.close()

    def _tell(self, topic: str, value: object, now: float) -> None:
        for watcher in self.watchers:
            watcher(topic, value, now)

    def _play(self, reactions: list[Reaction]) -> None:
        for reaction in reactions:
            self._tell("reaction", reaction, reaction.time)
            self.animator.play(reaction, reaction.time)
            for other in self.onlookers:
                other.mind.overhear(
                    reaction, self.namespace.strip("/"), self.mind.map, reaction.time
                )
