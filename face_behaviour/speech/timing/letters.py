"""A rough pronunciation from spelling alone, where no dictionary and no espeak-ng can give one."""

from __future__ import annotations

import re
import unicodedata

# Tried in order at each place in the word.
_RULES = (
    ("^kn|^gn|gn$", "N"), ("^wr", "R"), ("mb$", "M"), ("^ps", "S"), ("^gh", "G"), ("gh", ""),
    ("[ts]ion", "SH AH N"), ("t?ch", "CH"), ("sc?h", "SH"), ("ph", "F"), ("th", "TH"),
    ("wh", "W"), ("ng", "NG"), ("qu", "K W"), ("c(?=[eiy])", "S"), ("ck|c|q", "K"),
    ("dge|ge$|j", "JH"), ("x", "K S"), ("h", "HH"), ("igh", "AY"), ("ee|ea|ie", "IY"),
    ("oo|ew|ue|ou$", "UW"), ("oa|ow$|o$", "OW"), ("ou|ow", "AW"), ("ai|ay|ei|ey", "EY"),
    ("oi|oy", "OY"), ("au|aw|o(?=r)", "AO"), ("[eiu]r(?![aeiou])", "ER"), ("a(?=r)", "AA"),
    ("a(?=[^aeiou]e$)", "EY"), ("i(?=[^aeiou]e$)", "AY"), ("o(?=[^aeiou]e$)", "OW"),
    ("u(?=[^aeiou]e$)", "UW"), ("(?<=[aeiouy][^aeiou])e$|(?<=...)e$", ""), ("y(?=[aeiou])", "Y"),
    ("(?<=^.)y$", "AY"), ("[eyi]$", "IY"), ("a$|u", "AH"), ("a", "AE"), ("e", "EH"),
    ("[iy]", "IH"), ("o", "AA"), *((letter, letter.upper()) for letter in "bdfgklmnprstvwz"),
)  # fmt: skip
_SPELLING = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))
_BABBLE = ("da", "ni", "ko", "se", "lu")


def guess(word: str) -> list[str]:
    """ARPAbet by English rules, stressed on the first vowel. Other scripts become babble."""
    plain = re.sub(r"([^aeiou])\1+", r"\1", in_latin(word))
    phonemes, stress = [], "1"
    for match in _SPELLING.finditer(plain):
        for name in _RULES[(match.lastindex or 1) - 1][1].split():
            if name[0] in "AEIOU":
                phonemes.append(name + stress)
                stress = "0"
            else:
                phonemes.append(name)
    return phonemes or ["AH0"]


def in_latin(word: str) -> str:
    """A word in the letters a to z, with babble for the characters of other scripts."""
    return "".join(map(_latin, unicodedata.normalize("NFD", word.casefold())))


def _latin(character: str) -> str:
    if not character.isalnum():
        return ""
    if character.isascii() and character.isalpha():
        return character
    syllable = _BABBLE[ord(character) % len(_BABBLE)]
    is_syllable = character.isdigit() or unicodedata.east_asian_width(character) == "W"
    return syllable if is_syllable else syllable[ord(character) % 2]
