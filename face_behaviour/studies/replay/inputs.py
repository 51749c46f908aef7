"""Which of a bag's messages are a character's inputs, so that none counts twice."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.target import SELLION, Target
from face_behaviour.bags.reader import Bag, Entry
from face_behaviour.core.errors import FileError, InputError, quote
from face_behaviour.core.ros_names import topic_name
from face_behaviour.perception import ros4hri
from face_behaviour.perception.perceiver import FACES, TRACKER_PRIORITY
from face_behaviour.perception.rules_file import RuleSet
from face_behaviour.runtime import conditions
from face_behaviour.runtime.messages import to_seconds
from face_behaviour.runtime.topics import INPUTS, OWN, STRING
from face_behaviour.studies.replay import transforms
from face_behaviour.studies.replay.echoes import NEAR, recorded_rules, without_echoes
from face_behaviour.studies.replay.recorded import Recorded

log = logging.getLogger(__name__)

Source = Literal["raw", "stimuli"]

CLOCK = "/clock"
LONGEST_REPLAY = 7 * 86400.0  # seconds
_LONGEST_TICK = 3600.0  # seconds; a simulated clock that skips more has been set, and has not run

_TIMINGS = ("utterance", "speaking", "speech_level")
_POINTS = ("look_at", "attended_at")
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
    """From and to in nanoseconds, given seconds into a bag."""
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
        rule_set: Says which topics are raw inputs.
        source: By default, the stimuli that perception made if there are any, and else `raw`.
        span: From and to, in nanoseconds.

    Attributes:
        namespace: The character's.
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
        recorded: Recorded,
        rule_set: RuleSet,
        source: Source | None,
        span: tuple[int, int],
    ) -> None:
        self.bag, self._recorded, self._span = bag, recorded, span
        self.namespace = recorded.namespace
        wanted = {name: row.type for name, row in INPUTS.items()} | {conditions.TOPIC: STRING}
        self.own = self._present({recorded.remapped(n): (n, kind) for n, kind in wanted.items()})
        heard = [t for name in _TIMINGS for t in self._topics(name) if bag.topics[t].count]
        # A text is said again only if it was for this package's voice, and left no timings.
        if heard or (recorded.nodes and "voice" not in recorded.nodes):
            self.own = {t: name for t, name in self.own.items() if name not in ("say", "hush")}
        self._perceived = any(self._derived(e) for e in bag.messages(self._topics("stimulus")))
        self.source: Source = source or ("stimuli" if self._perceived else "raw")
        self._perceived |= "perception" in recorded.nodes
        self.raw = self._present(self._raw_topics(rule_set)) if self.source == "raw" else {}
        read = [name for topic, name in self.raw.items() if bag.topics[topic].count]
        self._locating = self._perceived and any(name.startswith("/humans/") for name in read)
        self._watching = self._locating or (self._perceived and FACES in read)
        held = {name: entry for name in ("state", "context") if (entry := self._held_before(name))}
        self._held = list(held.values())
        self.own |= {entry.topic: name for name, entry in held.items()}
        kinds = {t: (t, transforms.MESSAGE) for t in (transforms.MOVING, transforms.STATIC)}
        located = self._locating and rule_set.people.locate == "tf"
        self.tf = list(self._present(kinds)) if located or self._has_framed_points() else []
        self.peers = self._present(
            {
                f"{namespace}/{name}": (namespace, kind)
                for namespace in recorded.peers
                for name, kind in (("reaction", OWN + "Reaction"), ("character", STRING))
                if namespace != recorded.namespace
            }
        )
        simulated = recorded.of("mind").parameters.get("use_sim_time") and CLOCK in bag.topics
        first = next(bag.messages([CLOCK], span[0]), None) if simulated else None
        self._first_tick = to_seconds(first.message.clock) if first else None
        self.epoch = span[0] if self._first_tick is None else round(self._first_tick * 1e9)
        self.duration = (span[1] - span[0]) / 1e9
        self._check()

    def __iter__(self) -> Iterator[Input]:
        entries = self._entries()
        if self.source == "raw" and self._perceived:
            entries = without_echoes(entries, self._recorded, self.own)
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

    def latched(self, topic: str) -> bool:
        """Whether a subscriber that comes late is given a topic's last message."""
        usual = ros4hri.input_of(self.raw.get(topic, ""))
        return bool(self.bag.topics[topic].latched or (usual and usual.latched))

    def _entries(self) -> Iterator[Entry]:
        start, end = self._span
        held = {entry.topic for entry in self._held}
        topics = [topic for topic in (*self.own, *self.raw, *self.peers) if topic not in held]
        yield from self._held
        if start > self.bag.start:
            yield from sorted(self._still_holding(topics), key=lambda entry: entry.time)
        topics += self.tf
        topics += [] if self._first_tick is None else [CLOCK]
        topics += self._echoing_topics()
        tracker_saw_face = -math.inf
        for entry in self.bag.messages(list(dict.fromkeys(topics)), start, end + 1):
            # While the tracker sees a face, `attended_at` is its own, and nothing makes it again.
            if self._locating and self.raw.get(entry.topic) == FACES:
                with suppress(InputError):
                    tracker_saw_face = entry.time if entry.message.faces else tracker_saw_face
            tracked = entry.time - tracker_saw_face < TRACKER_PRIORITY * 1e9
            if self._locating and self.own.get(entry.topic) == "attended_at" and not tracked:
                continue
            if not (self._derived(entry) and self.source == "raw") and not self._answer(entry):
                yield entry

    def _still_holding(self, topics: list[str]) -> Iterator[Entry]:
        """What came before the start, and has not lapsed."""
        start = self._span[0]
        lasting = [
            t for t in topics if self.latched(t) or self.own.get(t, t.split("/")[-1]) in _LASTING
        ]
        yield from {
            entry.topic: entry for entry in self.bag.messages(lasting, None, start)
        }.values()
        yield from self.bag.messages(set(self.tf) & {transforms.STATIC}, None, start)
        target, last = Target(LayerInputs()), None
        for entry in self.bag.messages(self._topics("look_at"), None, start):
            with suppress(InputError):
                point, frame = entry.message.point, entry.message.header.frame_id
                # Only whether it holds matters here, and another frame's origin is no release.
                own = frame in ("", self._recorded.frame)
                target.set((point.x, point.y, point.z) if own else SELLION, entry.time / 1e9)
                last = entry
        if last and target.at(math.inf):
            yield from self.bag.messages(
                set(self.tf) & {transforms.MOVING}, last.time - 10**9, last.time
            )
            yield last

    def _held_before(self, name: str) -> Entry | None:
        """A state from before the recording began is only in `held_state`; a context likewise."""
        topics = self._present({self._recorded.remapped(f"held_{name}"): ("", STRING)})
        held = next(self.bag.messages(topics), None)
        said = next(self.bag.messages(self._topics(name)), None)
        return held if held and (not said or said.time - held.time > NEAR * 1e9) else None

    def _has_framed_points(self) -> bool:
        topics = [topic for name in _POINTS for topic in self._topics(name)]
        for entry in self.bag.messages(topics, None, self._span[1] + 1):
            with suppress(InputError):
                if entry.message.header.frame_id not in ("", self._recorded.frame):
                    return True
        return False

    def _echoing_topics(self) -> list[str]:
        """What the recorded rules read may differ from what the replay's do."""
        if self.source != "raw" or not self._perceived:
            return []
        return list(self._present(self._raw_topics(recorded_rules(self._recorded))))

    def _derived(self, entry: Entry) -> bool:
        name = self.own.get(entry.topic)
        if name == "mirror":
            return self._watching
        return name == "stimulus" and self._made_by("perception", entry)

    def _answer(self, entry: Entry) -> bool:
        return self.own.get(entry.topic) == "reaction" and self._made_by("mind", entry)

    def _made_by(self, role: str, entry: Entry) -> bool:
        try:
            return self._recorded.made_by(role, entry.message.origin)
        except InputError:  # whoever takes it will say so
            return False

    def _topics(self, name: str) -> list[str]:
        return [topic for topic, own in self.own.items() if own == name]

    def _raw_topics(self, rule_set: RuleSet) -> dict[str, tuple[str, str]]:
        types = {FACES: OWN + "Faces", **{rule.topic: rule.message_type for rule in rule_set.rules}}
        for topic in self.bag.topics if rule_set.people.ros4hri else ():
            if usual := ros4hri.input_of(topic):
                types[topic] = usual.message_type
        return {self._recorded.remapped(name): (name, kind) for name, kind in types.items()}

    def _present(self, wanted: dict[str, tuple[str, str]]) -> dict[str, str]:
        """Of topics with a name and a type, those that the bag has, with their names."""
        present = {}
        for topic, (name, kind) in wanted.items():
            if found := self.bag.topics.get(topic):
                if found.message_type == kind:
                    present[topic] = name
                else:
                    log.warning("%s is left out: it is %s, not %s", topic, found.message_type, kind)
        return present

    def _check(self) -> None:
        if self.duration > LONGEST_REPLAY:
            days = f"{self.duration / 86400:.0f} days"
            raise FileError(self.bag.path, f"spans {days}; choose a part with --start and --end")
        if not any(self.bag.topics[topic].count for topic in self.for_nodes):
            raise FileError(
                self.bag.path,
                f"has no input for a character in {self._recorded.namespace}; use --remap or "
                f"--rules. It has: {self.bag.listing()}",
            )
