"""Which stamps to believe, since another node's clock may be wrong."""

from __future__ import annotations

import math

from face_behaviour.speech.utterance import Utterance

STALE = 2.0  # seconds; an event with an older stamp has it from another clock
LATEST_START = 1.0  # seconds by which an utterance may have started before it arrives
EARLIEST_START = 3.0  # seconds of silence, after the speech before it, that one may ask for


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
        earliest = now - min(LATEST_START, utterance.duration)
        latest = max(now, self.silent_from) + EARLIEST_START
        goes_on = sender == self._sender and now < self.silent_from + EARLIEST_START
        trials = (self.correction, 0.0) if goes_on else (0.0,)
        fitting = (shift for shift in trials if earliest <= stamp + shift <= latest)
        self.correction, self._sender = next(fitting, now - stamp), sender
        self.silent_from = stamp + self.correction + utterance.duration
        return stamp + self.correction
