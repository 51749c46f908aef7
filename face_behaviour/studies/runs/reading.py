"""Reads a `Run` from a bag, in one pass."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import compress, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.bags.reader import Bag
from face_behaviour.core.errors import FaceBehaviourError, FileError, InputError, unknown
from face_behaviour.core.names import find
from face_behaviour.files.document import Document
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.topics import OWN, TOPICS
from face_behaviour.servos.drive import SIGNALS
from face_behaviour.servos.head import DESCRIPTION, Head
from face_behaviour.servos.head_file import load_head, read_head
from face_behaviour.studies.runs import linking
from face_behaviour.studies.runs.clock import Clock
from face_behaviour.studies.runs.run import (
    FRAME_TOPICS,
    PhaseChange,
    RecordedReaction,
    RecordedStimulus,
    Run,
)
from face_behaviour.studies.runs.series import Series

_EVENTS = ("stimulus", "reaction", "playback")
_VOICE = ("utterance", "speaking", "speech_level")
_TEXTS = ("state", "held_state", "character", "conditions")
_SERIES = (*FRAME_TOPICS, "joint_commands", "mood")
_TYPES = {name: TOPICS[name].type for name in (*_EVENTS, *_VOICE, *_TEXTS, *_SERIES)}
_STALE, _AHEAD = 2.0, 0.1  # seconds; the mind takes such a stimulus to have happened on arrival
_INSIGHT = 1  # Reaction.INSIGHT

_log = logging.getLogger(__name__)


def read_run(path: Path, namespace: str | None = None, head: Head | None = None) -> Run:
    """Read one character's topics. The limits of `head` take the place of those in the bag."""
    builder, first_errors = _RunBuilder(), dict[str, Exception]()
    with Bag(path) as bag:
        namespace = _namespace(bag, path, namespace)
        topics = {
            name: topic
            for topic, kind in _TYPES.items()
            if (name := f"{namespace.rstrip('/')}/{topic}") in bag.topics
            and bag.topics[name].message_type == kind
        }
        for entry in bag.messages(list(topics)):
            try:
                builder.add(topics[entry.topic], entry.time, entry.message)
            except (InputError, AttributeError) as error:  # the latter: another definition
                builder.unreadable[entry.topic] += 1
                first_errors.setdefault(entry.topic, error)
        start = bag.start
        readable = frozenset(
            topic
            for name, topic in topics.items()
            if not 0 < bag.topics[name].count <= builder.unreadable[name]
        )
    for topic, count in builder.unreadable.items():
        _log.warning("%s: skipped %d message(s) of %s: %s", path, count, topic, first_errors[topic])
    return builder.finish(path, namespace, readable, start, head)


def _namespace(bag: Bag, path: Path, wanted: str | None) -> str:
    found = set()
    for name, topic in bag.topics.items():
        space, _, last = name.rpartition("/")
        if last not in ("head", *_VOICE, *_TEXTS) and _TYPES.get(last) == topic.message_type:
            found.add((topic.message_type.startswith(OWN), space or "/"))
    spaces = sorted({space for own, space in found if own} or {space for _, space in found})
    if not spaces:
        raise FileError(path, f"holds no run, which `replay` would make; it has {bag.listing()}")
    if wanted is None and len(spaces) > 1:
        raise FileError(path, f"has several characters; pick a --namespace: {', '.join(spaces)}")
    chosen = spaces[0] if wanted is None else "/" + wanted.strip("/")
    if chosen not in spaces:
        raise FileError(path, unknown("namespace", wanted, spaces))
    return chosen


@cache
def _coordinates(count: int) -> tuple[str, ...]:
    return tuple(f"landmark_{index // 3}_{'xyz'[index % 3]}" for index in range(count))


