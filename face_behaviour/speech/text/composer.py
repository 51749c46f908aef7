"""Makes sentences of what the scanner finds, with tags and directions tied to their words."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from face_behaviour.core.errors import InputError, quote, unknown
from face_behaviour.core.names import NEUTRAL
from face_behaviour.speech.text import tags
from face_behaviour.speech.text.draft import Draft, Marks
from face_behaviour.speech.text.scanning.directions import Direction, Directions
from face_behaviour.speech.text.scanning.events import BlockEnd, Event, ItemNumber, Problem, Text
from face_behaviour.speech.text.scopes import Scopes, mark_of
from face_behaviour.speech.text.sentence import Mark, Word
from face_behaviour.speech.text.splitting import WordSplitter, needs_next_word, surely_closes
from face_behaviour.speech.text.tags import Tag

LONE_EXPRESSION = 1.0  # seconds that an expression with no words after it is shown
LONGEST_TOKEN = 2000  # characters without a space that are kept together, as in a web address
MOST_UNKNOWN_TAGS = 8  # that are answered with the nearest name, which is slow to find
STRESS = Mark("emphasis", 0, 0, intensity=0.6)  # of Markdown's italics and bold

_EMPTY = ("break", "pause", "br", "hr", "img")
_MAY_STAY_OPEN = ("s", "p", "li")  # <s> and </s> are also where a model's text starts and ends
_CLITIC = re.compile(r"['’]([a-z]{1,2})\b")
_SPACES = re.compile(r"(\s+)")
# Chinese and Japanese have no space after a sentence, so the next character shows its end.
_CLOSERS = "」』｣”’）)】》〉"
_WIDE_END = re.compile(rf"[。｡！？][{_CLOSERS}]{{0,3}}(?=[^。｡！？!?.…{_CLOSERS}])")
_PLAIN_END = re.compile(r"([^\W\d_]+(?:['’-][^\W\d_]+)*)(?:\.|[!?。！？]+)")


class Composer:
    """Its sentences are in `draft.ready`. How a text's characters are grouped changes nothing."""

    def __init__(self, directions: Directions, warn: Callable[[str], None]) -> None:
        self.draft = Draft()
        self._directions, self._warn = directions, warn
        self._scopes, self._splitter = Scopes(warn), WordSplitter()
        self._token = ""  # the characters since the last space
        self._stressed = self._after_tag = False
        self._unshown: Marks | None = None  # an expression, until its words come
        self._trailing: Mark | None = None  # an emotion after a sentence's last word so far
        self._directed_at = -1  # how many words came before the last emotion
        self._sentence_start = 0
        self._unknown: set[str] = set()

    def add(self, event: Event) -> None:
        """Take the next thing in the text."""
        if isinstance(event, Text):
            self._add_text(event)
            return
        if isinstance(event, Problem):
            self._warn(event.message)
            return
        self._flush()
        if isinstance(event, Tag):
            self._add_tag(event)
            self._after_tag = True
        elif isinstance(event, BlockEnd):
            self._end_sentence()
            self._splitter.in_quotes = False
        elif self._scopes.inner.silent:
            return
        elif isinstance(event, ItemNumber):
            self._add_word(Word(event.written[:-1], event.written, ","))
        else:
            self._direct(event)

    def end_if_plain(self) -> None:
        """Take a last plain word and its full stop for a sentence's end, though no space came."""
        found = _PLAIN_END.fullmatch(self._token.rpartition("，")[2])
        if found and not self._splitter.in_quotes:
            word = Word(found[1], found[0], "." if found[0][-1] == "." else "!")
            if surely_closes([word], 0):
                self._space()
        elif not self._token and self.draft.is_whole():
            self._end_sentence()

    def finish(self) -> None:
        """End the text."""
        self._flush()
        self._settle_trailing()
        for name in self._scopes.names:
            if name not in _MAY_STAY_OPEN:
                self._warn(f"<{name}> is not closed; close it with </{name}>, or write <{name}/>")
        if self._unshown and not self.draft.is_under_way:  # as it would be if a space had come
            self._end_sentence()
        lone = Word(pause=LONE_EXPRESSION) if self._unshown else None
        self.draft.finish(lone, self._unshown or {})

    def _add_text(self, event: Text) -> None:
        if self._scopes.inner.silent:
            return
        for part in filter(None, _SPACES.split(event.text)):
            if part.isspace():
                self._space()
                continue
            searched = max(len(self._token) - 4, 0)
            self._token += part
            self._stressed |= event.stressed
            while (end := _WIDE_END.search(self._token, searched, LONGEST_TOKEN)) or len(
                self._token
            ) >= LONGEST_TOKEN:
                stop, searched = end.end() if end else LONGEST_TOKEN, 0
                self._token, rest = self._token[:stop], self._token[stop:]
                self._space()
                self._token, self._stressed = self._token + rest, event.stressed and bool(rest)

    def _space(self) -> None:
        if self._token.endswith(" "):
            return
        if len(self._token) < LONGEST_TOKEN and needs_next_word(self._token):
            self._token += " "
            return
        self._flush()
        self._after_tag = False
        if self.draft.is_whole():
            self._end_sentence()

    def _flush(self) -> None:
        text, self._token = self._token, ""
        if text and self._after_tag and (clitic := _CLITIC.match(text)):
            self.draft.join(clitic[1])
            text = text[clitic.end() :]
        self._add_words(text)
        self._stressed = False

    def _add_words(self, text: str) -> None:
        if self._scopes.inner.spelled:
            text = re.sub(r"(\w)", r" \1", text.upper())
        for token in self._splitter.split(text) if text else ():
            if isinstance(token, Word):
                self._add_word(token)
            else:
                self.draft.punctuate(token)

    def _add_word(self, word: Word) -> None:
        scope = self._scopes.inner
        marks = {"emphasis": STRESS, **scope.marks} if self._stressed else scope.marks
        if word.text:
            if not self.draft.is_under_way:
                self._settle_trailing()
                self._sentence_start = self.draft.count
            emphasis = marks["emphasis"].intensity if "emphasis" in marks else 0.0
            word = replace(word, rate=scope.rate, emphasis=emphasis, spelled=scope.spelled)
            self._trailing = None
        self.draft.add(word, marks)
        if word.text or word.pause >= LONE_EXPRESSION:
            self._unshown = None

    def _end_sentence(self) -> None:
        self._settle_trailing()
        for kind in tags.GESTURES.values():  # an unclosed <nod> is not to nod at every sentence
            if (mark := self._scopes.inner.marks.get(kind)) and mark.first < self.draft.count:
                self._scopes.set_everywhere(kind, None)
        self.draft.end(self._scopes.inner.marks)

    def _settle_trailing(self) -> None:
        """An emotion at a sentence's end, as in `I am sorry 😢`, is that of the whole sentence."""
        if self._trailing:
            self.draft.colour(self._trailing)
            if self._unshown and self._unshown.get("expression") == self._trailing:
                self._unshown = None
            self._trailing, self._directed_at = None, -1

    def _direct(self, direction: Direction) -> None:
        if direction.unknown:
            self._warn(f"the direction {quote(direction.unknown)} names no expression or gesture")
        if emotion := direction.emotion:
            mark = None if emotion.value == NEUTRAL else emotion
            self._scopes.set_everywhere("expression", mark)
            self._unshown = {"expression": mark} if mark and not self.draft.ends_in(mark) else None
            follows = self.draft.has_words if direction.is_emoji else self.draft.is_under_way
            if follows and (self._trailing or self._directed_at < self._sentence_start):
                self._trailing = mark
            self._directed_at = self.draft.count
        for gesture in direction.gestures:
            self.draft.add_point(gesture)
        if direction.pause:
            self._add_word(Word(pause=direction.pause))

    def _add_tag(self, tag: Tag) -> None:
        if tag.name not in tags.KNOWN and not self._directions.is_expression(tag.name):
            self._pass_over(tag)
            return
        if tag.name in tags.BLOCKS or tag.name in tags.HTML_BLOCKS:
            self._end_sentence()
        if tag.name in _EMPTY:
            if tag.opens and tag.name in ("break", "pause"):
                self._add_word(Word(pause=max(self._seconds(tag) - self.draft.silence, 0.0)))
        elif (not tag.opens or self._open(tag)) and tag.closes:
            self._close(tag)

    def _pass_over(self, tag: Tag) -> None:
        is_vendors = ":" in tag.name
        ends_direction = not tag.opens and self._directions.shows(tag.name)
        if not (is_vendors or ends_direction or tag.name in self._unknown):
            self._unknown.add(tag.name)
            if len(self._unknown) <= MOST_UNKNOWN_TAGS:
                self._warn(unknown("tag", tag.name, tags.ACTIVE))

    def _seconds(self, tag: Tag) -> float:
        try:
            return tag.seconds()
        except InputError as error:
            self._warn(f"<{tag.name}>: {error}")
            return replace(tag, attributes={}).seconds()

    def _open(self, tag: Tag) -> bool:
        mark = mark_of(tag, self.draft.count, self._warn)
        if mark and mark.kind == "expression":
            if self._directions.is_gesture(mark.value):
                self.draft.add_point(mark)
                mark = None
            else:
                self._directed_at = self.draft.count
        if tag.name == "sub" and not self._scopes.inner.silent:
            self._add_words(tag.attributes.get("alias", ""))
        return self._scopes.open(tag, mark, self.draft.count)

    def _close(self, tag: Tag) -> None:
        scope = self._scopes.close(tag.name)
        if not scope:
            if tag.name not in _MAY_STAY_OPEN:
                self._warn(f"there is no <{tag.name}> for </{tag.name}> to close")
        elif scope.own and scope.first == self.draft.count and scope.own.kind != "emphasis":
            if scope.own.kind != "expression":
                self.draft.add_point(scope.own)
            elif tag.name != "person":  # as in VHML, an empty one holds for the words after it
                self._scopes.hold(scope.own)
                self._unshown = self._scopes.inner.marks
