"""Tells which alphabet an aligner's labels are in, from all of a tier's labels together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from face_behaviour.speech.lips.phonemes import UNKNOWN, phoneme
from face_behaviour.speech.lips.visemes import VOWELS
from face_behaviour.speech.timing.sampa import sampa_to_ipa

FEWEST_CAPITALS = 8  # consonants; SAMPA never has so many in capitals without a small one

_WORD_PLACE = re.compile(r"(?<=.)_[BIES]$", re.IGNORECASE)  # Kaldi's and Gentle's, as in ah_B
_IPA_ONLY = re.compile("[\u0250-\u02b8ˈˌː]")  # letters that spelling hardly ever has
_SAMPA_ONLY = re.compile(r"""[A-Z@{}&?\\`~="%_:]|^\d|[6-9]""")
_PINYIN_FINAL = re.compile(r"[aeiouvü]{1,3}(?:ng?)?r?[1-5]")
_PINYIN = {
    "zh": "ʈʂ", "ch": "ʈʂ", "sh": "ʂ", "j": "tɕ", "q": "tɕ", "x": "ɕ", "z": "ts", "c": "ts",
    "rr": "ɻ", "r": "ɻ", "h": "x", "y": "j", "iii": "ɨ", "ii": "ɨ", "ng": "ŋ", "v": "y", "ü": "y",
    "ie": "jɛ", "ve": "ɥɛ", "ei": "ei", "er": "ɚ", "e": "ɤ", "ia": "ja", "io": "jo", "ua": "wa",
}  # fmt: skip
_PINYIN_LETTERS = re.compile("|".join(sorted(_PINYIN, key=len, reverse=True)))
# English is known by its vowels, and by lacking these sounds of its neighbours.
_ENGLISH = re.compile("[ʌɒɜɝɚæ]|eɪ|əʊ|^(?=.*[θð])(?=.*[ɪʊəː])")
_NOT_ENGLISH = re.compile("[yʏøxçβɣɲʎɨɕʂʕħʲ\u0303]")
_GLIDES = VOWELS | {"y", "w"}


class Transcription(NamedTuple):
    """A tier's labels as an utterance's symbols.

    Attributes:
        symbols: One for each label.
        alphabet: `arpabet` or `ipa`.
        strays: The labels that are not one phone of the tier's alphabet.
    """

    symbols: list[str]
    alphabet: str
    strays: list[str]


def transcribe(labels: Sequence[str]) -> Transcription:
    """Read ARPAbet, IPA, SAMPA, X-SAMPA or pinyin. The last three become IPA."""
    placed = 2 * sum(bool(_WORD_PLACE.search(label)) for label in labels) > len(labels)
    bare = [_WORD_PLACE.sub("", label) if placed else label for label in labels]
    if _is_arpabet(bare):
        strays = [label for label in bare if phoneme(label, "arpabet") is UNKNOWN]
        return Transcription([label.upper() for label in bare], "arpabet", strays)
    phonetic = sum(bool(_IPA_ONLY.search(label)) for label in bare)
    if not phonetic and _is_pinyin(bare):
        bare = [_PINYIN_LETTERS.sub(lambda part: _PINYIN[part[0]], label) for label in bare]
        phonetic = len(bare)
    elif sum(bool(_SAMPA_ONLY.search(label)) for label in bare) > phonetic:
        consonants = "".join(label for label in bare if re.fullmatch("(?i)[^\\W\\daeiouy]", label))
        if len(consonants) >= FEWEST_CAPITALS and consonants.isupper():
            return Transcription(bare, "ipa", list(labels))
        bare = sampa_to_ipa(bare)
    # Any word in small letters passes for IPA, so without IPA's own letters a syllable is a stray.
    strays = [
        label
        for label, symbol in zip(labels, bare, strict=True)
        if phoneme(symbol, "ipa") is UNKNOWN or not (phonetic or _is_one_phone(symbol))
    ]
    return Transcription(_with_english_r(bare), "ipa", strays)


def _is_arpabet(labels: Sequence[str]) -> bool:
    """The alphabets share most consonants, so the vowels decide. ARPAbet keeps to one case."""
    sounds = [phoneme(label, "arpabet") for label in labels]
    small = sum(map(str.islower, labels))
    if small == len(labels) and not all(map(str.isascii, labels)):
        return False
    against = sounds.count(UNKNOWN) + min(small, len(labels) - small)
    return sum(sound.vowel for sound in sounds) > against or not (against or "y" in labels)


def _is_pinyin(labels: Sequence[str]) -> bool:
    """Whether every vowel is in a final with a tone, as Charsiu and MFA write Mandarin."""
    finals = [label for label in labels if re.search("[aeiouü]", label)]
    mandarin = any(re.search(r"[345]|[aeiou]ng?\d|^[zcs]h$", label) for label in labels)
    return mandarin and bool(finals) and all(map(_PINYIN_FINAL.fullmatch, finals))


def _is_one_phone(symbol: str) -> bool:
    """Whether it is vowels and glides, which an r or l may colour, or a consonant such as pf."""
    sound = phoneme(symbol, "ipa")
    if len(sound.visemes) < 2:
        return True
    if sound.vowel:
        *first, last = sound.visemes
        return _GLIDES.issuperset(first) and (last in _GLIDES or symbol[-1] in "rɹl")
    return len(sound.visemes) == 2 and "h" not in sound.visemes


def _with_english_r(symbols: list[str]) -> list[str]:
    """English is written with r, and by MAUS with R, for an ɹ that rounds the lips."""
    sounds = " ".join(set(symbols))
    if not _ENGLISH.search(sounds) or _NOT_ENGLISH.search(sounds):
        return symbols
    return [re.sub("[rʁ]", "ɹ", symbol) for symbol in symbols]
