"""Finds an English transcript's phonemes in a sound, with PocketSphinx."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.sentence import Mark, Sentence, Word
from face_behaviour.speech.timing.espeak import read_with_espeak
from face_behaviour.speech.timing.phones import Phone, to_utterance
from face_behaviour.speech.timing.pronunciation import Pronouncer
from face_behaviour.speech.utterance import Utterance

RATE = 16_000  # samples a second, of PocketSphinx's model
FRAMES = 100  # a second
MARGIN = 20  # frames of quiet put round the sound, as the model expects speech to start from it
LONGEST_SOUND = 120.0  # seconds; memory grows with the square
MOST_WORDS_A_SECOND = 10
BEAM = 1e-100  # far wider than for recognition, so that an odd voice does not lose the path


def align(sound: Sound, sentences: Sequence[Sentence]) -> Utterance:
    """One utterance for all the sentences, in ARPAbet, at the times when the sound has them."""
    whole, pronouncer = _joined(sentences), Pronouncer("en")
    pieces = read_with_espeak(whole.words, pronouncer.language)
    said = [(piece.word, part) for piece in pieces for part in piece.text.lower().split()]
    if sound.duration > LONGEST_SOUND:
        raise InputError(
            f"the sound lasts {sound.duration:.0f} s, and {LONGEST_SOUND:g} s can be aligned;"
            " cut it up, or leave the transcript out"
        )
    if len(said) > sound.duration * MOST_WORDS_A_SECOND or not sound.samples.any():
        raise _mismatch()
    known: dict[str, list[str]] = {}
    for language in {piece.language for piece in pieces}:
        texts = [piece.text.lower() for piece in pieces if piece.language == language]
        known |= pronouncer.look_up(" ".join(texts).split(), language)
    heard = _decode(sound, [part for _, part in said], known)
    phones = []
    for (index, part), own in zip(said, heard, strict=True):
        model = pronouncer.in_sentence(whole.words[index], known[part])
        stresses = chain((name[-1] for name in model if name[-1].isdigit()), repeat("0"))
        for name, *frames in own:
            start, end = (min(max(frame - MARGIN, 0) / FRAMES, sound.duration) for frame in frames)
            phones.append(
                Phone(name + next(stresses) if name[0] in "AEIOU" else name, start, end, index)
            )
    return to_utterance(whole, phones, "arpabet", sound.duration, sound.duration)


def _decode(
    sound: Sound, words: Sequence[str], known: dict[str, list[str]]
) -> list[list[tuple[str, int, int]]]:
    """Each word's phonemes, with their first frames and the frames after them."""
    try:
        from pocketsphinx import Decoder  # noqa: PLC0415
    except ImportError:
        raise MissingExtraError("align", "pocketsphinx") from None
    decoder = Decoder(
        lm=None, samprate=RATE, loglevel="FATAL", bestpath=False, beam=BEAM, wbeam=BEAM, pbeam=BEAM
    )
    for word, phonemes in known.items():
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(name.rstrip("012") for name in phonemes), False)
    samples = np.pad(sound.resampled(RATE).samples, MARGIN * RATE // FRAMES)
    # Digital silence is unlike any that the model has heard.
    dither = np.random.default_rng(0).integers(-2, 3, len(samples))
    data = (samples + dither).clip(-32768, 32767).astype(np.int16).tobytes()
    try:
        decoder.set_align_text(" ".join(words))
        _listen(decoder, data)  # for the words
        if decoder.hyp() is None:
            raise _mismatch()
        decoder.set_alignment()
        _listen(decoder, data)  # and for the phonemes in them
    except RuntimeError:
        raise _mismatch() from None
    heard = [
        [(phone.name, phone.start, phone.start + phone.duration) for phone in word]
        for word in decoder.get_alignment()
        if word.name[0] not in "<[("  # silence and noise
    ]
    if len(heard) != len(words):
        raise _mismatch()
    return heard


def _listen(decoder: Any, data: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(data, full_utt=True)
    decoder.end_utt()


def _joined(sentences: Sequence[Sentence]) -> Sentence:
    words: list[Word] = []
    marks: list[Mark] = []
    for sentence in sentences:
        at = len(words)
        marks += [
            replace(mark, first=mark.first + at, stop=mark.stop + at, goes_on=False)
            for mark in sentence.marks
        ]
        words += sentence.words
    return Sentence(tuple(words), tuple(marks))


def _mismatch() -> InputError:
    return InputError(
        "the transcript cannot be aligned with the sound; check that it has the same English words,"
        " or leave it out to go by the sound alone"
    )
