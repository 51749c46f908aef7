"""Which stamps to believe, since another node's clock may be wrong."""

from __future__ import annotations

import math

from face_behaviour.core.arrays import within
from face_behaviour.speech.utterance import Utterance

STALE = 2.0  # seconds; an event with an older stamp has it from another clock
_LONGEST_SILENCE = 3.0  # seconds before an utterance, after the speech before it
_LONGEST_PAUSE = 600.0  # the same, while earlier speech of its sender is still under way
_LEAST_DELAY = 0.25  # seconds by which even an utterance of no length may come late


def event_time(stamp: float | None, now: float) -> float:
    """When an event happened: at its stamp, unless that is unset, ahead of now, or stale."""
    return stamp if stamp and 0 <= now - stamp < STALE else now


class UtteranceClock:
    """Finds the start of each utterance, also where its sender's clock is wrong.

    A stamp that cannot be right makes the utterance start on arrival. The same correction then
    holds for the sender's further sentences, so that they keep their distances.

    Attributes:
        correction: The seconds that were added to the last stamp.
        silent_from: When the speech so far ends.
    """

    def __init__(self) -> None:
        self.correction = 0.0
        self.silent_from = -math.inf
        self._sender = ""

    def start(self, utterance: Utterance, stamp: float | None, sender: str, now: float) -> float:
        """The start of an utterance, by this clock. One with no stamp starts now."""
        if stamp is None:
            self.silent_from = now + utterance.duration
            return now
        earliest = now - within(utterance.duration, _LEAST_DELAY, STALE)
        free = max(now, self.silent_from)
        # Each trial is a correction, and the latest start that is believable with it.
        trials = [(0.0, free + _LONGEST_SILENCE)]
        if sender == self._sender and now < self.silent_from + _LONGEST_SILENCE:
            trials.insert(0, (self.correction, free + _LONGEST_SILENCE))
        if sender == self._sender and now < self.silent_from:
            trials.append((self.correction, free + _LONGEST_PAUSE))
        fitting = (shift for shift, latest in trials if earliest <= stamp + shift <= latest)
        self.correction, self._sender = next(fitting, now - stamp), sender
        self.silent_from = stamp + self.correction + utterance.duration
        return stamp + self.correction
