"""Which playback belongs to which reaction, and which reaction answers which stimulus.

Ids may be empty, and come again when a node restarts or a bag loops, so time decides as well.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from face_behaviour.core.names import fold, loose
from face_behaviour.studies.runs.run import Change, Prompt, Response

_EARLY = 0.25  # seconds by which an effect may seem to precede its cause
_LATE = 30.0  # seconds after which an answer is taken to be another's

_Event = TypeVar("_Event", Prompt, Response)


class _Waiting(Generic[_Event]):
    """Events by key, each of which can be claimed once."""

    def __init__(self, events: Iterable[tuple[Hashable, _Event]]) -> None:
        self._events: dict[Hashable, list[_Event]] = defaultdict(list)
        for key, event in events:
            self._events[key].append(event)

    def claim(self, key: Hashable, time: float) -> _Event | None:
        events = self._events.get(key, [])
        after = bisect_left(events, time, key=lambda event: event.time)
        near = [
            index
            for index in range(max(after - 1, 0), min(after + 1, len(events)))
            if -_EARLY <= time - events[index].time <= _LATE
        ]
        return events.pop(min(near, key=lambda i: abs(events[i].time - time))) if near else None


def with_playback(reactions: list[Response], playback: list[Response]) -> list[Response]:
    """The reactions with their changes of phase, and those that only the playback tells of.

    Args:
        reactions: In order of time.
        playback: The same, with one change in each.
    """
    waiting = _Waiting((r.id or ("named", r.name), r) for r in reactions if r.steps)
    playing: dict[str, Response] = {}
    unknown = []
    for told in playback:
        response, change = playing.get(told.id), told.changes[0]
        if response and not _starts_anew(response, change):
            response.changes.append(change)
        elif response := (
            waiting.claim(told.id, told.time) or waiting.claim(("named", told.name), told.time)
        ):
            playing[told.id], response.changes = response, [change]
        else:
            playing[told.id] = told
            unknown.append(told)
    return sorted([*reactions, *unknown], key=lambda response: response.time)


def _starts_anew(response: Response, change: Change) -> bool:
    """Whether a change belongs to a later reaction of the same id."""
    last = response.changes[-1]
    onsets = sum(earlier.phase == "onset" for earlier in response.changes)
    next_step = last.phase == "apex" and (not response.steps or onsets < len(response.steps))
    return change.phase == "onset" and last.time < change.time and not next_step


def answer(prompts: list[Prompt], responses: list[Response]) -> None:
    """Give each stimulus its reactions. Both are in order of time."""
    waiting = _Waiting((p.id or (loose(p.label), fold(p.source)), p) for p in prompts)
    chains: dict[Hashable, Prompt] = {}
    for response in responses:
        if response.insight:
            continue
        key, cause = response.stimulus_id, (loose(response.cause), fold(response.source))
        prompt = chains.get(key or cause)
        if not prompt or not _continues(prompt.responses, response):
            prompt = waiting.claim(key, response.time) or waiting.claim(cause, response.time)
        if prompt:
            prompt.responses.append(response)
            chains[key or cause] = prompt


def _continues(chain: list[Response], response: Response) -> bool:
    """The reactions of a chain share a time, and only one of them is facial."""
    facial = response.steps and any(link.steps for link in chain)
    return response.time - chain[0].time < 1e-3 and not facial
