"""Tells which language is to read each stretch of a sentence, from the script that it is in.

Given a script that is not its language's, espeak-ng names each character: "Chinese letter".
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from face_behaviour.speech.text.english.rules import table
from face_behaviour.speech.text.normalisation import is_english, read_aloud, spell_out
from face_behaviour.speech.text.sentence import Word

MANDARIN = "cmn-latn-pinyin"  # espeak-ng's plain `cmn` says the tones as English numbers
KANJI = "Japanese kanji"
SHORTEST_PHRASE_BREAK = 0.2  # seconds of pause from which a voice is told to end its phrase

# By the first word of its characters' Unicode names: a script's name, and espeak-ng's languages
# that are written in it. The first reads the script when it turns up in any other language.
_SCRIPTS = table(f"""
    CJK IDEOGRAPHIC=Chinese: {MANDARIN} cmn yue hak, HIRAGANA KATAKANA=Japanese: ja,
    HANGUL=Korean: ko, CYRILLIC=Cyrillic: ru uk be bg mk sr bs kk ky tt ba cv nog uz mn,
    ARABIC=Arabic: ar fa ur sd ug ps, HEBREW=Hebrew: he, GREEK=Greek: el grc, THAI=Thai: th,
    DEVANAGARI=Devanagari: hi mr ne kok, BENGALI=Bengali: bn as bpy, TAMIL=Tamil: ta,
    TELUGU=Telugu: te, KANNADA=Kannada: kn, MALAYALAM=Malayalam: ml, GUJARATI=Gujarati: gu,
    GURMUKHI=Punjabi: pa, ORIYA=Odia: or, SINHALA=Sinhala: si, MYANMAR=Burmese: my shn,
    GEORGIAN=Georgian: ka, ARMENIAN=Armenian: hy hyw, ETHIOPIC=Ethiopic: am ti
""")
_LANGUAGES = {name: codes.split() for name, codes in (e.split(":") for e in _SCRIPTS.values())}
_TELLING_LETTERS = {"uk": "[іїєґІЇЄҐ]", "ur": "[ٹڈڑںےھ]", "fa": "[پچژگکی]"}
_SPELL_LATIN = ("ja", "he")  # these would name each Latin letter
_MISREAD = ("Thai", "Burmese")  # espeak-ng loses their vowels, so it reads them only if asked to
_LATIN = "Latin"

# What espeak-ng would name even in the right language, and what it can read in its place.
_RESPELLINGS = (
    (r"(\w)[々ゝヽ]", r"\1\1"),
    ("[ヵヶゕゖ]", "か"),
    ("(?<![テデフヴウシチジツ])[ぁぃぅぇぉゎァィゥェォヮ]", lambda m: chr(ord(m[0]) + 1)),
    ("(?<![ぁ-ヺ])ー+|(?<=ー)ー+|[\u0591-\u05c7ゞヾฯ]", ""),  # a stray length mark; Hebrew's points
)


@dataclass(frozen=True)
class Piece:
    """All or part of a word, as it is given to a synthesiser.

    Attributes:
        word: An index into the sentence's words.
        text: With English figures and signs spelled out.
        language: espeak-ng's name for the language that reads it. It is empty if none can.
        script: Such as `Chinese`. It is empty if the voice's own language reads the text.
    """

    word: int
    text: str
    language: str
    script: str = ""


def pieces_of(words: Sequence[Word], language: str) -> list[Piece]:
    """What is to be said for a sentence's words, by a voice whose own language is given."""
    whole = "".join(word.text for word in words)
    runs = []
    for _, group in groupby(
        (word.text for word in words), lambda text: bool(re.fullmatch("[a-z]+", text))
    ):
        texts = list(group)  # kana make Japanese of the Chinese characters near them
        is_japanese = language == "ja" or bool(re.search("[ぁ-ゖァ-ヺ]", "".join(texts)))
        runs += [_runs(text, whole, is_japanese) for text in texts]
    pieces = []
    for index, said in enumerate(read_aloud(words, language)):
        own = [(script or _script_around(runs, index), text) for script, text in runs[index]]
        readers = [_reader(script, language, whole) for script, _ in own]
        if all(reader == language for reader in readers):
            pieces.append(Piece(index, _text(said, language, words[index]), language))
            continue
        for (script, written), reader in zip(own, readers, strict=True):
            text = _text(spell_out(written, reader), reader, words[index])
            pieces.append(Piece(index, text, reader, "" if reader == language else script))
    return [piece for piece in pieces if piece.text]


