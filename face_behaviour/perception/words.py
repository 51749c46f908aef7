"""What is said, as stimuli: by phrases, and else by an appraiser or by its sentiment."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from face_behaviour.core.names import loose
from face_behaviour.perception.phrases import Phrases

POSITIVE, NEGATIVE = "positive_words", "negative_words"
LONGEST_SPEECH = 2000  # characters that are read of one message

TextAppraiser = Callable[[str], Mapping[str, float] | None]  # emotions' weights, each from 0 to 1

# VADER was made for reviews and posts. Said to a robot, these carry no feeling.
_SMALL_TALK = ("yes", "yeah", "no", "ok", "okay", "sure", "please", "help", "play", "stop", "want")


class Words:
    """Reads one utterance at a time.

    Args:
        phrases: By the label that they give.
        threshold: The size of a sentiment, from 0 to 1, that makes a stimulus. None makes none.

    Attributes:
        appraiser: A user's, which takes the sentiment's place for as long as it does not give None.
        appraised: The label and the weights of its last answer.
    """

    def __init__(self, phrases: Mapping[str, Phrases], threshold: float | None) -> None:
        self._phrases, self._threshold = phrases, threshold
        self.appraiser: TextAppraiser | None = None
        self.appraised: dict[str, Mapping[str, float]] = {}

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
        if self.appraiser and (weights := self.appraiser(text)) is not None:
            if not any(weights.values()):
                return {}
            label = f"heard_{loose(max(weights, key=weights.__getitem__))}"
            self.appraised = {label: weights}
            return {label: 1.0}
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
