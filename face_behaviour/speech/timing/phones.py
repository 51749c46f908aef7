"""Phonemes found in a sound, each with its word, and how a sentence's cues fall on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.sentence import Sentence, Span
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voices.spoken import Spoken

FADE = 0.004  # seconds on each side of a cut, so that it does not click


@dataclass(frozen=True)
class Phone:
    """One phoneme as it was said, in seconds. `word` is an index into the sentence's words."""

    symbol: str
    start: float
    end: float
    word: int


def match_positions(said: Sequence[str], expected: Sequence[str]) -> list[int]:
    """For each item of `said`, the place in a nearly equal sequence that it stands for."""
    places = []
    for _, first, stop, start, end in SequenceMatcher(None, said, expected, False).get_opcodes():
        for step in range(stop - first):
            at = start + step * (end - start) // (stop - first) if end > start else start - 1
            places.append(max(at, 0))
    return places


def to_utterance(
    sentence: Sentence, phones: Sequence[Phone], alphabet: str, over: float, duration: float
) -> Utterance:
    """Tie the cues to the phones. Pauses share the gap that they stand in.

    Args:
        sentence: What was said.
        phones: Its phonemes, in order.
        alphabet: The alphabet of their symbols.
        over: When the pauses after the last word are over.
        duration: When the next sentence starts.
    """
    heard: dict[int, Span] = {}  # when each word that has phones is said
    for phone in phones:
        heard[phone.word] = heard.get(phone.word, (phone.start,))[0], phone.end
    spans: list[Span] = []
    while (index := len(spans)) < len(sentence.words):
        if index in heard:
            spans.append(heard[index])
            continue
        stop = next((at for at in heard if at > index), len(sentence.words))
        start = spans[-1][1] if spans else 0.0
        gap = max((heard[stop][0] if stop in heard else over) - start, 0.0)
        shares = np.cumsum([0.0, *(word.pause for word in sentence.words[index:stop])])
        edges = (start + gap * shares / (shares[-1] or 1.0)).tolist()
        spans += pairwise(edges)
    return Utterance(
        tuple(phone.symbol for phone in phones),
        tuple(phone.start for phone in phones),
        tuple(phone.end for phone in phones),
        alphabet,
        sentence.cues(spans, max(duration, spans[-1][1])),
        sentence.text,
    )


def with_pauses(sentence: Sentence, phones: Sequence[Phone], sound: Sound, speed: float) -> Spoken:
    """Put the markup's pauses into synthesised speech, less the silence that is there already."""
    samples = sound.samples.copy()
    fade = np.linspace(0, 1, round(FADE * sound.rate))
    pieces, moved = [], []
    done, shift, last = 0, 0.0, Phone("", 0.0, 0.0, -1)
    for phone in phones:
        wanted = sum(word.pause for word in sentence.words[last.word + 1 : phone.word]) / speed
        added = round((wanted - (phone.start - last.end)) * sound.rate)
        if wanted and added > 0:
            cut = round((last.end + phone.start) / 2 * sound.rate)
            for side in (samples[cut:], samples[:cut][::-1]):
                side[: len(fade)] = side[: len(fade)] * fade[: len(side)]
            pieces += [samples[done:cut], np.zeros(added, np.int16)]
            done, shift = cut, shift + added / sound.rate
        moved.append(replace(phone, start=phone.start + shift, end=phone.end + shift))
        last = phone
    whole = Sound(np.concatenate([*pieces, samples[done:]]), sound.rate)
    rest = range(last.word, len(sentence.words))
    pauses_end = moved[-1].end + sum(sentence.silence_after(index, speed) for index in rest)
    duration = max(whole.duration, pauses_end)
    return Spoken(to_utterance(sentence, moved, "ipa", pauses_end, duration), whole, duration)
