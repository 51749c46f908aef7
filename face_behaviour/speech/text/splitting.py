"""From running text to words, and from words to sentences that are quick to synthesise."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from face_behaviour.speech.text.english.abbreviations import ends_sentence
from face_behaviour.speech.text.english.dates import MONTH
from face_behaviour.speech.text.english.signs import (
    CURRENCY_SIGNS,
    FRACTIONS,
    SIGNS,
    SUPERSCRIPTS,
)
from face_behaviour.speech.text.english.units import PERIODS
from face_behaviour.speech.text.normalisation import ADDRESS
from face_behaviour.speech.text.sentence import Word

LONGEST_WORD = 40  # characters; a longer run is said in pieces
LONGEST_SENTENCE = 200  # letters' worth of speech: about 13 s
LETTERS_A_DIGIT, LETTERS_AN_IDEOGRAPH, LETTERS_A_SECOND = 8, 4, 15
WORDS_OF_CONTEXT = 4  # before a dot: enough for a house number and a street's name
CHARACTERS_OF_CONTEXT = 8  # before a sign: enough for the "9 a.m." of a range

_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "—": "— ", "。": ".", "、": ",", "؟": "?", "،": ",", "؛": ";", "〜": "~"}
    | dict.fromkeys("।॥۔։።។။", ". ")
    | dict.fromkeys("‽⸮፧", "? ")
    | dict.fromkeys("‐‑‒", "-")
)
_UNSEEN = re.compile(
    "[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff™®℠]"
    r"|\x1b\[[\d;]*[A-Za-z]"  # a terminal's colour code
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_FOLDED = re.compile(f"[^{SUPERSCRIPTS}{FRACTIONS}″]+")  # NFKC would make 102 of 10²
_FALSE_DEGREE = re.compile(r"[º˚](?=[CF]\b)")
_QUOTE = re.compile('["“”]')
_TOKEN = re.compile(r"\S+")
_UNDECIDED = re.compile(r"[-–*/·^:→~#]|->|\S*(?:\d['’]|№)")
_FEET = re.compile(r"(?<=\d)['’](?= (?:tall|high|long|wide|deep)\b)")
# No space follows the marks of Chinese and Japanese. Closing quotes belong to the words before.
_WIDE_MARKS = re.compile(
    r"(?:[。｡、､！？；]|(?<!\d)[，：．]|[，：．](?!\d)|(?<=[\u3040-\u9fff」』])[,;:!?.])"
    r"[。！？!?.…]*[」』｣”’）)】》〉]*"
)
_RUN_ON = re.compile(r"(\.\.\.|--)(?=\w)")
# A mark that stands alone is punctuation, unless it is between two numbers or letters of a sum.
_OPERATOR = re.compile(
    rf"(?:(?<=[\d%°){SUPERSCRIPTS}{FRACTIONS}] )|(?<=\d[apAP][mM] )|(?<=\d [apAP][mM] )"
    rf"|(?<=[ap]\.m\. )|(?<=\b[b-z] ))(?:[-–*/·^:→~]|->)(?= (?:[-({CURRENCY_SIGNS}]?\d|[b-z]\b))"
    rf"|(?<=\d )(?:[-–](?= {MONTH}\b)|/(?= (?:{PERIODS})\b))"
    rf"|(?:~|(?<=\w )#)(?= [{CURRENCY_SIGNS}]?\d)"
)
_LEADING = re.compile(
    rf"(?:(?:\+/-|[<>]=?|(?<!~)~|[-−+±≈≤≥√§])?[-−]?[{CURRENCY_SIGNS}]?-?(?<!\.)\.?(?=[\d{FRACTIONS}])"
    rf"|[{CURRENCY_SIGNS}#@°√]+|/(?=[a-z]))"
)
_TRAILING = f"%‰°+#×★′″{CURRENCY_SIGNS}"
# One of each kind of word that can show a dot to be that of a short form
_FOLLOWERS = ("and", "5", "Lee", "Mai")
_ENDINGS = (("?", "?"), ("!", "!"), ("..", ";"), (".", "."), (";", ";"), (":", ":"))


class WordSplitter:
    """Splits a text that is given to it from one space to the next.

    Attributes:
        in_quotes: A quotation is open, so the next `"` is no sign of inches.
    """

    def __init__(self) -> None:
        self.in_quotes = False
        self._before = ""

    def split(self, text: str) -> Iterator[Word | str]:
        """The words, none of them very long, and the punctuation that stands alone."""
        if not (text.isascii() and text.isalnum()):
            text = self._plain(text)
        start, text = len(self._before), self._before + text
        self._before = text[-CHARACTERS_OF_CONTEXT:] + " "
        for match in _TOKEN.finditer(text, start):
            token = match[0]
            if _OPERATOR.match(text, match.start()):
                yield Word(token, token)
                continue
            if len(token) > LONGEST_WORD and (address := ADDRESS.search(token[: 2 * LONGEST_WORD])):
                token = address[0] + ending_of(token[-1])  # only its host is said
                yield _to_word(token) or token
                continue
            for at in range(0, len(token), LONGEST_WORD):
                piece = token[at : at + LONGEST_WORD]
                yield _to_word(piece) or piece

    def _plain(self, text: str) -> str:
        text = _FALSE_DEGREE.sub("°", _CONTROL.sub(" ", _UNSEEN.sub("", text)))
        text = re.sub("№ ?", "#", text)
        text = _FEET.sub("′", text)
        text = _QUOTE.sub(self._quote_or_inches, text)
        text = _WIDE_MARKS.sub(r"\g<0> ", text)
        text = _FOLDED.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text)
        return _RUN_ON.sub(r"\1 ", text.translate(_PLAIN))

    def _quote_or_inches(self, quote: re.Match[str]) -> str:
        previous = quote.string[quote.start() - 1 : quote.start()]
        if quote[0] != "“" and self.in_quotes:
            self.in_quotes = False
        elif quote[0] != "“" and previous.isdecimal():
            return "″"
        else:
            self.in_quotes = quote[0] != "”" and not previous.isalnum()
        return quote[0]


def needs_next_word(token: str) -> bool:
    """Whether the next word decides what it means, as for the dash of `5 - 3`."""
    return bool(_UNDECIDED.fullmatch(token))


def _to_word(token: str) -> Word | None:
    """The word in a token, or None if it is only punctuation or emoji."""
    if token.isalnum() or token in SIGNS or token == "w/":
        return Word(token, token)
    letters = [at for at, character in enumerate(token) if character.isalnum()]
    if not letters:
        sign = token.rstrip(".,;:!?)")
        return (
            Word(sign, token, ending_of(token[len(sign) :]))
            if sign in _TRAILING and sign in SIGNS
            else None
        )
    first, stop = letters[0], letters[-1] + 1
    while stop < len(token) and (
        token[stop] in _TRAILING or unicodedata.category(token[stop]).startswith("M")
    ):
        stop += 1
    signs = (at for at in range(first) if (m := _LEADING.match(token, at)) and m.end() == first)
    return Word(token[next(signs, first) : stop], token, ending_of(token[stop:]))


def settle_dot(words: Sequence[Word], index: int, following: Word) -> Word:
    """A word as it stands once the next is known: the dot of a short form may be no full stop."""
    word = words[index]
    if not word.dotted or word.ending != ".":
        return word
    after = word.written.partition(word.text)[2][1:]
    recent = reversed(words[max(index - WORDS_OF_CONTEXT, 0) : index])
    before = [each.text for each in takewhile(lambda each: not closes(each), recent) if each.text]
    leads_on = after in (",", ";", ":")
    if not leads_on and ends_sentence(before[::-1], word.text, following.written):
        return word
    return replace(word, ending=ending_of(after))


def surely_closes(words: Sequence[Word], index: int) -> bool:
    """Whether a word ends its sentence, whatever the next word is."""
    return closes(words[index]) and all(
        closes(settle_dot(words, index, Word(text, text))) for text in _FOLLOWERS
    )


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
    written = word.written.removesuffix(",") + (" " if token[0] in "—–-" else "") + token
    return replace(word, written=written, ending=word.ending if closes(word) else ending)


def closes(word: Word) -> bool:
    """Whether its punctuation ends a sentence."""
    return word.ending in (".", "!", "?")


def place_to_cut(words: Sequence[Word]) -> int:
    """How many words of a sentence that is too long to say first: up to a comma, or else all."""
    total, cut = 0, len(words)
    for index, word in enumerate(words):
        total += spoken_letters(word)
        if word.ending and total > LONGEST_SENTENCE / 5:
            cut = index + 1
    return cut


def spoken_letters(word: Word) -> int:
    """About how many letters it would take to write what is said."""
    if word.text.isascii() and word.text.isalpha():
        return len(word.text) + 1
    figures = sum(character.isdigit() or character in SIGNS for character in word.text)
    ideographs = sum(character >= "\u3040" for character in word.text)
    extra = figures * (LETTERS_A_DIGIT - 1) + ideographs * (LETTERS_AN_IDEOGRAPH - 1)
    return len(word.text) + 1 + extra + int(word.pause * LETTERS_A_SECOND)
