"""Leaving out the `express`, `state` and `speaking` that a recorded perception node sent.

Those messages have no `origin`. So the recorded rules are run again, and a message is their echo
if they make the same one at about the same time.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from face_behaviour.bags.reader import Entry
from face_behaviour.core.errors import InputError
from face_behaviour.files.document import Document
from face_behaviour.perception import ros4hri
from face_behaviour.perception.perceiver import Perceiver
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import RuleSet, load_rules, read_rules
from face_behaviour.studies.replay.recorded import Recorded

NEAR = 0.25  # seconds, either way: a recorder may store an answer before its question


def recorded_rules(recorded: Recorded) -> RuleSet:
    """Those of the run's rules that send something without an origin."""
    file = recorded.of("perception").files.get("rules")
    if file and file.text:
        rule_set = read_rules(Document("rules", file.text, "the bag's rules"))
    else:
        rule_set = load_rules()
    return replace(rule_set, rules=[rule for rule in rule_set.rules if rule.output != "stimulus"])


def without_echoes(
    entries: Iterable[Entry], recorded: Recorded, own: Mapping[str, str]
) -> Iterator[Entry]:
    """The entries, less the echoes. `own` gives the names of the character's topics."""
    rule_set = recorded_rules(recorded)
    perceiver = Perceiver(rule_set, Recogniser.load(), lambda _: suppress(InputError))
    topics = {
        recorded.remapped(t): t for t in (ros4hri.COMMAND, *(r.topic for r in rule_set.rules))
    }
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
            for item in made if own.get(entry.topic) in ("express", "state", "speaking") else ():
                if item[1] == (own[entry.topic], entry.message.data):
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
    yield from release(float("inf"))
