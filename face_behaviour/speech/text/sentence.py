"""Words to be said, with what the markup ties to them, before anything has a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from face_behaviour.speech.utterance import Cue

Span = tuple[float, float]  # seconds

# Seconds of silence after each ending, in read speech at a normal rate.
PAUSES = {"": 0.0, ",": 0.25, ";": 0.35, ":": 0.35, ".": 0.5, "!": 0.5, "?": 0.5}
SLOWEST, FASTEST = 0.25, 4.0  # times the normal rate
EMPHASIS_STRETCH = 0.25  # how much longer a fully emphasised word takes


@dataclass(frozen=True)
class Word:
    """One word as it is written, or, with no text, a pause.

    Attributes:
        text: Without the punctuation round it.
        written: With it.
        ending: The key of `PAUSES` that its punctuation amounts to.
        rate: Times the normal rate.
        emphasis: From 0 to 1.
        pause: Seconds, if it has no text. It replaces the pause of the ending before it.
        spelled: It is one character of a word that is spelled out.
    """

    text: str = ""
    written: str = ""
    ending: str = ""
    rate: float = 1.0
    emphasis: float = 0.0
    pause: float = 0.0
    spelled: bool = False

    @property
    def dotted(self) -> bool:
        """Whether a single dot follows it directly, which may be that of a short form."""
        after = self.written.partition(self.text)[2] if self.text else ""
        return after.startswith(".") and not after.startswith("..")

    def stretch(self, speed: float) -> float:
        """How many times longer than normal it takes."""
        rate = min(max(self.rate * speed, SLOWEST), FASTEST)
        return (1 + EMPHASIS_STRETCH * self.emphasis) / rate


@dataclass(frozen=True)
class Mark:
    """A cue over `words[first:stop]`, or just before `words[first]` if that is empty.

    Attributes:
        goes_on: The next sentence takes it up, so it lasts through the pause between them.
    """

    kind: str
    first: int
    stop: int
    value: str = ""
    intensity: float = 1.0
    goes_on: bool = False


@dataclass(frozen=True)
class Sentence:
    """As much as a voice says in one go."""

    words: tuple[Word, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        """Its words and their punctuation, without markup."""
        return " ".join(word.written for word in self.words if word.text)

    def silence_after(self, index: int, speed: float) -> float:
        """Seconds of silence that a word's punctuation asks for, or that a pause is."""
        word = self.words[index]
        if not word.text:
            return word.pause / speed
        if index + 1 < len(self.words) and not self.words[index + 1].text:
            return 0.0
        return PAUSES[word.ending] * word.stretch(speed)

    def cues(self, spans: Sequence[Span], duration: float) -> tuple[Cue, ...]:
        """The words and marks as cues, in order, given when each of `words` is said."""
        cues = [
            Cue("word", start, end, word.text)
            for word, (start, end) in zip(self.words, spans, strict=True)
            if word.text
        ]
        starts = [*(start for start, _ in spans), spans[-1][1] if spans else 0.0]
        for mark in self.marks:
            start = end = starts[mark.first]
            if mark.stop > mark.first:
                end = duration if mark.goes_on else spans[mark.stop - 1][1]
            cues.append(Cue(mark.kind, start, end, mark.value, mark.intensity))
        return tuple(sorted(cues, key=lambda cue: cue.start))
