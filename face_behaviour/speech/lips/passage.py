"""An utterance at its place in time, read only as far as playback has come."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from face_behaviour.speech.lips import phonemes
from face_behaviour.speech.lips.phonemes import Phoneme
from face_behaviour.speech.lips.visemes import LOUDEST
from face_behaviour.speech.text.questions import sentence_ends
from face_behaviour.speech.utterance import ROUNDING, Utterance

_MOST_A_SECOND = 200  # symbols; of more than any mouth can show, some are passed over
_SHORTEST_SPAN = 0.1  # seconds; a shorter one may have as many symbols as this one
_NUCLEUS = 0.6  # the share of a diphthong that its first target takes
_MARKS_IN_A_ROW = 4
_NEIGHBOURS = 8  # symbols on each side, that a vowel's length is compared with
_LONG = 1.15  # a vowel so many times as long as its neighbours counts as stressed
_FULL_ACCENT = 0.18  # seconds of vowel
_PEAK_REACH, _PEAK_LEVEL = 0.2, 0.55  # a peak is the loudest within these seconds, and this loud
_AUDIBLE = 0.05  # the least loudness that is a sound
_PAUSE = 0.18  # seconds of silence that end a phrase; the closure of a stop is shorter
_LONG_PAUSE = 0.55  # seconds; longer than that of a full stop, and shorter than a chuckle
REMAINDER = 0.6  # a phrase is not cut where less than this share of its length would be left
_SYLLABLE = 0.2  # seconds from the start of a stressed vowel to the end of its syllable


class Segment(NamedTuple):
    """A time in which the mouth aims at one viseme, or at `size` times its opening."""

    start: float
    end: float
    viseme: str
    size: float = 1.0


class Ending(Enum):
    """What follows a phrase."""

    RUNS_ON = "runs on"
    PAUSE = "pause"
    STATEMENT = "statement"
    QUESTION = "question"

    @property
    def closes(self) -> bool:
        """Whether the sentence is over."""
        return self is Ending.STATEMENT or self is Ending.QUESTION


class Phrase(NamedTuple):
    """A stretch of speech with no pause in it, from its first sound to the end of its last."""

    start: float
    end: float
    ending: Ending


class Passage:
    """An utterance whose symbols have been checked, and the time at which it is said.

    Attributes:
        start: When it starts, in the animator's seconds, as are all times here.
        end: When it ends. Bring it forward to cut the passage short.
    """

    def __init__(self, utterance: Utterance, start: float) -> None:
        phonemes.check(utterance)
        self.utterance = utterance
        self.start = start
        self.end = start + max(utterance.ends, default=0.0)

    def segments(self, since: float, until: float) -> Iterator[Segment]:
        """What the mouth aims at in a span of time, in order."""
        said = self.utterance
        for index in self._indices(since, until, earlier=1):
            start = self.start + said.starts[index]
            end = min(self.start + said.ends[index], self.end)
            if said.alphabet == "level":
                yield Segment(start, end, LOUDEST, float(said.symbols[index]))
                continue
            *firsts, last = self._visemes(index)
            if firsts:
                length = (end - start) * (_NUCLEUS if len(firsts) == 1 else 1 / (len(firsts) + 1))
                for viseme in firsts:
                    yield Segment(start, start + length, viseme)
                    start += length
            yield Segment(start, end, last)

    def holds(self, since: float, until: float) -> Iterator[tuple[float, float]]:
        """The parts of a span in which speech has the mouth. A long pause leaves it to gestures."""
        starts, ends = self.utterance.starts, self.utterance.ends
        spans, first, quiet = [], 0.0, 0.0  # in the utterance's own time
        for index in self._indices(since - _LONG_PAUSE, until + _LONG_PAUSE, earlier=1):
            if starts[index] - quiet > _LONG_PAUSE:
                spans.append((first, quiet))
                first = starts[index]
            quiet = ends[index]
        for begins, stops in (*spans, (first, quiet)):
            start, end = max(self.start + begins, since), min(self.start + stops, until, self.end)
            if start < end:
                yield start, end

    def accents(self, since: float, until: float) -> Iterator[tuple[float, float]]:
        """The start and the strength, up to 1, of each stressed syllable in a span of time."""
        judge = self._peak if self.utterance.alphabet == "level" else self._stress
        for index in self._indices(since, until):
            if strength := judge(index):
                yield self.start + self.utterance.starts[index], strength

    def next_sound(self, since: float, until: float) -> float | None:
        """The first time in a span at which something sounds, if there is one."""
        if since < min(until, self.end):
            for index in self._indices(since, until, earlier=1):
                if self.start + self.utterance.ends[index] > since and self._sounds(index):
                    return max(self.start + self.utterance.starts[index], since)
        return None

    def phrase(self, start: float, length: float) -> Phrase:
        """The phrase from a sound on. It goes to the next pause or the end of the sentence.

        If that is much further off than `length` seconds, it is cut after a stressed syllable.
        """
        said, (times, endings) = self.utterance, self._sentence_ends
        sentence = min(bisect_right(times, start + ROUNDING), len(times) - 1)
        close, horizon, end = times[sentence], start + (1 + REMAINDER) * length, start
        for index in self._indices(start, min(close - ROUNDING, horizon + _PAUSE), earlier=1):
            if self.start + said.starts[index] > end + _PAUSE:
                break
            if self._sounds(index):
                end = max(end, self.start + said.ends[index])
        if end > horizon:
            cut = start + length
            vowels = [vowel for vowel, _ in self.accents(cut - 2 * _SYLLABLE, cut)]
            return Phrase(start, vowels[-1] + _SYLLABLE if vowels else cut, Ending.RUNS_ON)
        closes = close < self.end + _PAUSE and self.next_sound(end, close - ROUNDING) is None
        return Phrase(start, min(end, self.end), endings[sentence] if closes else Ending.PAUSE)

    @cached_property
    def _sentence_ends(self) -> tuple[list[float], list[Ending]]:
        """In order. The last is the end of the last sound."""
        said = self.utterance
        sounding = (n for n in reversed(range(len(said.symbols))) if self._sounds(n))
        last = said.ends[next(sounding, -1)]
        ends = {
            self.start + min(time, last): Ending.QUESTION if asks else Ending.STATEMENT
            for time, asks in sorted(sentence_ends(said).items())
        }
        return list(ends), list(ends.values())

    def _sounds(self, index: int) -> bool:
        if self.utterance.alphabet == "level":
            return float(self.utterance.symbols[index]) > _AUDIBLE
        return self._phoneme(index) is not phonemes.SILENCE

    def _indices(self, since: float, until: float, earlier: int = 0) -> range:
        starts, until = self.utterance.starts, until if until < self.end else self.end
        first = bisect_left(starts, since - self.start)
        first = first - earlier if first > earlier else 0
        last = bisect_left(starts, until - self.start)
        if last - first <= _MOST_A_SECOND * _SHORTEST_SPAN:
            return range(first, last)
        most = _MOST_A_SECOND * max(until - since, _SHORTEST_SPAN)
        return range(first, last, max(int((last - first) / most), 1))

    def _phoneme(self, index: int) -> Phoneme:
        if not 0 <= index < len(self.utterance.symbols):
            return phonemes.SILENCE
        return phonemes.phoneme(self.utterance.symbols[index], self.utterance.alphabet)

    def _visemes(self, index: int) -> tuple[str, ...]:
        """A stress mark by itself looks like the sound after it; any other, like the one before."""
        own = self._phoneme(index)
        if own.visemes:
            return own.visemes
        for distance in range(1, _MARKS_IN_A_ROW):
            if visemes := self._phoneme(index + (distance if own.stress else -distance)).visemes:
                return visemes[:1] if own.stress else visemes[-1:]
        return phonemes.SILENCE.visemes

    @cached_property
    def _marks_stress(self) -> bool:
        alphabet, symbols = self.utterance.alphabet, phonemes.sample(self.utterance)
        return any(phonemes.phoneme(symbol, alphabet).stress is not None for symbol in symbols)

    def _length(self, index: int) -> float:
        return self.utterance.ends[index] - self.utterance.starts[index]

    def _stress(self, index: int) -> float:
        own = self._phoneme(index)
        if not own.vowel:
            return 0.0
        stressed = self._marked(index) if self._marks_stress else self._long(index)
        return min(0.4 + 0.6 * self._length(index) / _FULL_ACCENT, 1.0) if stressed else 0.0

    def _marked(self, index: int) -> bool:
        """Whether a vowel has a primary stress, or is the first after one."""
        for earlier in range(index, index - _NEIGHBOURS, -1):
            sound = self._phoneme(earlier)
            if earlier < index and sound.vowel:
                break
            if sound.stress is not None:
                return sound.stress == 1
        return False

    def _long(self, index: int) -> bool:
        if self._phoneme(index).visemes == ("schwa",):
            return False
        near = range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1)
        others = [self._length(n) for n in near if n != index and self._phoneme(n).vowel]
        if not others:
            return True
        # Among vowels that are much alike, the longest will do.
        return self._length(index) >= min(_LONG * sum(others) / len(others), max(others) - ROUNDING)

    def _peak(self, index: int) -> float:
        starts, symbols = self.utterance.starts, self.utterance.symbols
        level = float(symbols[index])
        if level < _PEAK_LEVEL:
            return 0.0
        first = max(bisect_left(starts, starts[index] - _PEAK_REACH), index - _MOST_A_SECOND)
        last = min(bisect_right(starts, starts[index] + _PEAK_REACH), index + _MOST_A_SECOND)
        levels = [float(symbol) for symbol in symbols[first:last]]
        return level if first + levels.index(max(levels)) == index else 0.0
