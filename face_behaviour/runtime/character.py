"""A whole character in one process: the Python API."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from face_behaviour.animation.animator import Animator
from face_behaviour.animation.directing.prompt import tag_prompt
from face_behaviour.animation.layers import Layer
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.database import Database
from face_behaviour.mind.dialogue.mood_text import MoodText
from face_behaviour.mind.events import Event, Mood, Reaction, Stimulus, check_range
from face_behaviour.mind.goals import ExpressGoal, Priority
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.perception.words import TextAppraiser
from face_behaviour.runtime.character_host import CharacterHost
from face_behaviour.runtime.host import Watcher
from face_behaviour.runtime.messages import Sample, TimedSound, TimedUtterance
from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.goals import GoalHandle
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.runtime.parts.perception import PerceptionPart
from face_behaviour.runtime.plugins import GuardedLayer
from face_behaviour.runtime.topics import ECHOED
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import Spoken, Voice

_WATCHED = (*ECHOED, "express", "state", "context", "utterance", "look_at")


class Character:
    """A face with a mind, without ROS. It runs the same parts as the nodes.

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
        listeners: Are told of every `Event`.
        host: Runs the parts. Any topic can be sent to it, or watched on it.
    """

    def __init__(
        self,
        mind_map: MindMap,
        graph: MotionGraph,
        seed: int | None = None,
        namespace: str = DEFAULT_NAMESPACE,
        memory: PathLike | None = None,
        layers: Sequence[Layer] = (),
        appraiser: TextAppraiser | None = None,
    ) -> None:
        self.seed, self.namespace, self._appraiser = settle_seed(seed), namespace, appraiser
        self.onlookers: list[Character] = []
        self.watchers: list[Watcher] = []
        self._goal_numbers = count(1)
        guarded = [GuardedLayer(one, lambda text: self.host.warn("layer", text)) for one in layers]
        self.animator = Animator(graph, mind_map, self.seed, namespace, guarded)
        self._database = Database(memory) if memory else None
        remembered = self._database.memory if self._database else None
        self.mind = Mind(mind_map, self.seed, namespace, remembered)
        self._mood_text = MoodText(self.mind)
        self.listeners: list[Callable[[Event], None]] = self.mind.listeners
        self.host = CharacterHost(MindPart(self.mind), AnimatorPart(self.animator))
        self.host.watch(_WATCHED, self._tell_watchers)
        self.host.watch(["reaction"], self._tell_onlookers)

    @classmethod
    def load(
        cls,
        path: PathLike | None = None,
        *,
        graph: MotionGraph | PathLike | None = None,
        seed: int | None = None,
        namespace: str = DEFAULT_NAMESPACE,
        memory: PathLike | None = None,
        layers: Sequence[Layer] = (),
        appraiser: TextAppraiser | None = None,
    ) -> Character:
        """Read a character file. Without `path` or `graph`, the built-in ones are used.

        Args:
            path: A character file, or the name of a shipped one.
            graph: A motion graph, or its file.
            seed: Characters with one seed and different namespaces move differently.
            namespace: Its name among other characters.
            memory: An SQLite file in which it remembers people.
            layers: Objects with `apply(time, face)`, which change each frame in this order.
            appraiser: A function from a text to `{emotion: weight}`, for `hear`.
        """
        loaded = graph if isinstance(graph, MotionGraph) else MotionGraph.load(graph)
        return cls(load_mind_map(path), loaded, seed, namespace, memory, layers, appraiser)

    def __enter__(self) -> Character:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def perceive(
        self,
        label: str,
        now: float,
        source: str = "",
        intensity: float = 1.0,
        weights: Mapping[str, float] | None = None,
        anonymous: bool = False,
    ) -> Reaction | None:
        """Let a stimulus happen, and return the reaction that the mind chooses, if any.

        `weights` teach a new label. An `anonymous` source is never stored. In a flood, a newer
        reaction may take this one's place before it is shown.
        """
        stimulus = Stimulus(label, source, intensity, weights or {}, anonymous=anonymous)
        return next(iter(self._ask("stimulus", stimulus, now)), None)

    def hear(self, text: str, now: float, source: str = "") -> Reaction | None:
        """Let it hear a sentence, and return its first reaction, if any."""
        answers: list[Reaction] = []
        for stimulus in self._perception.hear(text, source, now):
            try:
                answers += self._ask("stimulus", stimulus, now)
            except InputError as error:  # as on the node, a label that it lacks is only warned of
                self.host.refuse("stimulus", error)
        return next(iter(answers), None)

    def express(self, expression: str, now: float) -> Reaction:
        """Show an expression, whatever the mood, and without moving it."""
        self.animator.repertoire.resolve(expression)
        return self._ask("express", expression, now)[0]

    def direct(
        self,
        expression: str,
        now: float,
        *,
        state: str = "",
        intensity: float = 1.0,
        duration: float = 0.0,
        priority: int = Priority.OPERATOR,
    ) -> GoalHandle:
        """Send a goal, as the action `express` does. Its handle tells how it gets on and ends.

        `duration` is in seconds, or `math.inf` until `cancel`. At 0, an expression has its natural
        length, and a state is held until `cancel`.
        """
        name = f"goal-{next(self._goal_numbers)}"
        goal = ExpressGoal(name, expression, state, intensity, duration, priority)
        if goal.expression:
            self.animator.repertoire.resolve(goal.expression)
        if goal.state:
            require("state", goal.state, self.mind.map.states)
        self._advance_together(now)
        with self.host.at(now):
            self.host.mind.goals.submit(handle := GoalHandle(goal))
        return handle

    def cancel(self, handle: GoalHandle, now: float) -> None:
        """End a goal at once, unless it is over."""
        self.send("express_goal", ExpressGoal(handle.goal.id, cancel=True), now)

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state such as `asleep` until an empty name releases it."""
        self.send("state", name, now)

    def set_context(self, name: str, now: float) -> None:
        """Enter a background context, or leave it with an empty name."""
        self.send("context", name, now)

    def say(
        self, text: str, now: float, voice: Voice | None = None, speed: float = 1.0
    ) -> list[tuple[float, Spoken]]:
        """Say a text, with or without markup, after any that it is still saying.

        Returns each sentence's start, and what was made of it. Without a voice there is no sound.
        The list is empty if the text waits for a streamed reply to end, or for another TTS.
        """
        self._advance_together(now)
        with self.host.at(now):
            return self.host.voice.say_now(text, voice, speed)

    def say_stream(self, piece: str, now: float) -> None:
        """Give it the next piece of a reply, such as a token. An empty piece ends the reply."""
        self.send("say_stream", piece, now)

    def speech_audio(self, samples: ArrayLike | bytes, rate: int, now: float) -> None:
        """Give it the next piece of another TTS's sound, to follow from 0.2 s after it comes.

        The samples are 16-bit integers or their bytes, or floats from -1 to 1. An empty piece says
        that a sentence has ended.
        """
        sound = Sound.from_samples(samples, rate)
        self.send("speech_audio", TimedSound("", 0.0, sound if sound.duration else None), now)

    def use_tts(self, speak: Callable[[str, float], None]) -> None:
        """Speak through another TTS, whose sound then comes back through `speech_audio`.

        `speak` is told the plain words of each sentence, and the time.
        """
        self.host.voice.has_tts = lambda: True
        self.host.watch(["sentences"], lambda _topic, words, now: speak(words, now))

    def utter(self, utterance: Utterance, now: float, start: float | None = None) -> None:
        """Move the mouth by timed sounds, from `start` or else from now."""
        self.send("utterance", TimedUtterance(utterance, now if start is None else start), now)

    def hush(self, now: float) -> None:
        """Stop speaking, and drop what is waiting."""
        self.send("hush", None, now)

    def look_at(self, point: Sequence[float] | None, now: float) -> None:
        """Look at a point, in metres from the base of the neck, until another or None."""
        self.send("look_at", (0.0, 0.0, 0.0) if point is None else point, now)

    def mirror(self, blendshapes: Mapping[str, float], now: float) -> None:
        """Show it a face to follow, if its file asks for `mirror`."""
        weights = np.zeros(arkit.COUNT)
        for name, weight in blendshapes.items():
            check_range(name, weight)
            weights[arkit.INDEX[require("blendshape", name, arkit.NAMES)]] = weight
        self.send("mirror", Sample(now, weights, arkit.NAMES), now)

    def send(self, topic: str, value: Any, now: float) -> None:
        """Give it a value of one of its input topics, such as a whole `Stimulus`."""
        self._advance_together(now)
        self.host.send(topic, value, now)

    def mood(self, now: float) -> Mood:
        """The mood: each emotion's weight, and the same on three axes. Asking changes nothing."""
        return self.mind.mood(now)

    def mood_text(self, now: float) -> str:
        """How it feels, why, and about whom, in a sentence or two for a language model's prompt."""
        return self._mood_text.at(now)

    def tag_prompt(self) -> str:
        """The lines of a prompt that list its expressions and gestures as tags."""
        return tag_prompt(self.mind.map, self.animator.graph.labels)

    def frame(self, now: float) -> Frame:
        """The face at a time, after all that has fallen due by then."""
        self._advance_together(now)
        return self.host.frame(now)

    def forget(self, source: str) -> bool:
        """Erase a person, from the file too, and say whether they were remembered."""
        known = self.host.mind.forget(source)
        self.host.flush(self.host.time)
        if self._database:
            self._database.scrub().result()
        return known

    def reset(self) -> None:
        """Return mood, habits and choices to the start, and unlearn labels. People stay."""
        self.host.mind.reset()
        self.host.flush(self.host.time)

    def close(self) -> None:
        """Write the last of the memory, and let go of its file."""
        if self._database:
            self._database.close()

    @cached_property
    def _perception(self) -> PerceptionPart:
        """It is made when first needed, since most characters never `hear`."""
        part = PerceptionPart(load_rules(), Recogniser.load(), appraiser=self._appraiser)
        self.host.add(part)
        return part

    def _ask(self, topic: str, value: Any, now: float) -> list[Reaction]:
        """Send a value to the mind, and return the reactions that it chose, shown or not."""
        self._advance_together(now)
        with self.host.at(now):
            return self.host.deliver(topic, value, now) or []

    def _advance_together(self, now: float) -> None:
        """Run the ticks of characters who see each other in the order of their times."""
        if not self.onlookers:
            return
        hosts = [one.host for one in (self, *self.onlookers)]
        while (first := min(hosts, key=lambda host: host.due)).due <= now < math.inf:
            first.advance(max(first.due, first.time))

    def _tell_watchers(self, topic: str, value: Any, now: float) -> None:
        for watcher in self.watchers:
            watcher(ECHOED.get(topic, topic), value[:2] if topic == "utterance" else value, now)

    def _tell_onlookers(self, _topic: str, reaction: Reaction, now: float) -> None:
        for other in self.onlookers:
            other.host.mind.peers.watch(self.namespace, self.mind.map)
            other.host.deliver(f"{self.namespace}/reaction", reaction, now)
