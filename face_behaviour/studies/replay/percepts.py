"""Leaving out what the recorded perception node published, for a replay that perceives again."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from face_behaviour.bags.reader import Entry
from face_behaviour.core.errors import InputError
from face_behaviour.perception import ros4hri
from face_behaviour.perception.perceiver import FACES, TRACKER_PRIORITY, Perceiver
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import RuleSet, read_rules
from face_behaviour.runtime.messages import read_message
from face_behaviour.runtime.topics import TOPICS
from face_behaviour.studies.replay.recorded import RecordedRun

NEAR = 0.25  # seconds, either way: a recorder may store an answer before its question
_SIGNED = ("stimulus", "reaction")  # whose messages have an `origin`
_ECHOED = ("express", "state", "speaking", "eyes_at")


def echoing_rules(recorded: RecordedRun) -> RuleSet:
    """Those of the run's rules whose messages have no `origin`."""
    rule_set = read_rules(recorded.rules())
    return replace(rule_set, rules=[rule for rule in rule_set.rules if rule.output not in _SIGNED])


def follows_people(perceived: Collection[str]) -> bool:
    """Whether those topics include ROS4HRI's, from which perception makes `attended_at`."""
    return any(name.startswith("/humans/") for name in perceived)


def without_percepts(
    entries: Iterable[Entry],
    recorded: RecordedRun,
    own: Mapping[str, str],
    perceived: Collection[str],
) -> Iterator[Entry]:
    """The entries, less those that the replay's perception will make again.

    Args:
        entries: In the order of their times.
        recorded: What the bag says of its run.
        own: By a topic of the bag, its name as an input of the character.
        perceived: The perceiver's names of the raw topics that have messages.
    """
    locates, faces, last_face = follows_people(perceived), recorded.remapped(FACES), -math.inf

    def is_input(entry: Entry) -> bool:
        nonlocal last_face
        if locates and entry.topic == faces:
            with suppress(InputError):
                last_face = entry.time if entry.message.faces else last_face
        name = own.get(entry.topic)
        if name in _SIGNED:
            return not recorded.made_by("perception", entry)
        if name == "mirror":
            return not (locates or FACES in perceived)
        if name == "attended_at":  # while the tracker sees a face, the point is the tracker's
            return not locates or entry.time - last_face < TRACKER_PRIORITY * 1e9
        return True

    return _without_echoes(filter(is_input, entries), recorded, own)


def _without_echoes(
    entries: Iterable[Entry], recorded: RecordedRun, own: Mapping[str, str]
) -> Iterator[Entry]:
    """Leave out the `express`, `state`, `speaking` and `eyes_at` that the run's rules sent.

    Those have no `origin`. So the rules are run again, and a message is their echo if they make
    the same one within `NEAR` of it.
    """
    rule_set = echoing_rules(recorded)
    perceiver = Perceiver(rule_set, Recogniser.load(), lambda _topic, _error: None)
    read = (ros4hri.COMMAND, ros4hri.EYES, *(rule.topic for rule in rule_set.rules))
    topics = {recorded.remapped(topic): topic for topic in read}
    waiting: deque[Entry] = deque()
    made: deque[tuple[float, tuple[str, object]]] = deque()

    def release(until: float) -> Iterator[Entry]:
        while waiting and waiting[0].time / 1e9 <= until:
            entry = waiting.popleft()
            while made and made[0][0] < entry.time / 1e9 - NEAR:
                made.popleft()
            if not is_echo(entry):
                yield entry

    def is_echo(entry: Entry) -> bool:
        with suppress(InputError):
            for item in made if (name := own.get(entry.topic, "")) in _ECHOED else ():
                if item[1] == (name, read_message(TOPICS[name], entry.message)):
                    made.remove(item)
                    return True
        return False

    for entry in entries:
        now = entry.time / 1e9
        yield from release(now - NEAR)
        percepts = perceiver.tick(now)
        with suppress(InputError):
            if entry.topic in topics:
                percepts += perceiver.feed(topics[entry.topic], entry.message, now)
        made.extend((now, percept) for percept in percepts)
        waiting.append(entry)
    yield from release(math.inf)