def punctuate(pieces: Sequence[Piece], words: Sequence[Word]) -> list[Piece]:
    """Give each word's last piece its punctuation, or a comma before a pause or an unsaid word."""
    last = {piece.word: at for at, piece in enumerate(pieces)}
    result = list(pieces)
    for index, at in last.items():
        breaks = index + 1 not in last and any(
            word.text or word.pause >= SHORTEST_PHRASE_BREAK
            for word in words[index + 1 : index + 2]
        )
        result[at] = replace(
            result[at], text=result[at].text + (words[index].ending or "," * breaks)
        )
    return result


def _script(character: str) -> str:
    """It is empty for a digit, a sign or an accent, which go with the letters around them."""
    if not character.isalpha() and not unicodedata.category(character).startswith("M"):
        return "Chinese" * (character == "〇")
    name = re.split("[ -]", unicodedata.name(character, "UNKNOWN"))[0]
    if name in ("COMBINING", "MODIFIER"):
        return ""
    if name == "CJK" and not "\u4e00" <= character <= "\u9fff":
        return "rare Chinese"
    return _SCRIPTS.get(name, name.title()).split(":")[0]


def _runs(text: str, sentence: str, is_japanese: bool) -> list[tuple[str, str]]:
    """Cut a word where its script changes. A lone Greek letter is a symbol, as in 5 μm."""
    scripts = [_script(character) for character in re.sub("°[CF]", "°°", text)]
    if scripts.count("Greek") == 1 and not re.search("[ά-ώ]{2}", sentence):
        scripts[scripts.index("Greek")] = _LATIN
    if is_japanese:
        scripts = [KANJI if script.endswith("Chinese") else script for script in scripts]
    current = next(filter(None, scripts), "")
    filled = [current := script or current for script in scripts]
    runs = []
    for script, run in groupby(zip(filled, text, strict=True), lambda pair: pair[0]):
        written = "".join(character for _, character in run)
        if script == KANJI:  # the numbers among them can be read
            runs += [(KANJI if at % 2 else "Japanese", part)
                     for at, part in enumerate(re.split(r"([^\W\d]+)", written))]  # fmt: skip
        else:
            runs.append((script, written))
    return runs


def _script_around(runs: Sequence[Sequence[tuple[str, str]]], index: int) -> str:
    """A number is in another script's language if the words on both sides of it are."""
    before = [script for word in runs[:index] for script, _ in word if script][-1:]
    after = [script for word in runs[index:] for script, _ in word if script][:1]
    sides = {"Japanese" if script == KANJI else script for script in before + after}
    return sides.pop() if len(sides) == 1 and sides <= _LANGUAGES.keys() else ""


def _reader(script: str, language: str, sentence: str) -> str:
    base = language.split("-", maxsplit=1)[0]
    if script == _LATIN and base in _SPELL_LATIN:
        return "en-us"
    candidates = _LANGUAGES.get(script, [])
    if script in ("", _LATIN) or base in candidates:
        return language
    if not candidates or script in _MISREAD:
        return ""
    told = (
        c for c, mark in _TELLING_LETTERS.items() if c in candidates and re.search(mark, sentence)
    )
    return next(told, candidates[0])


def _text(said: Sequence[str], language: str, word: Word) -> str:
    if is_english(language) and (len(said) > 1 or word.spelled or word.ending):
        said = ["eigh" if part == "A" else part for part in said]  # the letter, not the article
    text = " ".join(said)
    if text.isascii():
        return text
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    if language.startswith("vi"):
        return text
    return re.sub("[\u1e00-\u1eff]", lambda m: unicodedata.normalize("NFD", m[0])[0], text)
