"""Acting on an utterance's cues as their words come."""

from __future__ import annotations

import heapq
import math
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from face_behaviour.animation.directing.tags import Tags
from face_behaviour.animation.layers.blinks import Blinks
from face_behaviour.animation.layers.gaze import Gaze
from face_behaviour.animation.layers.gestures import Gestures
from face_behaviour.animation.layers.prosody import NOTICE, Prosody
from face_behaviour.animation.scheduler import first_after
from face_behaviour.core.errors import InputError
from face_behaviour.speech.utterance import MOST_CUES, ROUNDING, Cue, Utterance, look_directions

_DIRECTIONS = {"left": (0.4, 0.0), "right": (-0.4, 0.0), "up": (0.0, -0.28), "down": (0.0, 0.28)}
_LOOK = 0.9  # seconds of a look that wraps no words
_LINGER = 0.5  # seconds for which an expression outlasts its words, and so bridges two sentences
_GAP = 0.02  # seconds between two events at least, however close together the cues are


@dataclass(order=True)
class _TimedCue:
    time: float
    end: float = field(compare=False)
    cue: Cue = field(compare=False)
    utterance: str = field(compare=False)
    facial: bool = field(default=False, compare=False)  # known once it is due
    begun: bool = field(default=False, compare=False)  # its gestures have been made


class SpeechCues:
    """Passes each cue to its layer. When a nested expression ends, the outer one shows again.

    Args:
        rng: Chooses the side of a look `away`.
        gestures: Makes the nods and the shakes.
        prosody: Makes the emphases, and gives way to the nods and the shakes.
        gaze: Makes the looks.
        blinks: Makes the blinks.
        tags: Shows the expressions.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        gestures: Gestures,
        prosody: Prosody,
        gaze: Gaze,
        blinks: Blinks,
        tags: Tags,
    ) -> None:
        self._rng, self._gestures, self._gaze, self._blinks = rng, gestures, gaze, blinks
        self._prosody, self._tags, self.due = prosody, tags, math.inf
        self._waiting: list[_TimedCue] = []
        self._spans: list[_TimedCue] = []

    def add(self, utterance: Utterance, start: float, now: float) -> None:
        """Take an utterance's cues, in place of those that were to come from its start on.

        An expression that goes on from the last utterance of the same id is one span with it.
        """
        due = [
            _TimedCue(start + cue.start - NOTICE, start + cue.end, cue, utterance.id)
            for cue in utterance.cues
            if cue.kind != "word"
        ]
        kept = [old for old in self._waiting if old.time + NOTICE < start or old.end == start]
        for old in (earlier := [*kept, *self._spans]):
            old.end = min(old.end, max(start, old.time))
        fresh = _join([old for old in earlier if old.utterance == utterance.id], due)
        self._waiting = sorted([*kept, *fresh])[:MOST_CUES]
        self.due = now

    def cancel(self, utterance_id: str, now: float) -> None:
        """Drop the cues of the utterances with that id, or all of them if it is empty."""
        self._waiting, self._spans = (
            sorted(due for due in cues if utterance_id and due.utterance != utterance_id)
            for cues in (self._waiting, self._spans)
        )
        self.due = now

    def plan(self, time: float) -> None:
        """Act on the cues that are due. One that cannot be shown is passed over."""
        while self._waiting and self._waiting[0].time <= time:
            due = heapq.heappop(self._waiting)
            if due.end + _LINGER > time:
                with suppress(InputError):
                    self._act(due, time)
        self._spans = [span for span in self._spans if time < span.end + _LINGER]
        facial = [span for span in self._spans if span.facial]
        if inner := max(facial, key=lambda s: (time < s.end, s.time, -s.end), default=None):
            with suppress(InputError):
                self._show(inner, time)
        else:
            self._tags.release(time)
        ends = [span.end + more for span in self._spans for more in (0.0, _LINGER)]
        self.due = max(first_after(time, *ends, *(d.time for d in self._waiting[:1])), time + _GAP)

    def offer_face(self, time: float) -> None:
        """Learn that whatever had the face has let go, so that an expression may come back."""
        if self._spans:
            self.due = min(self.due, time)

    def _show(self, span: _TimedCue, time: float) -> None:
        begun, span.begun = span.begun, True
        if self._tags.wanted != (span.cue.value, span.cue.intensity):
            if not begun:
                self._tags.gesture(span.cue, time)
            self._tags.show(span.cue, time)
        elif time < span.end:
            self._tags.resume(time)

    def _act(self, due: _TimedCue, time: float) -> None:
        cue = due.cue
        if cue.kind == "expression":
            due.facial = self._tags.resolve(cue.value).facial
            if not due.facial:
                self._tags.gesture(cue, time)
            if due.facial or _is_span(due):
                self._spans.append(due)
        elif cue.kind == "emphasis":
            self._prosody.emphasise(cue.intensity, time)
        elif cue.kind == "look":
            away = _DIRECTIONS["left" if self._rng.random() < 0.5 else "right"]
            sides = [_DIRECTIONS.get(word, away) for word in look_directions(cue.value or "away")]
            yaw, pitch = (cue.intensity * np.sum(sides, axis=0)).tolist()
            self._gaze.glance((yaw, pitch), time, max(due.end, time + _LOOK))
        elif cue.kind == "blink":
            self._blinks.blink(time)
        else:
            self._prosody.give_way(time, self._gestures.make(cue.kind, cue.intensity, time))


def _is_span(timed: _TimedCue) -> bool:
    return timed.cue.kind == "expression" and timed.cue.end > timed.cue.start


def _join(earlier: list[_TimedCue], later: list[_TimedCue]) -> list[_TimedCue]:
    """Lengthen the last earlier spans by the first later ones that repeat them. Return the rest."""
    old, new = list(filter(_is_span, earlier)), list(filter(_is_span, later))
    if not (old and new):
        return later
    reached, first = max(span.end for span in old), min(span.time for span in new)
    if first >= reached + _LINGER:
        return later
    last = {(s.cue.value, s.cue.intensity): s for s in old if s.end > reached - ROUNDING}
    rest = []
    for timed in later:
        opens = _is_span(timed) and timed.time < first + ROUNDING
        if opens and (same := last.get((timed.cue.value, timed.cue.intensity))):
            same.end = max(same.end, timed.end)
        else:
            rest.append(timed)
    return rest
