"""Links each playback message to its reaction, and each reaction to its stimulus.

Ids may be empty, and come again when a node restarts or a bag loops, so time decides as well.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from face_behaviour.core.names import fold, loose
from face_behaviour.mind.events import EXPRESS
from face_behaviour.studies.runs.run import PhaseChange, RecordedReaction, RecordedStimulus

_EARLY = 0.25  # seconds by which an effect may seem to precede its cause
_LATE = 30.0  # seconds after which an answer is taken to be another's

_Event = TypeVar("_Event", RecordedStimulus, RecordedReaction)


class _Unclaimed(Generic[_Event]):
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


def link_playback(reactions: list[RecordedReaction], playback: list[PhaseChange]) -> None:
    """Give each reaction its phases, and add those reactions that only the playback shows.

    Both lists are in order of time.
    """
    facial = (r for r in reactions if r.steps or r.cause == EXPRESS)  # a goal's has no steps
    unclaimed = _Unclaimed((r.id or ("named", r.name), r) for r in facial)
    playing: dict[str, RecordedReaction] = {}
    for change in playback:
        key, time = change.reaction_id, change.time
        if key not in playing or _starts_anew(playing[key], change):
            reaction = unclaimed.claim(key, time) or unclaimed.claim(("named", change.name), time)
            if not reaction:
                reaction = RecordedReaction(time, change.name, key, change.stimulus_id)
                reactions.append(reaction)
            playing[key] = reaction
        playing[key].changes.append(change)
    reactions.sort(key=lambda reaction: reaction.time)


def _starts_anew(reaction: RecordedReaction, change: PhaseChange) -> bool:
    """Whether a change belongs to a later reaction of the same id."""
    last = reaction.changes[-1]
    onsets = sum(earlier.phase == "onset" for earlier in reaction.changes)
    next_step = last.phase == "apex" and (not reaction.steps or onsets < len(reaction.steps))
    return change.phase == "onset" and last.time < change.time and not next_step


def link_stimuli(stimuli: list[RecordedStimulus], reactions: list[RecordedReaction]) -> None:
    """Give each stimulus its reactions. Both are in order of time."""
    unclaimed = _Unclaimed((p.id or (loose(p.label), fold(p.source)), p) for p in stimuli)
    chains: dict[Hashable, RecordedStimulus] = {}
    for reaction in reactions:
        if reaction.insight:
            continue
        key, cause = reaction.stimulus_id, (loose(reaction.cause), fold(reaction.source))
        stimulus = chains.get(key or cause)
        if not stimulus or not _continues(stimulus.reactions, reaction):
            stimulus = unclaimed.claim(key, reaction.time) or unclaimed.claim(cause, reaction.time)
        if stimulus:
            stimulus.reactions.append(reaction)
            chains[key or cause] = stimulus


def _continues(chain: list[RecordedReaction], reaction: RecordedReaction) -> bool:
    """Whether a reaction extends a chain, whose links share a time and include one facial."""
    facial = reaction.steps and any(link.steps for link in chain)
    return reaction.time - chain[0].time < 1e-3 and not facial
