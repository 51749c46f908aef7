"""A text in the queue, and how far it has been said."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from face_behaviour.speech.markup import SentenceReader
from face_behaviour.speech.text.sentence import Sentence
from face_behaviour.speech.voices.spoken import Spoken, Voice

INTERRUPTED, CANCELLED = "interrupted", "cancelled"  # why a text ended early, through no fault


@dataclass(eq=False)
class Line:
    """A text to say. Its end may be still to come.

    Attributes:
        name: The id of its utterances.
        voice: For a speaker that has none of its own. None times the words without sound.
        on_word: Is told each word, and its number, as it begins.
        on_end: Is told once, of why it was not said in full; empty if it was.
        on_warning: Is told of broken markup.
        on_made: Is told each sentence as it is sent, and its start.
        paused: Its stream has stalled, so a full stop at the very end counts as a sentence's end.
        withheld: What has come of it so far may be reasoning, so none of it is to be read.
        sounds: Some of it has been sent with sound.
        over: It has been said, or was cut off.
        until: When what has been sent of it ends, in seconds.
        words: Those that are sent and have not begun, each with its start.
        problem: The first thing in it that the voice could not read, or why it ended early.
    """

    name: str
    reader: SentenceReader
    speed: float = 1.0
    voice: Voice | None = None
    on_word: Callable[[str, int], None] = lambda word, index: None
    on_end: Callable[[str], None] = lambda problem: None
    on_warning: Callable[[str], None] = lambda warning: None
    on_made: Callable[[Spoken, float], None] = lambda spoken, start: None
    paused: bool = False
    withheld: bool = False
    sounds: bool = False
    over: bool = False
    until: float = -math.inf
    words: deque[tuple[float, str]] = field(default_factory=deque)
    problem: str = ""
    _sentences: list[Sentence] = field(default_factory=list)
    _taken: int = 0
    _announced: int = 0
    _told: int = 0

    @property
    def exhausted(self) -> bool:
        """Whether its last sentence has been taken."""
        return self.peek() is None and self.reader.finished

    def peek(self) -> Sentence | None:
        """The next sentence, if it is whole."""
        if self.withheld:
            return None
        if self._taken == len(self._sentences):
            sentence = self.reader.read(self.paused)
            while self.reader.warnings:
                self.on_warning(self.reader.warnings.pop(0))
            if sentence is None:
                return None
            self._sentences.append(sentence)
        return self._sentences[self._taken]

    def take(self) -> Sentence | None:
        """As `peek`, and then go on to the one after it."""
        sentence = self.peek()
        self._taken += sentence is not None
        return sentence

    def unannounced(self) -> list[str]:
        """The words of each sentence that was taken since the last call, and never before."""
        fresh = self._sentences[self._announced : self._taken]
        self._announced += len(fresh)
        return [sentence.text for sentence in fresh if sentence.text]

    def tell_words(self, time: float) -> None:
        """Report the words that have begun by a time."""
        while self.words and self.words[0][0] <= time:
            self.on_word(self.words.popleft()[1], self._told)
            self._told += 1

    def start_again(self) -> None:
        """Go back to the first sentence, for another speaker."""
        self._taken, self._told, self.until = 0, 0, -math.inf
        self.words.clear()
