"""Cuts IPA into phonemes, and gives the nearest ARPAbet for them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

VOWELS = "aeiouyæɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏøœᵻᵿ"
STRESSES = {"ˈ": "1", "ˌ": "2"}

_MODIFIERS = "\u0300-\u036fːˑʰʲʷˠˤ˞ᵝ"
_PHONEME = re.compile(
    rf"(?:[aeɔo]ɪ|[aoə]ʊ|tʃ|dʒ|[^\W\d_ˈˌ{_MODIFIERS}])[{_MODIFIERS}]*",
)
_ARPABET = {
    "AA": "ɑ ɒ ɶ", "AE": "æ a", "AH": "ʌ ə ɐ ɘ ɤ", "AO": "ɔ o", "AW": "aʊ", "AY": "aɪ",
    "EH": "ɛ e", "ER": "ɚ ɝ ɜ ɞ ø œ", "EY": "eɪ", "IH": "ɪ ᵻ ɨ", "IY": "i", "OW": "oʊ əʊ",
    "OY": "ɔɪ oɪ", "UH": "ʊ ʏ ɵ ᵿ", "UW": "u y ʉ ɯ", "B": "b β", "CH": "tʃ", "D": "d ɾ",
    "DH": "ð", "F": "f ɸ", "G": "ɡ g ɣ", "HH": "h ç c χ", "JH": "dʒ", "K": "k x q", "L": "l ɫ ɬ ʎ",
    "M": "m", "N": "n ɲ", "NG": "ŋ", "P": "p", "R": "ɹ r ʁ ʀ ɽ", "S": "s", "SH": "ʃ ɕ ʂ",
    "T": "t ʔ", "TH": "θ", "V": "v ʋ", "W": "w ʍ", "Y": "j", "Z": "z", "ZH": "ʒ ʑ ʐ",
}  # fmt: skip
_NEAREST = {sound: name for name, sounds in _ARPABET.items() for sound in sounds.split()}


def find_phonemes(ipa: str) -> Iterator[tuple[str, int, int]]:
    """Each phoneme, and where it starts and stops in the text. A vowel takes the stress mark."""
    stress, done = "", 0
    for match in _PHONEME.finditer(ipa):
        stress = next((mark for mark in ipa[done : match.start()] if mark in STRESSES), stress)
        start, done = match.span()
        symbol = match[0].replace("c\u0327", "ç")
        if symbol[0] in VOWELS:
            if stress and ipa[start - 1] == stress:
                start -= 1
            symbol, stress = stress + symbol, ""
        yield symbol, start, done


def split_ipa(ipa: str) -> list[str]:
    """Cut a text in IPA into its phonemes."""
    return [symbol for symbol, _, _ in find_phonemes(unicodedata.normalize("NFD", ipa))]


def to_arpabet(phonemes: Iterable[str]) -> list[str]:
    """The nearest English sounds, with stress digits. One with none near is taken as a d."""
    names = []
    for phoneme in phonemes:
        bare = re.sub(f"[ˈˌ{_MODIFIERS}]", "", phoneme)
        name = _NEAREST.get(bare, "D")
        names.append(name + STRESSES.get(phoneme[0], "0") if bare[0] in VOWELS else name)
    return names
