"""What became of each stimulus."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from operator import itemgetter

from face_behaviour.core.names import find
from face_behaviour.studies.runs.run import RecordedStimulus, Run

_TOGETHER = 0.1  # seconds within which the recorder's order of two messages proves nothing
_CUT_OFF = 0.5  # seconds before the end, from which an answer may have missed the bag


@dataclass(frozen=True)
class Outcome:
    """A stimulus was `answered`, `dropped`, `ignored` in a state, or `cut_off` by the bag's end.

    Attributes:
        verdict: One of those four words.
        why: The reason, if it was not answered.
        latency: Seconds to the first frame of its reaction, if there was one.
    """

    stimulus: RecordedStimulus
    verdict: str
    why: str = ""
    latency: float | None = None


def outcome(run: Run, stimulus: RecordedStimulus) -> Outcome:
    """Decide what became of a stimulus of the run."""
    if onsets := [r.onset for r in stimulus.reactions if r.onset is not None]:
        return Outcome(stimulus, "answered", latency=max(min(onsets) - stimulus.time, 0.0))
    if any(r.steps == () or "playback" not in run.topics for r in stimulus.reactions):
        return Outcome(stimulus, "answered")
    if any(reaction.changes for reaction in stimulus.reactions):
        name = stimulus.reactions[0].name
        return Outcome(
            stimulus, "dropped", f"{name} was refused or replaced before its first frame"
        )
    if not stimulus.reactions:
        for time in (stimulus.time - _TOGETHER, stimulus.time + _TOGETHER):
            _, state = run.states[bisect_right(run.states, time, key=itemgetter(0)) - 1]
            if _ignores(run, state):
                return Outcome(stimulus, "ignored", f"ignored while {state}")
    if run.end - stimulus.time < _CUT_OFF:
        return Outcome(stimulus, "cut_off", "the bag ends")
    if stimulus.reactions:
        return Outcome(stimulus, "dropped", f"{stimulus.reactions[0].name} never reached the face")
    strange = run.mind_map and not find(stimulus.label, run.mind_map.stimuli)
    why = "; the character file lacks this label" if strange else ""
    return Outcome(stimulus, "dropped", f"no reaction followed{why}")


def _ignores(run: Run, state: str) -> bool:
    if run.mind_map is None:
        return find(state, ["asleep"]) is not None
    return state in run.mind_map.states and run.mind_map.states[state].ignore_stimuli
