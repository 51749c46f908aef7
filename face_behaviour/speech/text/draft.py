"""The sentence that is being put together: its words, the marks over them, and where it ends."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from face_behaviour.speech.text import splitting
from face_behaviour.speech.text.sentence import PAUSES, Mark, Sentence, Word

Marks = Mapping[str, Mark]  # by kind


class Draft:
    """Takes words one by one, and gives each sentence as soon as nothing can change it.

    Attributes:
        ready: The sentences that are whole, for the caller to take.
        count: How many words and pauses the text has had.
        silence: Seconds of pause after the sentence before, if nothing has been added since.
    """

    def __init__(self) -> None:
        self.ready: deque[Sentence] = deque()
        self.count = 0
        self.silence = 0.0
        self._words: list[Word] = []
        self._over: list[Marks] = []
        self._points: dict[Mark, None] = {}  # in order; 😂😂😂 is one laugh
        self._weight = 0
        self._last: int | None = None  # the last word that is no pause
        self._judged: Word | None = None  # that word, once it is known to wait for the next
        self._has_letters = False

    @property
    def has_words(self) -> bool:
        """Whether it has a word that has not been given."""
        return self._last is not None

    @property
    def is_under_way(self) -> bool:
        """Whether it has words, and no mark has ended them."""
        return self._last is not None and not splitting.closes(self._words[self._last])

    def ends_in(self, mark: Mark) -> bool:
        """Whether a mark is over its last word."""
        return self._last is not None and self._over[self._last].get(mark.kind) == mark

    def add(self, word: Word, marks: Marks) -> None:
        """Add a word or a pause. That may show that the words before it are a sentence."""
        if word.text and self._last is not None:
            self._words[self._last] = splitting.settle_dot(self._words, self._last, word)
            if not self.is_under_way:
                self._cut(len(self._words), marks)
        weight = splitting.spoken_letters(word)
        while self._weight and self._weight + weight > splitting.LONGEST_SENTENCE:
            self._cut(splitting.place_to_cut(self._words), marks)
        if word.text:
            self._last = len(self._words)
            self._has_letters = self._has_letters or any(c.isalnum() for c in word.text)
        self._words.append(word)
        self._over.append(marks)
        self._weight += weight
        self.count += 1
        self.silence = 0.0

    def add_point(self, mark: Mark) -> None:
        """Add a mark that comes before the next word."""
        self._points[replace(mark, first=len(self._words), stop=len(self._words))] = None

    def punctuate(self, token: str) -> None:
        """Add punctuation that stands apart from its word."""
        if self._last is not None:
            self._words[self._last] = splitting.punctuated(self._words[self._last], token)

    def join(self, clitic: str) -> None:
        """Add the `s` of `<emphasis>Bob</emphasis>'s` to its word."""
        if self._last is not None:
            host = self._words[self._last]
            if not host.ending and "'" not in host.text:
                joined = f"{host.text}'{clitic}"
                self._words[self._last] = replace(host, text=joined, written=joined)

    def colour(self, mark: Mark) -> None:
        """Put a mark over all of the words so far."""
        self._over = [{**marks, mark.kind: mark} for marks in self._over]

    def is_whole(self) -> bool:
        """Whether it has ended, whatever word may come next."""
        if self._last is None or self._words[self._last] is self._judged:
            return False
        if splitting.surely_closes(self._words, self._last):
            return True
        self._judged = self._words[self._last]
        return False

    def end(self, following: Marks) -> None:
        """End the sentence, if it has a word. The marks that are still open go on."""
        if self._last is not None:
            if self.is_under_way:
                self._words[self._last] = replace(self._words[self._last], ending=".")
            self._cut(len(self._words), following, with_last_points=True)

    def finish(self, lone: Word | None, marks: Marks) -> None:
        """End the text, perhaps with a pause in which an expression that has no words is seen."""
        if lone:
            self.add(lone, marks)
        self._cut(len(self._words), {}, with_last_points=True)

    def _cut(self, stop: int, following: Marks, with_last_points: bool = False) -> None:
        words, self._words = self._words[:stop], self._words[stop:]
        over, self._over = self._over[:stop], self._over[stop:]
        own = [point for point in self._points if point.first < stop + with_last_points]
        later = (point for point in self._points if point.first >= stop + with_last_points)
        self._points = {replace(p, first=p.first - stop, stop=p.first - stop): None for p in later}
        self._weight = sum(map(splitting.spoken_letters, self._words))
        self._last = self._last - stop if self._last is not None and self._last >= stop else None
        if not self._has_letters:  # signs alone say nothing
            words = [Word() if word.text else word for word in words]
        marks = (*_spans(over, self._over[0] if self._over else following), *own)
        if marks or any(word.text or word.pause for word in words):
            self.ready.append(Sentence(tuple(words), marks))
        self.silence = PAUSES[words[-1].ending] * words[-1].stretch(1.0) if words else 0.0


def _spans(over: list[Marks], following: Marks) -> Iterator[Mark]:
    """The marks over one sentence's words, counted from its start."""
    for kind in sorted({kind for marks in over for kind in marks}):
        end = 0
        for mark, run in groupby(marks.get(kind) for marks in over):
            start, end = end, end + len(list(run))
            if mark and mark.intensity:
                goes_on = end == len(over) and following.get(kind) == mark
                yield replace(mark, first=start, stop=end, goes_on=goes_on)
