"""How long each phoneme takes when there is no sound to follow.

Each class of sound has its own length, which stress, place and company then scale.
"""

from __future__ import annotations

from collections.abc import Sequence

from face_behaviour.speech.text.sentence import Sentence, Span
from face_behaviour.speech.timing.ipa import to_arpabet
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voices.spoken import Spoken

# Seconds. With the factors below, they give read English about 160 words a minute.
_CLASSES = (
    ("AW AY OY", 0.165),
    ("AA AE AO EY OW", 0.14),
    ("ER IY UW", 0.12),
    ("AH EH IH UH", 0.095),
    ("CH JH S SH", 0.11),
    ("F K P TH Z ZH", 0.095),
    ("B G M NG T W Y", 0.078),
    ("D HH L N R V", 0.068),
    ("DH", 0.05),
)
LENGTHS = {name: seconds for names, seconds in _CLASSES for name in names.split()}
STRESS = {"0": 0.65, "1": 1.1, "2": 0.9}
IN_CLUSTER = 0.85  # a consonant after another
LONG_VOWEL = 1.25  # one with IPA's length mark
PHRASE_END = 1.4  # from the last vowel before punctuation or a pause


def time_by_rule(
    sentence: Sentence, phonemes: Sequence[Sequence[str]], alphabet: str, speed: float
) -> Spoken:
    """Time each word's phonemes by rule. A word may have none, and the result has no sound."""
    starts: list[float] = []
    ends: list[float] = []
    spans: list[Span] = []
    now = 0.0
    for index, (word, own) in enumerate(zip(sentence.words, phonemes, strict=True)):
        ends_phrase = word.ending or not any(w.text for w in sentence.words[index + 1 : index + 2])
        start = now
        for length in _lengths(own, alphabet, bool(ends_phrase)):
            starts.append(now)
            now += length * word.stretch(speed)
            ends.append(now)
        silence = sentence.silence_after(index, speed)
        spans.append((start, now if word.text else now + silence))
        now += silence
    symbols = tuple(symbol for own in phonemes for symbol in own)
    cues = sentence.cues(spans, now)
    utterance = Utterance(symbols, tuple(starts), tuple(ends), alphabet, cues, sentence.text)
    return Spoken(utterance, None, now)


def _lengths(phonemes: Sequence[str], alphabet: str, ends_phrase: bool) -> list[float]:
    names = to_arpabet(phonemes) if alphabet == "ipa" else phonemes
    last_vowel = max((at for at, name in enumerate(names) if name[-1] in STRESS), default=0)
    lengths = []
    for at, name in enumerate(names):
        if name[-1] in STRESS:
            length = LENGTHS[name[:-1]] * STRESS[name[-1]]
            length *= LONG_VOWEL if "ː" in phonemes[at] else 1.0
        else:
            length = LENGTHS[name] * (IN_CLUSTER if at and names[at - 1][-1] not in STRESS else 1.0)
        lengths.append(length * (PHRASE_END if ends_phrase and at >= last_vowel else 1.0))
    return lengths
