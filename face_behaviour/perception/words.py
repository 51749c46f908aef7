"""What is said, as stimuli: by phrases, and else by its sentiment."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from face_behaviour.perception.phrases import Phrases

POSITIVE, NEGATIVE = "positive_words", "negative_words"
LONGEST_SPEECH = 2000  # characters that are read of one message

# VADER was made for reviews and posts. Said to a robot, these carry no feeling.
_SMALL_TALK = ("yes", "yeah", "no", "ok", "okay", "sure", "please", "help", "play", "stop", "want")


class Words:
    """Reads one utterance at a time.

    Args:
        phrases: By the label that they give.
        threshold: The size of a sentiment, from 0 to 1, that makes a stimulus. None makes none.
    """

    def __init__(self, phrases: Mapping[str, Phrases], threshold: float | None) -> None:
        self._phrases, self._threshold = phrases, threshold

    @property
    def labels(self) -> list[str]:
        """All that it can give."""
        return [*self._phrases, *(() if self._threshold is None else (POSITIVE, NEGATIVE))]

    @property
    def lacks_library(self) -> bool:
        """Whether sentiment is asked for, and cannot be had."""
        return self._threshold is not None and _analyser() is None

    def read(self, text: str, locale: str = "") -> dict[str, float]:
        """Labels, in the order in which they were said, and their intensities."""
        text = text[:LONGEST_SPEECH]
        places = {label: phrases.find(text) for label, phrases in self._phrases.items()}
        if found := sorted((at, label) for label, at in places.items() if at is not None):
            return {label: 1.0 for _, label in found}
        english = locale[:2].lower() in ("", "en")  # the lexicon's only language
        if self._threshold is None or not english or _analyser() is None:
            return {}
        if any(phrases.mentioned(text) for phrases in self._phrases.values()):
            return {}  # "don't be stupid" is no praise, though VADER would turn it into that
        plain = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        score = float(_analyser().polarity_scores(plain)["compound"])
        if not score or abs(score) < self._threshold:
            return {}
        return {POSITIVE if score > 0 else NEGATIVE: abs(score)}


@cache
def _analyser() -> Any:
    try:
        from vaderSentiment import vaderSentiment  # noqa: PLC0415 - an extra
    except ImportError:
        return None
    analyser = vaderSentiment.SentimentIntensityAnalyzer()
    for word in _SMALL_TALK:
        analyser.lexicon.pop(word, None)
    return analyser
