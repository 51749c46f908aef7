"""Speech by espeak-ng's library, which reports each phoneme as it makes it. The program cannot."""

from __future__ import annotations

import ctypes
import ctypes.util
import shutil
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise, takewhile
from typing import Any

import numpy as np

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.scripts import Piece, punctuate
from face_behaviour.speech.text.sentence import Sentence
from face_behaviour.speech.timing.durations import time_by_rule
from face_behaviour.speech.timing.espeak import espeak_name, read_with_espeak, transcribe
from face_behaviour.speech.timing.ipa import STRESSES, VOWELS, split_ipa
from face_behaviour.speech.timing.phones import Phone, match_positions, with_pauses
from face_behaviour.speech.timing.pronunciation import Pronouncer
from face_behaviour.speech.voices.spoken import Spoken, Voice

NORMAL, SLOWEST, FASTEST = 175, 80, 449  # words a minute; beyond these its events are wrong

# From espeak-ng's speak_lib.h.
_SYNCHRONOUS, _IPA_EVENTS_AND_NO_EXIT, _BY_CHARACTER, _UTF8 = 2, 0x8003, 1, 1
_NO_MORE, _PHONEME = 0, 7


class _Id(ctypes.Union):
    _fields_ = (("name", ctypes.c_void_p), ("string", ctypes.c_char * 8))


class _Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("unique_identifier", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("audio_position", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("id", _Id),
    )


class _VoiceSpec(ctypes.Structure):
    """An espeak_VOICE that asks for a language."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("languages", ctypes.c_char_p),
        ("rest", ctypes.c_char * 32),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))
_LOCK = threading.Lock()  # the library has one state for the whole process


class EspeakVoice(Voice):
    """A robotic voice in over 100 languages, with nothing to download."""

    def __init__(self, language: str = "en") -> None:
        self._language = espeak_name(language)
        self._pronouncer = Pronouncer(language)
        _synthesise("", self._language)

    def _read(self, sentence: Sentence) -> list[Piece]:
        return read_with_espeak(sentence.words, self._language)

    def _speak(self, sentence: Sentence, pieces: list[Piece], speed: float) -> Spoken:
        readable = punctuate([piece for piece in pieces if piece.language], sentence.words)
        sounds: list[Sound] = []
        phones: list[Phone] = []
        for _, run in groupby(readable, lambda piece: piece.language):
            start = sum(sound.duration for sound in sounds)
            sound, own = self._in_one_language(sentence, list(run), speed)
            sounds.append(sound)
            phones += [replace(p, start=start + p.start, end=start + p.end) for p in own]
        if not phones:  # only pauses and gestures are left
            return time_by_rule(sentence, [[] for _ in sentence.words], "ipa", speed)
        whole = Sound(np.concatenate([sound.samples for sound in sounds]), sounds[0].rate)
        return with_pauses(sentence, phones, whole, speed)

    def _in_one_language(
        self, sentence: Sentence, pieces: Sequence[Piece], speed: float
    ) -> tuple[Sound, list[Phone]]:
        text, current, language = "", 0.0, pieces[0].language
        for piece in pieces:  # a command in the text sets the rate from there on
            rate = min(max(NORMAL / sentence.words[piece.word].stretch(speed), SLOWEST), FASTEST)
            text += f"\x01{rate:.0f}S" * (rate != current) + f"{piece.text} "
            current = rate
        sound, events = _synthesise(text, language)
        heard = list(_timed([*events, ("", sound.duration)]))
        # The events have no stress, and join some words. Each word said alone gives both back.
        alone = transcribe([piece.text.rstrip(".,;:!?") for piece in pieces], language)
        expected = [
            (symbol, piece.word)
            for piece, own in zip(pieces, alone, strict=True)
            for symbol in self._pronouncer.in_sentence(sentence.words[piece.word], own or ["ə"])
        ]
        bare = [symbol.lstrip("ˈˌ") for symbol, _ in expected]
        phones = []
        for (symbol, start, end), at in zip(
            heard, match_positions([h[0] for h in heard], bare), strict=True
        ):
            model, index = expected[at]
            stress = model[0] if model[0] in STRESSES and symbol[0] in VOWELS else ""
            phones.append(Phone(stress + symbol, start, end, index))
        return sound, phones


def _timed(events: Sequence[tuple[str, float]]) -> Iterator[tuple[str, float, float]]:
    """Each event lasts until the next. One may be silence, or several of our phonemes."""
    for (name, start), (_, end) in pairwise(events):
        symbols = [] if name.startswith("(") else split_ipa(name)
        edges = np.linspace(start, max(start, end), len(symbols) + 1).tolist()
        yield from zip(symbols, edges, edges[1:], strict=False)


def _synthesise(text: str, language: str) -> tuple[Sound, list[tuple[str, float]]]:
    chunks: list[bytes] = []
    found: list[tuple[str, float]] = []

    def collect(samples: int | None, count: int, events: Any) -> int:
        if samples:
            chunks.append(ctypes.string_at(samples, 2 * count))
        for event in takewhile(lambda event: event.type != _NO_MORE, events):
            if event.type == _PHONEME:
                found.append((event.id.string.decode(errors="ignore"), event.audio_position / 1000))
        return 0

    callback, data = _Callback(collect), text.encode()
    with _LOCK:
        library, rate = _library()
        library.espeak_SetSynthCallback(callback)
        if library.espeak_SetVoiceByProperties(ctypes.byref(_VoiceSpec(None, language.encode()))):
            raise FaceBehaviourError(f"espeak-ng has no voice for {language}")
        size = ctypes.c_size_t(len(data) + 1)
        library.espeak_Synth(data, size, 0, _BY_CHARACTER, 0, _UTF8, None, None)
    return Sound(np.frombuffer(b"".join(chunks), np.int16), rate), found


@cache
def _library() -> tuple[ctypes.CDLL, int]:
    """The library, started, and its samples a second."""
    if (name := ctypes.util.find_library("espeak-ng")) and shutil.which("espeak-ng"):
        library = ctypes.CDLL(name)
        rate = library.espeak_Initialize(_SYNCHRONOUS, 0, None, _IPA_EVENTS_AND_NO_EXIT)
        if rate > 0:
            return library, rate
    raise FaceBehaviourError("espeak-ng is not installed; run: sudo apt-get install espeak-ng")
