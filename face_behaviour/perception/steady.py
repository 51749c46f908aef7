"""Turning a flickering stream of expression labels into one event for each expression."""

from __future__ import annotations

import math

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL, fold

_NO_EVIDENCE = ("unsure", "")

# Seconds for which a label must have led all others together:
_ONSET = 0.29  # to be established, from rest; longer than a blink
_CHANGE = 0.6  # to take over from another expression, or for rest to end one
_LONGEST_STEP = 0.5  # seconds that one label stands for: the period of the slowest source
_FIRST_STEP = 0.03  # and that the first of a run does, since it may have begun only just then
_FORGOTTEN = 3.0  # seconds without evidence after which nothing is known of the face


class Steady:
    """Tells when an expression is established, in labels that come at any rate.

    Each label gains the time for which it is seen, and loses the time for which others are.
    `neutral` is rest, and `unsure` is no evidence.

    Attributes:
        label: The expression that is held, or `neutral`.
    """

    def __init__(self) -> None:
        self.label = self._previous = NEUTRAL
        self._leads: dict[str, float] = {}  # seconds, of the labels that are not the held one
        self._last = self._evidenced = math.inf

    def feed(self, label: str, now: float) -> str | None:
        """Take the label seen at `now` seconds. Returns it once, when it becomes established."""
        if not math.isfinite(now):
            raise InputError(f"the time must be a finite number, not {now}")
        step, self._last = min(max(now - self._last, 0.0), _LONGEST_STEP), now
        if now - self._evidenced > _FORGOTTEN:
            self.label, self._previous, self._leads = NEUTRAL, NEUTRAL, {}
        if fold(label) in _NO_EVIDENCE:
            return None
        label, self._evidenced = NEUTRAL if fold(label) == NEUTRAL else label, now
        if label != self._previous and label not in self._leads:
            step = min(step, _FIRST_STEP)
        self._previous = label
        lead = self._leads.get(label, 0.0) + step
        self._leads = {other: held - step for other, held in self._leads.items() if held > step}
        if label == self.label:
            return None
        if lead < (_ONSET if self.label == NEUTRAL else _CHANGE):
            self._leads[label] = lead
            return None
        self.label, self._leads = label, {}
        return None if label == NEUTRAL else label
