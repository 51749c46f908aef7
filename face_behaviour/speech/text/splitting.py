"""From running text to words, and from words to sentences that are quick to synthesise."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from face_behaviour.speech.text.normalisation import ABBREVIATIONS, ADDRESS, SIGNS
from face_behaviour.speech.text.sentence import Word

LONGEST_WORD = 40  # characters; a longer run is said in pieces
LONGEST_SENTENCE = 200  # letters' worth of speech: about 13 s
LETTERS_A_DIGIT, LETTERS_AN_IDEOGRAPH, LETTERS_A_SECOND = 8, 4, 15

_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "−": "-", "—": "— ", "。": ". ", "、": ", ", "।": ". ", "؟": "?", "،": ","}
)
_UNSEEN = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_RUN_ON = re.compile(r"(\.\.\.|--|(?<=[\u3040-\u9fff])[,;:!?])(?=\w)")
_TRAILING = "%°$€£¥+#"
_ENDINGS = (("?", "?"), ("!", "!"), ("..", ";"), (".", "."), (";", ";"), (":", ":"))
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-HJ-Z]")


def tokens(text: str) -> list[str]:
    """What stands between the spaces, without odd Unicode, and none of it very long."""
    text = unicodedata.normalize("NFKC", _UNSEEN.sub("", re.sub("[™®℠]", "", text)))
    text = _RUN_ON.sub(r"\1 ", _CONTROL.sub(" ", text).translate(_PLAIN))
    found = []
    for token in text.split():
        if len(token) <= LONGEST_WORD:
            found.append(token)
        elif address := ADDRESS.search(token[: 2 * LONGEST_WORD]):  # only its host is said
            found.append(address[0] + ending_of(token[-1]))
        else:
            found += [token[at : at + LONGEST_WORD] for at in range(0, len(token), LONGEST_WORD)]
    return found


def to_word(token: str) -> Word | None:
    """The word in a token, or None if it is only punctuation or emoji."""
    if token.isalnum() or token in SIGNS:
        return Word(token, token)
    letters = [at for at, character in enumerate(token) if character.isalnum()]
    if not letters:
        return None
    first, stop = letters[0], letters[-1] + 1
    while stop < len(token) and (
        token[stop] in _TRAILING or unicodedata.category(token[stop]).startswith("M")
    ):
        stop += 1
    while first and (
        token[first - 1] in "$€£¥#@"
        or (token[first - 1] in "-+.<" and re.match(r"[$€£¥]?\d", token[first:]))
    ):
        first -= 1
    text, after = token[first:stop], token[stop:]
    if after.startswith(".") and (text.lower() in ABBREVIATIONS or _INITIALS.fullmatch(text)):
        after = after[1:]
    return Word(text, token, ending_of(after))


def ending_of(punctuation: str) -> str:
    """The one mark that stands for some punctuation."""
    for mark, ending in _ENDINGS:
        if mark in punctuation:
            return ending
    return "," if any(mark in punctuation for mark in ",—–-)") else ""


def punctuated(word: Word, token: str) -> Word:
    """A word with the punctuation that follows it at a distance, as after a closing tag."""
    ending = ending_of(token)
    if not ending or len(word.written) > 2 * LONGEST_WORD:
        return word
    written = word.written + (" " if token[0] in "—–-" else "") + token
    return replace(word, written=written, ending=word.ending if closes(word) else ending)


def closes(word: Word) -> bool:
    """Whether its punctuation ends a sentence."""
    return word.ending in (".", "!", "?")


def sentence_starts(words: Sequence[Word]) -> list[int]:
    """Where to cut: after full stops, and in a long sentence at a comma, or else anywhere."""
    starts, closed = [0], False
    total = comma = total_at_comma = 0
    for index, word in enumerate(words):
        weight = _weight(word)
        if word.text and closed:
            starts.append(index)
            total = comma = 0
        while total and total + weight > LONGEST_SENTENCE:
            starts.append(comma or index)
            total, comma = total - total_at_comma if comma else 0, 0
        total += weight
        if word.text:
            closed = closes(word)
            if word.ending and total > LONGEST_SENTENCE / 5:
                comma, total_at_comma = index + 1, total
    return starts


def _weight(word: Word) -> int:
    """About how many letters it would take to write what is said."""
    if word.text.isascii() and word.text.isalpha():
        return len(word.text) + 1
    figures = sum(character.isdigit() or character in SIGNS for character in word.text)
    ideographs = sum(character >= "\u3040" for character in word.text)
    extra = figures * (LETTERS_A_DIGIT - 1) + ideographs * (LETTERS_AN_IDEOGRAPH - 1)
    return len(word.text) + 1 + extra + int(word.pause * LETTERS_A_SECOND)
