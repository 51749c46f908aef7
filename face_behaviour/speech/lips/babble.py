"""Made-up phrases, for a voice of which nothing is known but that it speaks."""

from __future__ import annotations

import numpy as np

from face_behaviour.speech.utterance import Utterance

# ARPAbet. A sound that is common in English is listed more than once.
_CONSONANTS = "T T D N N N S S Z L L R K K DH HH M M B P F V W SH"
_STRONG = "AA AE AE AH EH EH IH IY EY AY OW AO UW ER"
_WEAK = "AH AH AH IH IH IY ER"

# Seconds, which make four to five syllables a second.
_CONSONANT, _STRONG_VOWEL, _WEAK_VOWEL = 0.07, 0.15, 0.08
_BREATH = (0.08, 0.25)
_SYLLABLES = (5, 14)
_SPREAD = 0.2  # of the logarithm of a length
_CODA = 0.35  # the chance that a syllable ends in a consonant
_STRESS = 0.55  # the chance that a syllable after a weak one is strong


def phrase(rng: np.random.Generator) -> Utterance:
    """A few syllables, and a breath."""
    sounds: list[tuple[str, float]] = []
    strong = False
    for _ in range(rng.integers(*_SYLLABLES)):
        strong = not sounds or (not strong and rng.random() < _STRESS)
        vowels, digit, length = (
            (_STRONG, "1", _STRONG_VOWEL) if strong else (_WEAK, "0", _WEAK_VOWEL)
        )
        sounds += [(_pick(_CONSONANTS, rng), _CONSONANT), (_pick(vowels, rng) + digit, length)]
        if rng.random() < _CODA:
            sounds.append((_pick(_CONSONANTS, rng), _CONSONANT))
    symbols, lengths = zip(*sounds, ("sil", rng.uniform(*_BREATH)), strict=True)
    ends = np.cumsum(lengths * rng.lognormal(0.0, _SPREAD, len(lengths))).tolist()
    return Utterance(symbols, (0.0, *ends[:-1]), tuple(ends))


def _pick(sounds: str, rng: np.random.Generator) -> str:
    choices = sounds.split()
    return choices[rng.integers(len(choices))]
