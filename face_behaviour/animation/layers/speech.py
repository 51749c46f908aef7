"""The speech layer."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.lips import Lips
from face_behaviour.animation.layers.prosody import LEAD_IN, Prosody
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face.rig import Rig
from face_behaviour.speech.lips import babble
from face_behaviour.speech.lips.articulation import LEAD, Articulation
from face_behaviour.speech.lips.loudness import LevelFollower
from face_behaviour.speech.lips.passage import Passage
from face_behaviour.speech.lips.pose_track import PoseTrack
from face_behaviour.speech.lips.visemes import HOLD
from face_behaviour.speech.utterance import Utterance

# Seconds around an utterance in which level and `speaking` are not heeded. They are of the same
# voice, and would fill the breath between two sentences.
_BEFORE, _AFTER = 2 * LEAD, 0.45
_BABBLE_AHEAD = 2.5  # seconds; more than the solver looks ahead
_BREATH = 0.7  # seconds of silence within which a speaker is still talking
_REVIEW = 0.1  # seconds between two looks at what is to be said next, while there is any speech


class Speech:
    """Moves the mouth by the best that is known: timed sounds or poses, loudness, or `speaking`.

    Args:
        rig: The face whose lips must meet.
        rng: For the made-up syllables.
        inputs: This layer keeps their `talking` up to date.
        prosody: Is shown what is said next, for the head and the brows.
    """

    def __init__(
        self,
        rig: Rig,
        rng: np.random.Generator,
        inputs: LayerInputs,
        prosody: Prosody,
    ) -> None:
        self.due = self._next_review = math.inf
        self._rig, self._rng, self._inputs, self._prosody = rig, rng, inputs, prosody
        self._timed, self._babble, self._loudness = Articulation(), Articulation(), LevelFollower()
        self._posed = PoseTrack()
        self._sources = (self._timed, self._posed, self._loudness, self._babble)  # the best first
        self._lips: Lips | None = None  # made when first needed, as most of a crowd never speaks
        self._speaking = False
        self._said = self._talked = -math.inf  # the last review in an utterance, and in any speech

    def busy(self, time: float) -> bool:
        """Whether something is playing or queued."""
        end = max(self._timed.end, self._posed.end)
        return self._speaking or end > time or self._loudness.voiced(time)

    def say(self, utterance: Utterance, start: float, now: float) -> None:
        """Play an utterance from `start`, in place of whatever was to come from then on.

        The mouth needs `LEAD` seconds of notice to be ready for the first sound.
        """
        if not math.isfinite(start):
            raise InputError(f"an utterance's start must be a time in seconds, not {start}")
        if utterance.alphabet == "pose":
            self._posed.add(utterance, start, now)
            if self._timed.end <= start:  # as a rule, one more piece of the same phrase
                self._next_review = now if self._next_review == math.inf else self._next_review
                self.due = min(self.due, self._next_review, self._posed.due)
                return
            self._timed.add(Passage(Utterance(), start), now)
        else:
            self._timed.add(Passage(utterance, start), now)
            self._posed.cut(start)
        self._prosody.revise(start)
        self.due = self._next_review = now

    def cancel(self, utterance_id: str, now: float) -> None:
        """Drop the utterances with that id, or all of them if it is empty."""
        self._timed.cancel(utterance_id, now)
        self._posed.cancel(utterance_id)
        self.due = self._next_review = now

    def set_speaking(self, flag: bool, now: float) -> None:
        """Say whether a voice is speaking. A repeat does nothing."""
        if flag != self._speaking:
            self._speaking = flag
            self.due = self._next_review = now

    def set_level(self, level: float, now: float) -> None:
        """Take the voice's loudness, in any linear scale or in decibels."""
        if accent := self._loudness.hear(level, now, heed=not self._has_timing(now)):
            self._prosody.stress(accent, now)
        starts = self._next_review == math.inf and self._loudness.voiced(now)
        if starts or self._babble.end > now:
            self._next_review = now
        self.due = min(self.due, self._next_review, self._loudness.due)

    def plan(self, time: float) -> None:
        """Extend the curves that have run out."""
        self._lips = self._lips or Lips(self._rig)
        if time >= self._next_review:
            self._review(time)
        self.due = self._next_review
        for source in self._sources:
            if source.due <= time:
                source.plan(time)
            if source.due < self.due:
                self.due = source.due

    def prepare(self, time: float) -> None:
        """Solve now what the mouth needs by `time`."""
        self._timed.prepare(time)
        self._babble.prepare(time)

    def apply(self, time: float, face: Floats) -> None:
        """Move the mouth of the channels, in place."""
        if self._lips and self.due < math.inf:
            pose = None
            for source in self._sources:
                if source.due < math.inf and (lower := source.pose(time)) is not None:
                    pose = lower if pose is None else _over(pose, lower)
            if pose is not None:
                self._lips.shape(pose, face)

    def _has_timing(self, time: float) -> bool:
        return (
            time - self._said < _AFTER
            or self._timed.sounds(time, time + _BEFORE)
            or self._posed.covers(time - _AFTER, time + _BEFORE)
        )

    def _review(self, time: float) -> None:
        """Start or stop the babble, show the prosody what is next, and note whether it talks."""
        if self._timed.sounds(time, time):
            self._said = self._talked = time
        if not self._speaking or self._has_timing(time) or self._loudness.live(time):
            self._babble.cancel("", time)
        else:
            while self._babble.end < time + _BABBLE_AHEAD:
                start = max(self._babble.end, time)
                self._babble.add(Passage(babble.phrase(self._rng), start), time)
        until, voiced = time + _REVIEW + LEAD_IN, self._loudness.voiced(time)
        passages: list[Passage | PoseTrack]
        passages = [*self._timed.during(time, until), *self._babble.during(time, until)]
        if self._posed.next_sound(time - _REVIEW, until) is not None:
            passages.append(self._posed)
        self._prosody.follow(passages, voiced, time, _REVIEW)
        posed = self._posed.next_sound(time - _REVIEW, time) is not None
        if voiced or posed or self._babble.end > time:
            self._talked = time
        self._inputs.talking = time - self._talked < _BREATH
        self._next_review = time + _REVIEW if self._inputs.talking or self.busy(time) else math.inf


def _over(upper: Floats, lower: Floats) -> Floats:
    """One pose, and as much of another as it leaves room for."""
    return upper + max(1 - float(upper[HOLD]), 0.0) * lower
