"""A bag's inputs through the parts that the nodes run."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable

from face_behaviour.animation.animator import Animator
from face_behaviour.bags.reader import Entry
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Event
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.perception.perceiver import TICK
from face_behaviour.runtime import conditions
from face_behaviour.runtime.audio_common import USUAL_RATE, AudioCommon
from face_behaviour.runtime.character_host import CharacterHost
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.messages import read_message
from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.runtime.parts.perception import PerceptionPart
from face_behaviour.runtime.parts.points import PendingPoints
from face_behaviour.runtime.plugins import GuardedLayer, load_plugins
from face_behaviour.runtime.topics import SOUND, TOPICS
from face_behaviour.studies.replay.inputs import Input, Inputs
from face_behaviour.studies.replay.recorder import BagRecorder
from face_behaviour.studies.replay.setup import ReplaySetup
from face_behaviour.studies.replay.transforms import STATIC, BagTransforms

log = logging.getLogger(__name__)

_LONGEST_TAIL = 3600.0  # seconds after the bag's end in which the last reaction may finish


class BagPlayer:
    """Hosts a whole character on a bag's time, and writes what it does to another bag.

    Attributes:
        counts: Of frames, and of each type of `Event`.
        dropped: How many messages were refused, by topic.
    """

    def __init__(
        self, inputs: Inputs, setup: ReplaySetup, bag: BagWriter, listener: Callable[[Event], None]
    ) -> None:
        self._inputs, self._setup, self._recorded = inputs, setup, setup.recorded
        self.counts: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self._listeners = [listener, lambda event: self.counts.update([event.type])]
        self._seeds, self._recorded_mind = setup.seeds, setup.recorded.of("mind")
        self._transforms = BagTransforms(self._recorded.frame)
        plugins = {k: load_plugins(k, names, log.warning) for k, names in setup.plugins.items()}
        layers = [GuardedLayer(layer, log.warning) for layer in plugins["layer"]]
        animator = Animator(
            setup.graph, setup.mind_map, setup.seeds[1], self._recorded.namespace, layers
        )
        points = PendingPoints(self._recorded.frame, self._transforms)
        self._host = CharacterHost(self._new_mind(setup.mind_map), AnimatorPart(animator, points))
        self._host.refuse = lambda topic, error: self._drop(self._recorded.remapped(topic), error)
        self._perception = PerceptionPart(
            setup.rule_set(),
            setup.recogniser,
            self._recorded.full("perception"),
            *plugins["appraiser"],
        )
        self._host.add(self._perception)
        self._recorder = BagRecorder(bag, self._host, setup.head, inputs.epoch)
        self._followed = set(self._perception.perceiver.inputs())
        self._latched: dict[str, Entry] = {}
        self._ticks = 0
        of_voice, voice = self._recorded.of("voice").parameters, self._host.voice
        voice.stream.timeout = of_voice.get("stream_timeout", voice.stream.timeout)
        voice.has_tts = lambda: inputs.has_speech_audio
        self._audio = AudioCommon(of_voice.get("speech_audio_rate", USUAL_RATE))

    def run(self) -> None:
        """Play it all, and on until the last reaction is over."""
        host = self._host
        self._describe(0.0)
        for item in self._inputs:
            self._run_timers(item.time)
            try:
                self._receive(item)
            except (FaceBehaviourError, AttributeError) as error:  # an old type may lack a field
                self._drop(item.entry.topic, error)
        end = self._inputs.duration
        self._run_timers(end + 1e-9)
        with host.at(max(end, host.time)):
            host.mind.finish()
            host.animator.on_speaking(False, host.time)  # nothing is left to end it
        while host.busy and self._next_frame < end + _LONGEST_TAIL:
            self._make_frame()
        for topic, number in self.dropped.items():
            if number > 1:
                log.warning("%d messages on %s were dropped in all", number, topic)

    @property
    def _next_frame(self) -> float:
        return self.counts["frame"] / self._setup.fps

    def _make_frame(self) -> None:
        self._host.frame(self._next_frame)
        self.counts["frame"] += 1

    def _run_timers(self, until: float) -> None:
        """Sample perception and the face, each at its own rate, up to just before a time."""
        while True:
            tick = self._ticks * TICK if self._inputs.raw else until
            if min(tick, frame := self._next_frame) >= until:
                return
            if tick <= frame:
                self._ticks += 1
                self._host.sample(self._perception, tick)
                self._follow(tick)
            else:
                self._make_frame()

    def _receive(self, item: Input) -> None:
        entry, now, inputs = item.entry, item.time, self._inputs
        self._transforms.follow_clock(item.clock, now)
        if name := inputs.raw.get(entry.topic):
            if inputs.latched(entry.topic):
                self._latched[name] = entry
            if name in self._followed:
                self._perceive(name, entry, now)
        name = inputs.own.get(entry.topic)
        if entry.topic in inputs.tf:
            self._transforms.take(entry.message, static=entry.topic == STATIC)
        elif name == conditions.TOPIC:
            self._keep_up(Conditions.parse(entry.message.data), now)
        elif name == "speech_audio" and inputs.bag.topics[entry.topic].message_type != SOUND:
            if timed := self._audio.read(entry.message, now):
                self._host.send(name, timed, now)
        elif name or entry.topic in inputs.peers:
            row = TOPICS[name or entry.topic.rpartition("/")[2]]
            value = read_message(row, entry.message, now - item.clock)
            self._host.send(name or entry.topic, value, now)

    def _perceive(self, name: str, entry: Entry, now: float) -> None:
        self._host.advance(now)
        self._perception.feed(name, entry.message, now)
        self._host.flush(now)

    def _follow(self, now: float) -> None:
        """A new subscription is given the last message of a latched topic."""
        wanted = self._perception.perceiver.inputs()
        fresh = [name for name in wanted if name not in self._followed and name in self._latched]
        self._followed = set(wanted)
        for name in fresh:
            try:
                self._perceive(name, self._latched[name], now)
            except InputError as error:
                self._drop(name, error)

    def _keep_up(self, new: Conditions, now: float) -> None:
        """Start afresh where the recorded mind did: restarted, reset, or given a character."""
        old, overrides, host = self._recorded_mind, self._setup.overrides, self._host
        if new.role != "mind" or new == old:
            return
        text = None if overrides.character else new.files.get("character", File()).text
        mind_map = parse_mind_map(text, "the bag's character") if text else host.mind.mind.map
        self._recorded_mind = new
        with host.at(now):
            if new.run != old.run:
                if overrides.seed is None and new.seed is not None:
                    self._seeds = new.seed, self._seeds[1]
                restarted = self._new_mind(mind_map)
                restarted.peers.maps |= host.mind.peers.maps
                host.restart(restarted, now)
            elif new.loads != old.loads:
                host.mind.adopt(mind_map)
            elif new.resets != old.resets:
                host.mind.reset()
        self._describe(now)

    def _describe(self, now: float) -> None:
        files, mind = dict(self._setup.files), self._recorded_mind
        if files["character"].text != (text := self._host.mind.mind.map.text):
            files["character"] = File.of(text)
        parameters = {"animator": {"rate": self._setup.fps, "layers": self._setup.plugins["layer"]}}
        counts = {"run": mind.run, "loads": mind.loads, "resets": mind.resets}
        self._recorder.describe(self._seeds, files, parameters, now, **counts)

    def _new_mind(self, mind_map: MindMap) -> MindPart:
        part = MindPart(Mind(mind_map, self._seeds[0], self._recorded.namespace))
        part.mind.listeners += self._listeners
        for namespace in self._inputs.peers.values():
            part.peers.watch(namespace)
        return part

    def _drop(self, topic: str, error: Exception) -> None:
        self.dropped[topic] += 1
        if self.dropped[topic] == 1:
            log.warning("dropped a message on %s: %s", topic, error)
