"""The goals in a bag that nothing has ended."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from face_behaviour.bags.reader import Entry
from face_behaviour.core.errors import InputError
from face_behaviour.mind.goals import Outcome
from face_behaviour.runtime.conditions import Conditions
from face_behaviour.runtime.messages import read_message
from face_behaviour.runtime.topics import EXPRESS_GOAL, STRING, TOPICS


def endless_goals(entries: Iterable[Entry]) -> list[Entry]:
    """The goals that still wait for their cancel.

    The entries are of `express_goal` and `express_status`; and of `conditions`, if a restart of the
    mind is to end the goals before it.
    """
    waiting: dict[str, Entry] = {}
    run = None
    for entry in entries:
        with suppress(InputError):  # whoever takes the message will report it
            if entry.message_type == EXPRESS_GOAL:
                goal = read_message(TOPICS["express_goal"], entry.message)
                waiting.pop(goal.id, None)
                if goal.endless and not goal.cancel:
                    waiting[goal.id] = entry
            elif entry.message_type == STRING:
                if (node := Conditions.parse(entry.message.data)).role == "mind":
                    waiting, run = waiting if run in (None, node.run) else {}, node.run
            elif entry.message.outcome not in ("", Outcome.ENDED):  # a state outlasts that end
                waiting.pop(entry.message.id, None)
    return list(waiting.values())
