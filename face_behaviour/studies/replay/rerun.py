"""A bag's inputs through the core that the nodes run."""

from __future__ import annotations

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from face_behaviour.animation.animator import Animator
from face_behaviour.bags.reader import Entry
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face import arkit
from face_behaviour.mind import pacing
from face_behaviour.mind.appraisal import teaching
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Event, Reaction, Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.mind.rate_limiter import RateLimiter
from face_behaviour.perception.perceiver import TICK, Perceiver
from face_behaviour.perception.percept import Percept, Place
from face_behaviour.runtime import conditions
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.messages import (
    from_reaction,
    from_stimulus,
    from_utterance,
    ordered,
    paired,
    to_seconds,
)
from face_behaviour.speech.agenda import LEAD, sentences
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import open_voice
from face_behaviour.studies.replay.cast import Cast
from face_behaviour.studies.replay.inputs import Input, Inputs
from face_behaviour.studies.replay.points import PendingPoints, Point
from face_behaviour.studies.replay.take import Take
from face_behaviour.studies.replay.transforms import STATIC, Transforms

log = logging.getLogger(__name__)

_LONGEST_TAIL = 3600.0  # seconds after the bag's end in which the last reaction may finish


class Rerun:
    """Stands in for the four nodes and the topics between them, on the bag's time.

    Attributes:
        counts: Of frames, and of each type of `Event`.
        dropped: How many messages were refused, by topic.
    """

    def __init__(
        self, inputs: Inputs, cast: Cast, take: Take, listener: Callable[[Event], None]
    ) -> None:
        self._inputs, self._cast, self._take = inputs, cast, take
        self.counts: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self._listeners = [listener, lambda event: self.counts.update([event.type])]
        self._namespace, self._seeds = cast.recorded.namespace, cast.seeds
        self._recorded_mind = cast.recorded.of("mind")
        self._mind = self._new_mind(cast.mind_map)
        self._gate = RateLimiter[list[Reaction]]()
        self._animator = Animator(cast.graph, cast.mind_map, cast.seeds[1], self._namespace)
        self._perceiver = Perceiver(cast.rule_set(), cast.recogniser, self._refusing)
        self._followed = set(self._perceiver.inputs())
        self._latched: dict[str, Entry] = {}
        self._peers: dict[str, MindMap] = {}
        self._transforms = Transforms(cast.recorded.frame)
        self._points = PendingPoints(self._transforms)
        self._ticks, self._numbers, self._silent = 0, count(1), 0.0
        if self._animator.warning:
            log.warning("%s", self._animator.warning)

    def run(self) -> None:
        """Play it all, and on until the last reaction is over."""
        self._describe(0.0)
        for item in self._inputs:
            self._advance(item.time)
            with self._refusing(item.entry.topic):
                self._receive(item)
        end = self._inputs.duration
        self._advance(end + 1e-9)
        self._deliver(self._points.pop_due(math.inf), end)
        self._react(self._gate.waiting or [], end)
        self._animator.set_speaking(False, end)  # nothing is left to end it
        while self._animator.busy and (now := self._next_frame) < end + _LONGEST_TAIL:
            self._frame(now)
        for topic, number in self.dropped.items():
            if number > 1:
                log.warning("%d messages on %s were dropped in all", number, topic)

    @property
    def _next_frame(self) -> float:
        return self.counts["frame"] / self._cast.fps

    def _advance(self, until: float) -> None:
        """Run the timers up to just before a time."""
        while True:
            tick = self._ticks * TICK if self._inputs.raw else until
            if min(tick, frame := self._next_frame) >= until:
                return
            if tick <= frame:
                self._ticks += 1
                self._perceive(self._perceiver.tick(tick), tick)
                self._follow(tick)
            else:
                self._catch_up(frame)
                self._frame(frame)

    def _frame(self, now: float) -> None:
        self._deliver(self._points.pop_due(now), now)
        self._animator.feel(self._mind.pad(now))
        self._take.frame(self._animator.frame(now), self._mind, self._animator)
        self.counts["frame"] += 1

    def _receive(self, item: Input) -> None:
        entry, now, inputs = item.entry, item.time, self._inputs
        self._transforms.follow_clock(item.clock, now)
        if name := inputs.raw.get(entry.topic):
            if inputs.latched(entry.topic):
                self._latched[name] = entry
            if name in self._followed:
                self._perceive(self._perceiver.feed(name, entry.message, now), now)
        if entry.topic in inputs.tf:
            self._transforms.take(entry.message, static=entry.topic == STATIC)
        elif name := inputs.own.get(entry.topic):
            self._receive_own(name, entry.message, item)
        elif (peer := inputs.peers.get(entry.topic)) and entry.topic.endswith("character"):
            self._peers[peer] = parse_mind_map(entry.message.data, entry.topic)
        elif peer:
            reaction = from_reaction(entry.message, "")
            self._mind.overhear(reaction, peer.strip("/"), self._peers.get(peer), now)

    def _receive_own(self, name: str, message: Any, item: Input) -> None:
        now = item.time
        if name == "stimulus":
            stimulus = from_stimulus(message, f"stimulus-{next(self._numbers)}")
            age = pacing.age(to_seconds(message.header.stamp), item.clock)
            self._feel(stimulus, now, message.origin, min(age, now))
        elif name == "reaction":
            reaction = replace(from_reaction(message, f"animator-{next(self._numbers)}"), time=now)
            self._take.note(name, reaction, now, message.origin)
            self._animator.play(reaction, now)
        elif name == "mirror":
            weights = paired(message.names, message.weights, "names and weights")
            self._mirror(ordered(weights, arkit.NAMES), now)
        elif name == conditions.TOPIC:
            self._keep_up(Conditions.parse(message.data), now)
        elif name in ("look_at", "attended_at"):
            point = message.point
            self._look(name, (point.x, point.y, point.z), message.header.frame_id, now)
        elif name == "utterance":
            utterance, delay = from_utterance(message, item.clock)
            self._utter(utterance, now, now + delay)
        elif name == "say":
            for spoken in sentences(message.data, open_voice(), f"say-{next(self._numbers)}"):
                start = max(now + LEAD, self._silent)
                self._silent = start + spoken.duration
                if spoken.utterance.symbols or spoken.utterance.cues:
                    self._utter(spoken.utterance, now, start)
        else:
            self._obey(name, message.data, now)

    def _look(self, topic: str, point: Sequence[float], frame: str, now: float) -> None:
        self._points.add(topic, point, frame, now)
        self._deliver(self._points.pop_due(now), now)

    def _deliver(self, points: list[Point], now: float) -> None:
        for topic, position, frame, _ in points:
            look = self._animator.look_at if topic == "look_at" else self._animator.attend
            with self._refusing(self._cast.recorded.remapped(topic)):
                located = self._transforms.located(position, frame)
                look(located, now)
                self._take.note(topic, located, now)

    def _mirror(self, weights: Floats, now: float) -> None:
        self._animator.mirror(weights, now)
        self._take.note("mirror", weights, now)

    def _utter(self, utterance: Utterance, now: float, start: float) -> None:
        self._animator.say(utterance, now, start - now)
        self._take.note("utterance", (utterance, start), now)

    def _follow(self, now: float) -> None:
        """A new subscription is given the last message of a latched topic."""
        wanted = self._perceiver.inputs()
        fresh = [name for name in wanted if name not in self._followed and name in self._latched]
        self._followed = set(wanted)
        for name in fresh:
            with self._refusing(name):
                self._perceive(self._perceiver.feed(name, self._latched[name].message, now), now)

    def _perceive(self, percepts: list[Percept], now: float) -> None:
        for topic, value in percepts:
            with self._refusing(topic):
                if isinstance(value, Stimulus):
                    self._feel(value, now, self._cast.recorded.full("perception"))
                elif isinstance(value, Place):
                    self._look(topic, value.point, value.frame, now)
                elif isinstance(value, np.ndarray):
                    self._mirror(value, now)
                else:
                    self._obey(topic, value, now)

    def _feel(self, stimulus: Stimulus, now: float, origin: str, age: float = 0.0) -> None:
        self._catch_up(now)
        self._take.note("stimulus", stimulus, now - age, origin)
        teacher = self._peers.get(f"/{stimulus.source}") or self._peers.get(
            origin.rpartition("/")[0]
        )
        if teacher and not stimulus.weights and not self._mind.knows(stimulus.label):
            stimulus = replace(stimulus, weights=teaching(teacher, stimulus.label))
        self._answer(self._mind.perceive(stimulus, now - age), now)

    def _obey(self, topic: str, value: Any, now: float) -> None:
        self._catch_up(now)
        self._take.note(topic, value, now)
        if topic == "express":
            self._answer([self._mind.express(value, now)], now)
        elif topic == "context":
            self._mind.set_context(value)
        elif topic == "speaking":
            self._animator.set_speaking(value, now)
        elif topic == "speech_level":
            self._animator.set_speech_level(value, now)
        elif topic == "state":
            self._mind.hold_state(value)
            self._animator.hold_state(value, now)

    def _answer(self, reactions: list[Reaction], now: float) -> None:
        if reactions and self._gate.admit(reactions, now):
            self._react(reactions, now)

    def _catch_up(self, now: float) -> None:
        self._react([*(self._gate.release(now) or ()), *self._mind.tick(now)], now)

    def _react(self, reactions: list[Reaction], now: float) -> None:
        for reaction in reactions:
            self._take.note("reaction", reaction, now)
            with self._refusing("reaction"):
                self._animator.play(reaction, reaction.time)

    def _keep_up(self, new: Conditions, now: float) -> None:
        """Start afresh where the recorded mind did: restarted, reset, or given a character."""
        old, choices = self._recorded_mind, self._cast.choices
        if new.role != "mind" or new == old:
            return
        text = None if choices.character else new.files.get("character", File()).text
        mind_map = parse_mind_map(text, "the bag's character") if text else self._mind.map
        self._recorded_mind = new
        self._catch_up(now)
        if new.run != old.run:
            if choices.seed is None and new.seed is not None:
                self._seeds = new.seed, self._seeds[1]
            self._mind = self._new_mind(mind_map)
            self._mind.hold_state(
                self._animator.state if self._animator.state in mind_map.states else ""
            )
        elif new.loads != old.loads:
            self._mind.adopt(mind_map)
        elif new.resets != old.resets:
            self._mind.reset()
        self._animator.adopt(self._mind.map)
        self._describe(now)

    def _describe(self, now: float) -> None:
        files, mind = dict(self._cast.files), self._recorded_mind
        if files["character"].text != self._mind.map.text:
            files["character"] = File.of(self._mind.map.text)
        counts = {"run": mind.run, "loads": mind.loads, "resets": mind.resets}
        self._take.describe(self._seeds, self._cast.fps, files, now, counts)

    def _new_mind(self, mind_map: MindMap) -> Mind:
        mind = Mind(mind_map, self._seeds[0], self._namespace)
        mind.listeners += self._listeners
        return mind

    @contextmanager
    def _refusing(self, topic: str) -> Iterator[None]:
        try:
            yield
        except (FaceBehaviourError, AttributeError) as error:  # an old definition may lack a field
            self.dropped[topic] += 1
            if self.dropped[topic] == 1:
                log.warning("dropped a message on %s: %s", topic, error)
