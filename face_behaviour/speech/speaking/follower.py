"""Finds the place in a text that another TTS has reached, as score following does for music.

The TTS says nothing of which sound is which word. So this is a hidden Markov model, filtered
forwards, with a state for each letter at each of several tempos. Speech moves it on. A pause is
evidence that a sentence, or less surely a clause, has just ended, and the shape of the lips is
evidence of the letter. None of that needs the language.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.speaking.spelling import LIKELIHOODS, UNKNOWN, letters_of
from face_behaviour.speech.text.composer import LONE_EXPRESSION
from face_behaviour.speech.text.sentence import Sentence
from face_behaviour.speech.text.splitting import LETTERS_A_SECOND
from face_behaviour.speech.utterance import Cue

_TEMPOS = np.geomspace(0.35, 3.0, 12)  # times `LETTERS_A_SECOND`
_USUAL_TEMPO, _TEMPO_SPREAD = 1.3, 0.3  # the spread is that of the logarithm
_QUICK = 2.4  # the tempo that is two such spreads above the usual one
_TEMPO_DRIFT = 0.15  # changes to a neighbouring tempo a second
_SHORT, _LONG = 0.03, 0.13  # seconds of silence that may be a pause, and that surely are one
_LEAST = 1e-9  # probability of any state within reach, so that the filter recovers from a mistake
_REACH = 100  # letters, behind the place found and ahead of it

# What follows a letter: how likely a short silence is there; a long one, given that; and none.
_IN_A_WORD, _WORD, _CLAUSE, _SENTENCE = range(4)
_PAUSES = np.array([0.02, 0.05, 0.5, 1.0])
_LONG_PAUSES = np.array([0.05, 0.1, 0.7, 1.0])
_RUNS_ON = np.array([1.0, 1.0, 1.0, 0.4])
_ONLY_A_SENTENCE = np.array([1e-12, 1e-12, 1e-12, 1.0])


class _Placed(NamedTuple):
    """A cue, from and to so many letters into the text. `last` is after its sentence's words."""

    cue: Cue
    start: float
    end: float
    last: bool


