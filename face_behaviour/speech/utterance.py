"""Timed sounds, and the cues that go with them. Both are checked when they are made."""

from __future__ import annotations

import re
from dataclasses import dataclass

from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.mind.events import check_name, check_range

ALPHABETS = ("arpabet", "ipa", "oculus", "rhubarb", "level", "pose")
CUES = ("word", "emphasis", "expression", "nod", "shake", "look", "blink")

LONGEST_UTTERANCE = 3600.0  # seconds
MOST_SYMBOLS = 100_000
MOST_CUES = 50_000
ROUNDING = 0.011  # seconds by which a time may come too early; some tools round to hundredths


@dataclass(frozen=True)
class Cue:
    """Something that is tied to the words.

    Attributes:
        kind: One of `CUES`.
        start: Seconds from the utterance's start.
        end: Seconds from there too. For a gesture that takes its own time, it equals `start`.
        value: The word; the expression's name; or where to look, as in `left` or `up right`.
        intensity: From 0 to 1.
    """

    kind: str
    start: float
    end: float
    value: str = ""
    intensity: float = 1.0

    def __post_init__(self) -> None:
        if self.kind not in CUES:
            raise UnknownNameError("kind of cue", self.kind, CUES)
        start, end = _checked_span("a cue's start", "a cue's end", self.start, self.end)
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "end", end)
        check_name("a cue's value", self.value, required=False)
        check_range("a cue's intensity", self.intensity)


@dataclass(frozen=True)
class Utterance:
    """A stretch of speech, such as one sentence.

    A time that rounding has put just before 0, or just before the one it follows, is moved there.

    Attributes:
        symbols: In `alphabet`. Time between them is silence. In `level`, each is a loudness from
            0 to 1 as text, for sound whose phonemes are not known. In `pose`, each is the mouth's
            articulators, as numbers with spaces between.
        starts: When each symbol starts, in seconds from the utterance's start, in order.
        ends: When each symbol ends.
        alphabet: One of `ALPHABETS`.
    """

    symbols: tuple[str, ...] = ()
    starts: tuple[float, ...] = ()
    ends: tuple[float, ...] = ()
    alphabet: str = "arpabet"
    cues: tuple[Cue, ...] = ()
    text: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        if self.alphabet not in ALPHABETS:
            raise UnknownNameError("alphabet", self.alphabet, ALPHABETS)
        check_name("an utterance's id", self.id, required=False)
        counts = len(self.symbols), len(self.starts), len(self.ends)
        if len(set(counts)) > 1:
            raise InputError(
                "symbols, starts and ends must be equally long, not {}, {} and {}".format(*counts)
            )
        if counts[0] > MOST_SYMBOLS or len(self.cues) > MOST_CUES:
            raise InputError(f"an utterance may have {MOST_SYMBOLS} symbols and {MOST_CUES} cues")
        starts, ends, previous = list(self.starts), list(self.ends), 0.0
        for index, span in enumerate(zip(self.starts, self.ends, strict=True)):
            if not previous <= span[0] <= span[1] <= LONGEST_UTTERANCE:
                start, end = _checked_span(f"starts[{index}]", f"ends[{index}]", *span)
                if start < previous - ROUNDING:
                    raise InputError(
                        f"starts[{index}], of {quote(self.symbols[index])}, is before the one"
                        f" ahead of it: {start:g} s and {previous:g} s"
                    )
                starts[index], ends[index] = max(start, previous), max(end, previous)
            previous = starts[index]
        object.__setattr__(self, "starts", tuple(starts))
        object.__setattr__(self, "ends", tuple(ends))

    @property
    def duration(self) -> float:
        """Seconds from its start to the end of its last symbol or cue."""
        return max((*self.ends, *(cue.end for cue in self.cues)), default=0.0)


def look_directions(text: str) -> list[str]:
    """The words of a look's direction: `away`, or one or two of left, right, up and down."""
    parts = re.findall(r"[^\s,_-]+", text.lower())
    counts = [sum(part in axis for part in parts) for axis in (("left", "right"), ("up", "down"))]
    if parts != ["away"] and (max(counts) != 1 or sum(counts) != len(parts)):
        raise InputError(
            f"a direction is left, right, up, down, two as in 'up left', or away, not {quote(text)}"
        )
    return parts


def _checked_span(first: str, second: str, start: float, end: float) -> tuple[float, float]:
    for name, time in ((first, start), (second, end)):
        if not -ROUNDING <= time <= LONGEST_UTTERANCE:
            raise InputError(
                f"{name} must be in seconds, from 0 to {LONGEST_UTTERANCE:g}, not {time:g}"
            )
    if end < start - ROUNDING:
        raise InputError(f"{second} is before {first}: {end:g} s and {start:g} s")
    return max(0.0, start), max(0.0, start, end)
