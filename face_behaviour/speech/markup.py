"""Text with tags after VHML and SSML, read into sentences. See docs/markup.md."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from face_behaviour.core.errors import InputError, unknown
from face_behaviour.mind.events import check_name
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST, Mark, Sentence, Word
from face_behaviour.speech.text.splitting import (
    closes,
    punctuated,
    sentence_starts,
    settle_dot,
    split_words,
)
from face_behaviour.speech.text.tags import Tag, markup_error, scan
from face_behaviour.speech.utterance import look_directions

LONGEST_TEXT = 131_072  # characters
DEEPEST = 64  # tags within tags
LONE_EXPRESSION = 1.0  # seconds that an expression with no words after it is shown

EMOTIONS = (
    "afraid", "angry", "confused", "dazed", "disgusted", "happy", "neutral", "sad", "surprised",
    "anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise",
)  # fmt: skip
_GESTURES = {"nod": "nod", "agree": "nod", "shake": "shake", "disagree": "shake", "blink": "blink"}
_LOOKS = ("look", "look-left", "look-right", "look-up", "look-down", "look-away")
_BLOCKS = ("p", "s", "paragraph", "sentence")
_ACTIVE = (
    "expression", *EMOTIONS, "emphasis", "break", "pause", "prosody", *_GESTURES, *_LOOKS,
    "sub", "say-as", "person", *_BLOCKS,
)  # fmt: skip
_UNSPOKEN = ("desc", "metadata")
_PASSED = (
    "speak", "vhml", "voice", "lang", "phoneme", "audio", "mark", "bookmark", "lexicon", "lookup",
    "meta", "token", "w", "par", "seq", "media", "embed", "b", "i", "u", "em", "strong", "br",
)  # fmt: skip
_KNOWN = frozenset((*_ACTIVE, *_UNSPOKEN, *_PASSED))
_NEED_NO_CLOSING = ("break", "pause", "br")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")


class SentenceReader:
    """Reads a text that comes in pieces, a sentence at a time."""

    def __init__(self, expressions: Collection[str] = ()) -> None:
        self.warnings: list[str] = []
        self.retractions = 0
        self.reasoning = False
        self._expressions = expressions
        self._text = ""
        self._closed = False
        self._given = 0
        self._exhausted = False

    @property
    def finished(self) -> bool:
        """Whether the text is over, and all of it is read."""
        return self._closed and self._exhausted

    def write(self, piece: str) -> None:
        """Add the next piece of the text."""
        if len(self._text) + len(piece) > LONGEST_TEXT:
            raise InputError(f"the limit of a text is {LONGEST_TEXT} characters; say it in parts")
        self._text += piece

    def close(self) -> None:
        """End the text."""
        self._closed = True

    def read(self, paused: bool = False) -> Sentence | None:
        """The next whole sentence, or None if there is none yet."""
        try:
            sentences = parse_markup(self._text, self._expressions)
        except InputError as error:
            if self._closed and not self._exhausted:
                self.warnings.append(str(error))
                self._exhausted = True
            return None
        whole = self._closed or re.search(
            r"[a-z]{3}[.!?]" + (r"\s*$" if paused else r"\s+$"), self._text
        )
        if self._given >= len(sentences) - (not whole):
            self._exhausted = self._closed
            return None
        self._given += 1
        self._exhausted = self._closed and self._given == len(sentences)
        return sentences[self._given - 1]


def parse_markup(text: str, expressions: Collection[str] = ()) -> list[Sentence]:
    """Read text, with or without markup, into pieces that a voice says one at a time.

    Raises:
        InputError: The markup is broken, or the text is longer than `LONGEST_TEXT`.
    """
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"the text has {len(text)} characters, and the limit is {LONGEST_TEXT}; say it in parts"
        )
    reader = _Reader()
    for piece in scan(text, _KNOWN):
        if isinstance(piece, str):
            reader.add_text(piece)
            continue
        try:
            reader.add_tag(piece)
        except InputError as error:
            raise markup_error(text, piece.position, str(error)) from None
    if tag := reader.scopes[-1].tag:
        raise markup_error(
            text, tag.position, f"close it with </{tag.name}>, or write <{tag.name}/>"
        )
    return list(reader.sentences())


@dataclass(frozen=True)
class _Scope:
    """What holds inside a tag. Of each kind of mark, the innermost does."""

    tag: Tag | None = None
    first: int = 0
    rate: float = 1.0
    marks: Mapping[str, Mark] = field(default_factory=dict)
    own: Mark | None = None
    silent: bool = False
    spelled: bool = False


class _Reader:
    """Collects the words of a whole text, each with the marks over it, and then cuts them up."""

    def __init__(self) -> None:
        self.scopes = [_Scope()]
        self._words: list[Word] = []
        self._over: list[Mapping[str, Mark]] = []
        self._points: list[Mark] = []
        self._last_spoken: int | None = None
        self._last_of_block: int | None = None  # it ends its sentence, even as a short form
        self._waiting: Mapping[str, Mark] | None = None  # an empty expression, until its words come

    def add_text(self, text: str) -> None:
        scope = self.scopes[-1]
        if scope.silent:
            return
        if scope.spelled:
            text = re.sub(r"(\w)", r" \1", text.upper())
        if (clitic := re.match(r"['’][a-z]{1,2}\b", text)) and self._last_spoken is not None:
            host, text = self._words[self._last_spoken], text[clitic.end() :]
            if not host.ending and "'" not in host.text:  # as in <emphasis>Bob</emphasis>'s
                joined = f"{host.text}'{clitic[0][1:]}"
                self._words[self._last_spoken] = replace(host, text=joined, written=joined)
        emphasis = scope.marks["emphasis"].intensity if "emphasis" in scope.marks else 0.0
        for count, paragraph in enumerate(_PARAGRAPH.split(text)):
            if count:
                self._end_sentence()
            for token in split_words(paragraph):
                last = self._last_spoken
                if isinstance(token, Word):
                    if last is not None and last != self._last_of_block:
                        self._words[last] = settle_dot(self._words, last, token)
                    self._last_spoken = len(self._words)
                    self._add(
                        replace(token, rate=scope.rate, emphasis=emphasis, spelled=scope.spelled)
                    )
                elif last is not None:
                    self._words[last] = punctuated(self._words[last], token)

    def add_tag(self, tag: Tag) -> None:
        if tag.name not in _KNOWN and ":" not in tag.name:  # vendors' tags have a prefix
            raise InputError(unknown("tag", tag.name, _ACTIVE))
        if tag.name in _BLOCKS:
            self._end_sentence()
        if tag.name in _NEED_NO_CLOSING:
            if tag.opens and tag.name != "br":
                self._add(Word(pause=tag.seconds()))
            return
        if tag.opens:
            self._open(tag)
        if tag.closes:
            self._close(tag)

    def sentences(self) -> Iterator[Sentence]:
        if self._waiting:
            self._words.append(Word(pause=LONE_EXPRESSION))
            self._over.append(self._waiting)
        has_words = any(c.isalnum() for word in self._words for c in word.text)
        words = [w if has_words or not w.text else Word() for w in self._words]  # only signs
        starts = sentence_starts(words)
        points: list[list[Mark]] = [[] for _ in starts]
        for point in self._points:
            number = bisect_right(starts, point.first) - 1
            at = point.first - starts[number]
            points[number].append(replace(point, first=at, stop=at))
        for (first, stop), own in zip(pairwise([*starts, len(words)]), points, strict=True):
            marks = (*self._spans(first, stop), *own)
            if marks or any(word.text or word.pause for word in words[first:stop]):
                yield Sentence(tuple(words[first:stop]), marks)

    def _add(self, word: Word) -> None:
        self._words.append(word)
        self._over.append(self.scopes[-1].marks)
        self._waiting = None

    def _end_sentence(self) -> None:
        self._last_of_block = self._last_spoken
        if self._last_spoken is not None and not closes(word := self._words[self._last_spoken]):
            self._words[self._last_spoken] = replace(word, ending=".")

    def _open(self, tag: Tag) -> None:
        if len(self.scopes) > DEEPEST:
            raise InputError(f"tags may be nested {DEEPEST} deep")
        outer, mark = self.scopes[-1], _mark_of(tag, len(self._words))
        if alias := tag.name == "sub" and tag.attributes.get("alias"):
            self.add_text(alias)
        rate = outer.rate * (tag.rate() if tag.name == "prosody" else 1.0)
        spelled = tag.attributes.get("interpret-as") in ("characters", "spell-out", "digits")
        self.scopes.append(
            _Scope(
                tag,
                len(self._words),
                min(max(rate, SLOWEST), FASTEST),
                {**outer.marks, mark.kind: mark} if mark else outer.marks,
                mark,
                outer.silent or bool(alias) or tag.name in _UNSPOKEN,
                outer.spelled or spelled,
            )
        )

    def _close(self, tag: Tag) -> None:
        scope = self.scopes[-1]
        if not scope.tag:
            raise InputError(f"there is no <{tag.name}> to close")
        if scope.tag.name != tag.name:
            raise InputError(f"</{scope.tag.name}> must come first")
        self.scopes.pop()
        if not scope.own or scope.first < len(self._words) or scope.own.kind == "emphasis":
            return
        if scope.own.kind != "expression":
            self._points.append(scope.own)
        elif tag.name != "person":  # as in VHML, an empty one holds for the words after it
            self.scopes[-1] = replace(self.scopes[-1], marks=scope.marks)
            self._waiting = scope.marks

    def _spans(self, first: int, stop: int) -> Iterator[Mark]:
        """The marks over one sentence's words, counted from its start."""
        over = self._over[first:stop]
        following = self._over[stop] if stop < len(self._over) else {}
        for kind in sorted({kind for marks in over for kind in marks}):
            end = 0
            for mark, run in groupby(marks.get(kind) for marks in over):
                start, end = end, end + len(list(run))
                if mark and mark.intensity:
                    goes_on = end == len(over) and following.get(kind) == mark
                    yield replace(mark, first=start, stop=end, goes_on=goes_on)


def _mark_of(tag: Tag, at: int) -> Mark | None:
    given, value = tag.attributes, ""
    if tag.name in _GESTURES or tag.name == "emphasis":
        kind = _GESTURES.get(tag.name, tag.name)
    elif tag.name in _LOOKS:
        kind = "look"
        value = " ".join(look_directions(tag.name[len("look-") :] or given.get("direction", "")))
    elif tag.name in EMOTIONS:
        kind, value = "expression", tag.name
    elif tag.name == "expression" or (tag.name == "person" and "disposition" in given):
        key = "name" if tag.name == "expression" else "disposition"
        kind, value = "expression", given.get(key, "")
        check_name("the expression", value)
    else:
        return None
    return Mark(kind, at, at, value, tag.intensity())
