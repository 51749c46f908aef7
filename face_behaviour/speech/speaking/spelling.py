"""What a word's spelling tells of the mouth: how long it takes, and what the lips do on the way."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats
from face_behaviour.speech.lips.visemes import ARTICULATORS
from face_behaviour.speech.text.normalisation import read_aloud
from face_behaviour.speech.text.sentence import Word
from face_behaviour.speech.text.splitting import LETTERS_AN_IDEOGRAPH

SHAPES = SEALED, TUCKED, ROUNDED, OPEN, PLAIN = range(5)
UNKNOWN = len(SHAPES)  # the letter of a figure, or of a script that is not listed

_LETTERS = {SEALED: "bmpбмпμπ", TUCKED: "fvвфβφ", ROUNDED: "ouwоуюοω", OPEN: "aаяα"}
_SHAPE_OF = {letter: shape for shape, letters in _LETTERS.items() for letter in letters}
_LAST_LISTED = "\u04ff"  # the end of Latin, Greek and Cyrillic
_LENGTHENING = 3  # letters more for the last word of a clause
# The least value of an articulator for each shape but `PLAIN`, the first that fits.
_THRESHOLDS = (("seal", 0.5), ("tuck", 0.4), ("round", 0.35), ("jaw", 0.25))
# How often each shape (columns) is seen during each kind of letter (rows). Spelling is only a
# hint, and the shapes of neighbouring sounds overlap.
_SEEN = np.array(
    [
        [0.55, 0.04, 0.12, 0.06, 0.23],
        [0.08, 0.35, 0.12, 0.08, 0.37],
        [0.04, 0.03, 0.50, 0.13, 0.30],
        [0.04, 0.03, 0.12, 0.38, 0.43],
        [0.03, 0.03, 0.14, 0.10, 0.70],
        [0.08, 0.04, 0.20, 0.13, 0.55],
    ]
)
_INDEPENDENCE = 0.5  # one pose is much like the last, so it counts for only so much
LIKELIHOODS = (_SEEN**_INDEPENDENCE).T  # (shapes, kinds of letter)


def letters_of(words: Sequence[Word]) -> list[list[int]]:
    """For each word, the kind of each letter that it would take to write how it is said.

    A figure or a sign is taken to be as long as it is in English, whatever the language.
    """
    letters = []
    for word, said in zip(words, read_aloud(words), strict=True):
        plain = all(unicodedata.category(c)[0] in "LM" or c in "'-" for c in word.text)
        kinds = _kinds(word.text) if plain else [UNKNOWN] * len(_kinds("x".join(said)))
        gap = (1 + _LENGTHENING * bool(word.ending)) * bool(word.text)
        letters.append(kinds + [UNKNOWN] * gap)
    return letters


def shapes_of(poses: Floats) -> NDArray[np.intp]:
    """The shape (n,) of each pose (n, articulators)."""
    fits = [poses[:, ARTICULATORS.index(name)] > least for name, least in _THRESHOLDS]
    return np.asarray(np.argmax([*fits, np.ones(len(poses), bool)], axis=0))


def _kinds(text: str) -> list[int]:
    kinds = []
    for letter in filter(str.isalpha, unicodedata.normalize("NFD", text.lower())):
        if letter <= _LAST_LISTED:
            kinds.append(_SHAPE_OF.get(letter, PLAIN))
        else:
            kinds += [UNKNOWN] * (LETTERS_AN_IDEOGRAPH if letter >= "\u3040" else 1)
    return kinds