class TextFollower:
    """Follows one text, whose sentences are added as they go to the TTS.

    Args:
        step: Seconds that each call of `hear` stands for.

    Attributes:
        place: How many letters have begun. It never goes back.
        silence: Seconds since speech was last heard.
    """

    def __init__(self, step: float) -> None:
        self.place, self.silence = 0, math.inf
        self._step, self._last_start = step, 0
        self._spoken = 0.0  # seconds of speech so far
        # State 0 is before the first letter, and state n is in letter n, or in the pause after it.
        self._kinds, self._after = np.array([UNKNOWN]), np.array([_SENTENCE])
        prior = np.exp(-0.5 * (np.log(_TEMPOS / _USUAL_TEMPO) / _TEMPO_SPREAD) ** 2)
        self._belief: Floats = (prior / prior.sum())[:, None]  # (tempos, states)
        self._moving = np.minimum(_TEMPOS * LETTERS_A_SECOND * step, 1.0)[:, None]
        self._cues: deque[_Placed] = deque()
        self._expression: _Placed | None = None

    @property
    def ahead(self) -> float:
        """About how many seconds of the text are still to be heard."""
        return (len(self._after) - 1 - self.place) / LETTERS_A_SECOND

    @property
    def in_last_sentence(self) -> bool:
        """Whether the last sentence so far has begun, and is not over."""
        over = not self.ahead and self.paused
        return self.place > self._last_start and not over

    @property
    def may_be_behind(self) -> bool:
        """Whether words seem to be left, though a quick TTS would have said them all by now."""
        return bool(self.ahead) and self._spoken * _QUICK * LETTERS_A_SECOND >= len(self._after)

    @property
    def paused(self) -> bool:
        """Whether the speech is in a pause."""
        return self.silence >= _LONG

    @property
    def expression(self) -> Cue | None:
        """The expression over the word that is being said, or over the pause after it."""
        shown = self._expression
        return shown.cue if shown and self.place + self.paused / 2 <= shown.end else None

    def add(self, sentence: Sentence) -> None:
        """Expect a sentence after the others."""
        first = len(self._after) - 1
        letters = letters_of(sentence.words)
        edges = list(accumulate(map(len, letters), initial=0))
        self._kinds = np.append(self._kinds, np.fromiter(chain(*letters), int))
        after = np.full(edges[-1], _IN_A_WORD)
        for word, end in zip(sentence.words, edges[1:], strict=True):
            if word.text:
                after[end - 1] = _CLAUSE if word.ending else _WORD
        if len(after):
            after[-1], self._last_start = _SENTENCE, first
        self._after = np.concatenate([self._after, after])
        self._belief = np.pad(self._belief, ((0, 0), (0, len(after))))
        # An expression that goes on ends half a letter late, which is in the pause.
        for cue in sentence.cues(list(pairwise(edges)), edges[-1] + 0.5):
            last = cue.start == edges[-1]
            self._cues.append(_Placed(cue, first + cue.start, first + cue.end, last))

    def hear(self, shape: int | None) -> None:
        """Take one step of the sound: the shape of the lips, or None for silence."""
        voiced = shape is not None
        self._spoken += self._step * voiced
        before, self.silence = self.silence, 0.0 if voiced else self.silence + self._step
        if self.silence < _SHORT:
            self._advance(shape, resuming=before >= _SHORT)
        elif before < _SHORT:
            self._weigh(_PAUSES)
        elif before < _LONG <= self.silence:
            self._weigh(_LONG_PAUSES)

    def pause(self) -> None:
        """Learn that the silence that has begun is a long one."""
        while self.silence < _LONG:
            self.hear(None)

    def skip_to_end(self) -> None:
        """Take it that all has been said."""
        self._belief[:, -1] = self._belief.sum(axis=1)
        self._belief[:, :-1] = 0.0
        self.place, self.silence = len(self._after) - 1, math.inf

    def end_sentence(self) -> None:
        """Learn from the TTS that a sentence has ended here."""
        if self.silence < math.inf:
            self.silence = math.inf
            self._weigh(_ONLY_A_SENTENCE)

    def take_cues(self) -> list[Cue]:
        """The cues that have been reached since the last call, each from 0 to its likely length.

        An expression over words is not among them, as only the sound will show when it ends.
        """
        reached = []
        while self._cues:
            cue, start, end, last = self._cues[0]
            if not (start < self.place or (last and start == self.place and self.paused)):
                break
            self._cues.popleft()
            if cue.kind == "expression" and not last and end > start:
                self._expression = _Placed(cue, start, end, last)
            else:
                lone = cue.kind == "expression" and last
                length = LONE_EXPRESSION if lone else (end - start) / LETTERS_A_SECOND
                reached.append(replace(cue, start=0.0, end=length))
        return reached

    @property
    def _near(self) -> slice:
        return slice(max(self.place - _REACH, 0), self.place + _REACH)

    def _advance(self, shape: int | None, resuming: bool) -> None:
        belief, after = self._belief[:, self._near], self._after[self._near]
        if resuming:  # a pause has been paid for already, and it ends with the next letter
            leaving, arriving = belief.copy(), belief.copy()
        else:
            leaving = belief * self._moving
            arriving = leaving * _RUNS_ON[after]
        belief -= leaving
        belief[:, 1:] += arriving[:, :-1]
        belief[:, -1] += arriving[:, -1]
        drifting = _TEMPO_DRIFT * self._step * np.diff(belief, axis=0)
        belief[:-1] += drifting
        belief[1:] -= drifting
        if shape is not None:
            belief *= LIKELIHOODS[shape][self._kinds[self._near]]
        self._settle(belief)

    def _weigh(self, likelihoods: Floats) -> None:
        belief = self._belief[:, self._near]
        belief += _LEAST
        belief *= likelihoods[self._after[self._near]]
        self._settle(belief)

    def _settle(self, belief: Floats) -> None:
        """Scale the belief to a sum of 1, in place, and move the place up to its median."""
        belief /= belief.sum()
        median = int(belief.sum(axis=0).cumsum().searchsorted(0.5))
        self.place = max(self.place, self._near.start + median)
