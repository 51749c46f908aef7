"""Which of a bag's messages are a character's inputs, so that none counts twice."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.target import SELLION, Target
from face_behaviour.bags.reader import Bag, Entry
from face_behaviour.core.errors import FileError, InputError, quote
from face_behaviour.core.ros_names import topic_name
from face_behaviour.perception import ros4hri
from face_behaviour.perception.perceiver import FACES
from face_behaviour.perception.rules_file import RuleSet, read_rules
from face_behaviour.runtime import audio_common, conditions
from face_behaviour.runtime.messages import to_seconds
from face_behaviour.runtime.topics import (
    EXPRESS_GOAL,
    EXPRESS_STATUS,
    INPUTS,
    OWN,
    STRING,
    TO_THE_VOICE,
    TOPICS,
)
from face_behaviour.studies.replay import percepts, transforms
from face_behaviour.studies.replay.goals import endless_goals
from face_behaviour.studies.replay.recorded import RecordedRun

log = logging.getLogger(__name__)

Source = Literal["raw", "stimuli"]

CLOCK = "/clock"
LONGEST_REPLAY = 7 * 86400.0  # seconds
_LONGEST_TICK = 3600.0  # seconds; a simulated clock that skips more has been set, and has not run

_TIMINGS = ("utterance", "speaking", "speech_level")
_POINTS = ("look_at", "eyes_at", "attended_at")
_LASTING = ("state", "context", "speaking", conditions.TOPIC, "character", "tracked")


def parse_remappings(given: Iterable[str]) -> dict[str, str]:
    """New names by old ones, from texts such as `/asr:=/face/heard`."""
    remappings = {}
    for text in given:
        old, _, new = text.replace(":=", "=").partition("=")
        if not old.strip("/") or not new:
            raise InputError(f"{quote(text)} is not a remapping, such as /asr:=/face/heard")
        remappings[f"/{old.strip('/')}"] = topic_name(f"/{new.strip('/')}")
    return remappings


def time_span(bag: Bag, start: float = 0.0, end: float | None = None) -> tuple[int, int]:
    """The first and the last time of a replay, in nanoseconds, given seconds into a bag."""
    if end is not None and end <= start:
        raise InputError(f"the end, {end:g} s, must come after the start, {start:g} s")
    if (first := bag.start + round(start * 1e9)) > bag.end:
        length = (bag.end - bag.start) / 1e9
        raise FileError(bag.path, f"is {length:.2f} s long, so nothing starts at {start:g} s")
    return first, bag.end if end is None else min(bag.start + round(end * 1e9), bag.end)


class Input(NamedTuple):
    """A message, and when it came.

    Attributes:
        time: Seconds from the start of the replay.
        clock: Seconds on the clock of the recorded nodes, and so of the stamps.
    """

    entry: Entry
    time: float
    clock: float


class Inputs:
    """A bag's inputs, in order. They can be gone through again.

    Args:
        bag: An open one.
        recorded: What it says of its run.
        rules: A file in place of the run's rules, which say what topics are raw inputs.
        source: By default, the stimuli that perception made if there are any, and else `raw`.
        span: From and to, in nanoseconds.

    Attributes:
        own: By a topic of the bag, its name in `INPUTS`.
        raw: By a topic of the bag, its name to the perceiver.
        peers: By a topic of the bag, the namespace of the other character whose it is.
        tf: The topics of transforms, if a point needs them. They are not for running nodes.
        epoch: The stamp of the start, in nanoseconds.
        duration: Seconds. On simulated time, it is known once they have been gone through.
    """

    def __init__(
        self,
        bag: Bag,
        recorded: RecordedRun,
        rules: Path | None,
        source: Source | None,
        span: tuple[int, int],
    ) -> None:
        self.bag, self.recorded, self._span = bag, recorded, span
        self.own = self._own_topics()
        stimuli = bag.messages(self._topics("stimulus"))
        has_percepts = any(recorded.made_by("perception", entry) for entry in stimuli)
        self.source: Source = source or ("stimuli" if has_percepts else "raw")
        had_perception = has_percepts or "perception" in recorded.nodes
        self._perceives_again = self.source == "raw" and had_perception

        rule_set = read_rules(recorded.rules(rules))
        self.raw = self._raw_topics(rule_set) if self.source == "raw" else {}
        self._perceived = [name for topic, name in self.raw.items() if bag.topics[topic].count]
        locates = self._perceives_again and percepts.follows_people(self._perceived)
        needs_tf = (locates and rule_set.people.locate == "tf") or self._has_framed_points()
        tf = (transforms.MOVING, transforms.STATIC) if needs_tf else ()
        self.tf = [topic for topic in tf if self._has(topic, transforms.MESSAGE)]
        self.peers = {
            f"{namespace}/{name}": namespace
            for namespace in recorded.peers
            for name in ("reaction", "character")
            if namespace != recorded.namespace
            and self._has(f"{namespace}/{name}", TOPICS[name].type)
        }
        held = {name: entry for name in ("state", "context") if (entry := self._held_before(name))}
        self._held = {entry.topic: entry for entry in held.values()}
        self.own |= {entry.topic: name for name, entry in held.items()}

        simulated = recorded.of("mind").parameters.get("use_sim_time") and CLOCK in bag.topics
        first = next(bag.messages([CLOCK], span[0]), None) if simulated else None
        self._first_tick = to_seconds(first.message.clock) if first else None
        self.epoch = span[0] if self._first_tick is None else round(self._first_tick * 1e9)
        self.duration = (span[1] - span[0]) / 1e9
        self._check()

    def __iter__(self) -> Iterator[Input]:
        entries = self._entries()
        if self._perceives_again:
            entries = percepts.without_percepts(entries, self.recorded, self.own, self._perceived)
        time, clock = 0.0, self._first_tick
        for entry in entries:
            if clock is None:
                at = max(entry.time, self._span[0])
                yield Input(entry, (at - self._span[0]) / 1e9, at / 1e9)
            elif entry.topic != CLOCK:
                yield Input(entry, time, clock)
            else:
                step = (tick := to_seconds(entry.message.clock)) - clock
                self.duration = time = time + (step if 0 <= step <= _LONGEST_TICK else 0.0)
                clock = tick

    @property
    def for_nodes(self) -> list[str]:
        """The topics to send to running nodes, which say their own conditions."""
        topics = dict.fromkeys((*self.own, *self.raw, *self.peers))
        return [topic for topic in topics if self.own.get(topic) != conditions.TOPIC]

    @property
    def has_speech_audio(self) -> bool:
        """Whether the texts are to wait for another TTS's sound, as the bag has some to play."""
        return any(self.bag.topics[topic].count for topic in self._topics("speech_audio"))

    def destination(self, topic: str) -> str:
        """Where running nodes take a topic's messages: a held state goes to `state`."""
        return self.recorded.remapped(self.own[topic]) if topic in self._held else topic

    def goals_left_open(self) -> list[Entry]:
        """The goals that running nodes would hold for ever, once they have had all the inputs."""
        return endless_goals(self.bag.messages(self._goal_topics(), None, self._span[1] + 1))

    def latched(self, topic: str) -> bool:
        """Whether a subscriber that comes late is given a topic's last message."""
        usual = ros4hri.input_of(self.raw.get(topic, ""))
        return bool(self.bag.topics[topic].latched or (usual and usual.latched))

    def _entries(self) -> Iterator[Entry]:
        """The messages to go through, less the recorded mind's own reactions."""
        start, end = self._span
        topics = [topic for topic in (*self.own, *self.raw, *self.peers) if topic not in self._held]
        yield from self._held.values()
        if start > self.bag.start:
            yield from sorted(self._still_holding(topics), key=lambda entry: entry.time)
        topics += self.tf
        if self._first_tick is not None:
            topics.append(CLOCK)
        if self._perceives_again:  # the run's rules may have read other topics than the replay's do
            topics += self._raw_topics(percepts.echoing_rules(self.recorded))
        for entry in self.bag.messages(list(dict.fromkeys(topics)), start, end + 1):
            if self.own.get(entry.topic) != "reaction" or not self.recorded.made_by("mind", entry):
                yield entry

    def _still_holding(self, topics: list[str]) -> Iterator[Entry]:
        """The messages from before the start that still hold, such as a state or a `look_at`."""
        start = self._span[0]
        lasting = [
            t for t in topics if self.latched(t) or self.own.get(t, t.split("/")[-1]) in _LASTING
        ]
        newest = {entry.topic: entry for entry in self.bag.messages(lasting, None, start)}
        yield from newest.values()
        of_goals = [*self._goal_topics(), *self._topics(conditions.TOPIC)]
        yield from endless_goals(self.bag.messages(of_goals, None, start))
        yield from self.bag.messages(set(self.tf) & {transforms.STATIC}, None, start)
        for name in ("look_at", "eyes_at"):
            yield from self._point_still_holding(name)

    def _point_still_holding(self, name: str) -> Iterator[Entry]:
        target, last = Target(LayerInputs()), None
        for entry in self.bag.messages(self._topics(name), None, self._span[0]):
            with suppress(InputError):
                point, frame = entry.message.point, entry.message.header.frame_id
                # Only whether it holds matters here, and another frame's origin is no release.
                own = frame in ("", self.recorded.frame)
                target.set((point.x, point.y, point.z) if own else SELLION, entry.time / 1e9)
                last = entry
        if last and target.at(math.inf):
            moving = set(self.tf) & {transforms.MOVING}
            yield from self.bag.messages(moving, last.time - 10**9, last.time)
            yield last

    def _held_before(self, name: str) -> Entry | None:
        """A state from before the recording began is only in `held_state`; a context likewise."""
        topics = self._present({f"held_{name}": STRING})
        if name == "state":  # a goal's state is held too, and ends with its goal
            lasting = self._present({"lasting_state": STRING})
            goals = any(self.bag.topics[topic].count for topic in self._topics("express_goal"))
            topics = lasting if lasting or goals else topics
        held = next(self.bag.messages(topics), None)
        if held and name == "state" and not held.message.data:  # it may come at any time
            return None
        said = next(self.bag.messages(self._topics(name)), None)
        return held if held and (not said or said.time - held.time > percepts.NEAR * 1e9) else None

    def _has_framed_points(self) -> bool:
        topics = [topic for name in _POINTS for topic in self._topics(name)]
        topics += [topic for topic, name in self.raw.items() if name == ros4hri.EYES]
        for entry in self.bag.messages(topics, None, self._span[1] + 1):
            with suppress(InputError):
                if entry.message.header.frame_id not in ("", self.recorded.frame):
                    return True
        return False

    def _topics(self, name: str) -> list[str]:
        return [topic for topic, own in self.own.items() if own == name]

    def _goal_topics(self) -> list[str]:
        return list(self._present({"express_goal": EXPRESS_GOAL, "express_status": EXPRESS_STATUS}))

    def _own_topics(self) -> dict[str, str]:
        """A text is said again only if it was for this package's voice, and left no timings."""
        types = {name: TOPICS[name].type for name in (*INPUTS, conditions.TOPIC)}
        audio = self.bag.topics.get(self.recorded.remapped("speech_audio"))
        if audio and audio.message_type in audio_common.TYPES:
            types["speech_audio"] = audio.message_type
        own = self._present(types)
        timed = any(self.bag.topics[topic].count for topic, name in own.items() if name in _TIMINGS)
        if timed or (self.recorded.nodes and "voice" not in self.recorded.nodes):
            return {topic: name for topic, name in own.items() if name not in TO_THE_VOICE}
        return own

    def _raw_topics(self, rule_set: RuleSet) -> dict[str, str]:
        types = {FACES: OWN + "Faces", **{rule.topic: rule.message_type for rule in rule_set.rules}}
        for topic in self.bag.topics if rule_set.people.ros4hri else ():
            if usual := ros4hri.input_of(topic):
                types[topic] = usual.message_type
        return self._present(types)

    def _present(self, types: dict[str, str]) -> dict[str, str]:
        """Given the type of each name that nodes read, return the names by the bag's topics."""
        names = {self.recorded.remapped(name): name for name in types}
        return {topic: name for topic, name in names.items() if self._has(topic, types[name])}

    def _has(self, topic: str, message_type: str) -> bool:
        found = self.bag.topics.get(topic)
        if found and found.message_type != message_type:
            log.warning("%s is left out: it is %s, not %s", topic, found.message_type, message_type)
        return found is not None and found.message_type == message_type

    def _check(self) -> None:
        if self.duration > LONGEST_REPLAY:
            days = f"{self.duration / 86400:.0f} days"
            raise FileError(self.bag.path, f"spans {days}; choose a part with --start and --end")
        if not any(self.bag.topics[topic].count for topic in self.for_nodes):
            raise FileError(
                self.bag.path,
                f"has no input for a character in {self.recorded.namespace}; use --remap or "
                f"--rules. It has: {self.bag.listing()}",
            )