class _RunBuilder:
    """Collects messages, whose times are known only when all stamps have been seen."""

    def __init__(self) -> None:
        self.unreadable: Counter[str] = Counter()
        self._series = {topic: Series() for topic in FRAME_TOPICS}
        self._series |= {topic: Series(np.float64) for topic in ("joint_commands", "mood")}
        self._events: dict[str, list[tuple[int, int, Any]]] = defaultdict(list)
        self._conditions: dict[str, Conditions] = {}
        self._character = ""

    def add(self, topic: str, arrival: int, message: Any) -> None:
        if topic == "conditions":
            told = Conditions.parse(message.data)
            self._conditions[told.role] = told
        elif topic == "character":
            self._character = message.data
        elif topic in ("state", "held_state"):
            self._events["state"].append((arrival, 0, message.data.strip()))
        elif topic in ("speaking", "speech_level"):
            self._events[topic].append((arrival, 0, message.data > 0))
        else:
            stamp = int(message.header.stamp.sec) * 10**9 + int(message.header.stamp.nanosec)
            if topic in self._series:
                self._series[topic].add(arrival, stamp, *_named_values(topic, message))
            elif topic == "utterance":
                self._events[topic].append((arrival, stamp, float(message.ends.max(initial=0.0))))
            else:
                self._events[topic].append((arrival, stamp, _event(topic, message)))

    def finish(
        self, path: Path, namespace: str, topics: frozenset[str], start: int, head: Head | None
    ) -> Run:
        # The topic with the most stamps shows best how the nodes' clock ran.
        streams = [series.received for series in self._series.values()]
        clock = Clock(start, *max(streams, key=lambda stream: np.count_nonzero(stream[1])))
        for series in self._series.values():
            series.sort(clock)
        placed = {topic: list(self._placed(topic, clock)) for topic in _TYPES}
        stimuli, reactions, playback = (
            [replace(event, time=time) for time, event in placed[topic]] for topic in _EVENTS
        )
        linking.link_playback(reactions, playback)
        linking.link_stimuli(stimuli, reactions)
        ends = [float(series.times[-1]) for series in self._series.values() if len(series)]
        ends += [
            events[-1][0] for topic, events in placed.items() if events and topic not in _VOICE
        ]
        servos, mind_map = self._conditions.get("servos"), self._mind_map()
        return Run(
            path=path,
            namespace=namespace,
            topics=topics,
            end=max([0.0, *ends]),
            stimuli=stimuli,
            reactions=reactions,
            states=_state_changes(placed["state"], mind_map),
            speech=_speech(placed),
            series=self._series,
            conditions=self._conditions,
            mind_map=mind_map,
            limits=head.limits_by_joint if head else servos.limits if servos else {},
            gaze_joints=_gaze_joints(head or self._head()),
            unreadable=self.unreadable.total(),
        )

    def _placed(self, topic: str, clock: Clock) -> Iterator[tuple[float, Any]]:
        events = self._events[topic]
        arrivals, stamps = (np.array([event[n] for event in events], np.int64) for n in (0, 1))
        bounds = (_STALE, _AHEAD) if topic == "stimulus" else ()
        times = clock.times(arrivals, stamps, *bounds).round(9)
        return ((float(times[n]), events[n][2]) for n in np.argsort(times, kind="stable"))

    def _head(self) -> Head:
        servos = self._conditions.get("servos")
        if servos and (text := servos.files.get("servos", File()).text):
            with suppress(FaceBehaviourError):
                return read_head(Document("servos", text, "servos"), Path(), DESCRIPTION)
        return load_head()

    def _mind_map(self) -> MindMap | None:
        mind = self._conditions.get("mind")
        file = mind.files.get("character") if mind else None
        with suppress(FaceBehaviourError):  # such as one from a later release
            return parse_mind_map((file.text if file else "") or self._character, "character")
        return None


def _named_values(topic: str, message: Any) -> tuple[Any, Any]:
    if topic == "landmarks":
        return _coordinates(len(message.xyz)), message.xyz
    if topic == "blendshapes":
        return message.names, message.weights
    if topic == "mood":
        return message.emotions, message.weights
    return message.name, message.position


def _event(topic: str, message: Any) -> RecordedStimulus | RecordedReaction | PhaseChange:
    if topic == "stimulus":
        return RecordedStimulus(0.0, message.label, message.source, message.id)
    if topic == "playback":
        ids = message.reaction_id, message.stimulus_id
        return PhaseChange(0.0, message.phase, message.expression, message.name, *ids)
    return RecordedReaction(
        0.0,
        message.name,
        message.id,
        message.stimulus_id,
        message.cause,
        message.source,
        message.kind == _INSIGHT,
        tuple((step.expression, float(step.intensity)) for step in message.steps),
        int(message.seed),
    )


def _state_changes(
    states: list[tuple[float, str]], mind_map: MindMap | None
) -> list[tuple[float, str]]:
    """Leave out repeats, and the names that the character refused."""
    changes = [(-np.inf, "")]
    for time, name in states:
        known = find(name, mind_map.states) if name and mind_map else name
        if known is not None and known != changes[-1][1]:
            changes.append((time, known))
    return changes


def _speech(placed: Mapping[str, list[tuple[float, Any]]]) -> list[tuple[float, float]]:
    spans = [(time, time + seconds) for time, seconds in placed["utterance"] if seconds > 0]
    spans += [(time, time) for time, sounding in placed["speech_level"] if sounding]
    flags = pairwise([*placed["speaking"], (np.inf, False)])
    return spans + [(start, end) for (start, speaking), (end, _) in flags if speaking]


def _gaze_joints(head: Head) -> frozenset[str]:
    looking = [name.startswith(("head_", "gaze_", "eyeLook")) for name in SIGNALS]
    return frozenset(compress(head.joints, map(np.any, head.drive.gains[:, looking])))
