"""Replies whose parts are named: by the keys of JSON, or by headings such as `Thought:`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from face_behaviour.speech.text.scanning.reasoning import ReasoningFilter
from face_behaviour.speech.text.scanning.vocabulary import LABELS, words

# A key goes by its last word, as `spoken_text` and `facialExpression` do.
_SPEECH_KEYS = words("""
    text speech say speak response reply answer message content dialogue utterance sentence output
""")
# Any word of a key may show that it holds reasoning, a tool's arguments or the other side's turn.
_UNSPOKEN_KEYS = words("""
    think thinking thought thoughts reason reasoning rationale analysis monologue plan
    arguments parameters args input user
""")
_OBJECT_END = "}"

_JSON = re.compile(r'(?:```(?:json)?\s{1,8})?(?:\[\s{0,16})?\{\s{0,16}"', re.IGNORECASE)
_UNFINISHED_JSON = re.compile(r"`{1,2}|(?:```[json]{0,4})?[\s\[{]{0,42}", re.IGNORECASE)
# A string ends only before what may follow one, as models forget to escape their quotes.
_JSON_PART = re.compile(r'"((?:[^"\\]|\\.|"(?!\s{0,32}(?:[:}\]]|,\s*"|,?\s*\Z)))*)"?(\s*:)?|[{}]')
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')

_ANSWER = r"\n[*# ]{0,4}(?:(?:Final )?Answer|Response|Reply):\**"
# What opens a reply's reasoning, and a pattern for what ends it
_HEADINGS = {
    **dict.fromkeys(("Thought:", "Thinking:", "Reasoning:", "Thinking Process:"), _ANSWER),
    **dict.fromkeys(("**Thought:", "**Thinking:", "**Reasoning:"), _ANSWER),
    "analysis": "assistantfinal",  # channels whose special tokens a server has left out
    "Thinking...\n": r"\.\.\.done thinking\.",
    "Here is my thought process:": "Here is my response:",
    "Here are my reasoning steps:": r"\[BEGIN FINAL RESPONSE\]",
}
_LONGEST_END = 32  # characters that such a pattern matches, at most
_FIELDS = ("Emotion:", "Expression:", "Gesture:", "Mood:")
_FIELD = re.compile(r"(\w+): ?([\w ,]{0,24})(\n|\Z)")


class StructuredReply:
    """Turns such a reply into plain words and directions, and passes any other on as it is.

    Only a reply's start can make it one. Its parts are held back until they are whole: the emotion
    may follow the words, and reasoning that no answer follows was the answer.
    """

    def __init__(self) -> None:
        self._held = ""
        self._is_plain = False
        self._searched = self._depth = 0  # how far the end has been looked for; of JSON's brackets
        self._in_string = False

    @property
    def is_open(self) -> bool:
        """Whether the text so far ends within JSON, or within reasoning under a heading."""
        return self._searched > 0

    def feed(self, piece: str, last: bool = False) -> str:
        """The text that is now ready to be read."""
        if self._is_plain:
            return piece
        self._held, passed = self._held + piece, ""
        while not self._is_plain and (part := self._next_part(last)):
            passed, self._held, self._searched = passed + part[1], self._held[part[0] :], 0
        return passed

    def _next_part(self, last: bool) -> tuple[int, str] | None:
        """How much of the held text is dealt with, and what takes its place."""
        text = self._held
        if space := len(text) - len(text.lstrip()):
            return space, text[:space]
        if _JSON.match(text):
            if not (end := self._end_of_json(last)):
                return None
            if (spoken := _from_json(text[:end])) is not None:
                return end, spoken
        elif heading := next((one for one in _HEADINGS if text.startswith(one)), None):
            start, self._searched = max(self._searched - _LONGEST_END, 0), len(text)
            found = re.compile(_HEADINGS[heading]).search(text, start)
            if found and (last or found.end() < len(text)):
                return found.end(), ""
            if not last:
                return None
        elif text.startswith(_FIELDS) and (field := _FIELD.match(text)):
            return (field.end(), f"[{field[1]}: {field[2]}]\n") if field[3] or last else None
        elif not last and _may_become_one(text):
            return None
        self._is_plain = True
        return len(text), text

    def _end_of_json(self, last: bool) -> int:
        """Where the JSON and its fence end, or 0 if that has not come."""
        text, at = self._held, self._searched
        while at < len(text):
            sign = text[at]
            if sign == '"':
                self._in_string = not self._in_string
            elif self._in_string:
                at += sign == "\\"
            elif sign in "}]" and self._depth == 1:
                end = text.find("```", at) + 3 if text[0] == "`" else at + 1
                if end <= at:
                    break
                self._depth = 0
                return end
            else:
                self._depth += (sign in "{[") - (sign in "}]")
            at += 1
        self._searched = at
        return len(text) if last else 0


def _may_become_one(text: str) -> bool:
    starts = (one.startswith(text) for one in (*_HEADINGS, *_FIELDS))
    return any(starts) or bool(_UNFINISHED_JSON.fullmatch(text))


def _from_json(text: str) -> str | None:
    """Each object's directions and then its words, or None if the JSON is data and no reply."""
    parts, directions, said, others, is_reply = [], "", "", "", False
    for key, value in (*_fields(text), (_OBJECT_END, "")):
        named = _words_of(key)
        if key == _OBJECT_END:
            parts.append(directions + (said or others))
            directions = said = others = ""
        elif _UNSPOKEN_KEYS.intersection(named):
            is_reply = True
        elif named[-1] in LABELS and re.fullmatch(r"[\w ,]{1,48}", value):
            directions, is_reply = f"{directions}[{named[-1]}: {value}] ", True
        elif named[-1] in _SPEECH_KEYS and value:
            said, is_reply = said + _paragraph(value), True
        elif value.endswith((".", "!", "?")):  # a sentence under a key that is not known
            others += _paragraph(value)
    return "".join(parts) if is_reply else None


def _words_of(key: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", key)] or [""]


def _paragraph(value: str) -> str:
    """Tags that were escaped have got past the first filter."""
    return ReasoningFilter().feed(value, last=True)[0] + "\n\n"


def _fields(text: str) -> Iterator[tuple[str, str]]:
    """Each key, alone and then with each of its strings, from JSON that may be broken.

    An object under a key that is not spoken is passed over whole.
    """
    key, hidden = "", 0
    for part in _JSON_PART.finditer(text):
        if part[0] == "{":
            hidden += bool(hidden or _UNSPOKEN_KEYS.intersection(_words_of(key)))
        elif hidden:
            hidden -= part[0] == "}"
        elif part[0] == "}" or part[2]:
            key = part[1] if part[2] else _OBJECT_END
            yield key, ""
        else:
            yield key, _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), part[1])
