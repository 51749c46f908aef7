"""Speech by Piper, with the times at which the voice itself placed each phoneme."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.errors import FileError, MissingExtraError, UnknownNameError
from face_behaviour.files.text import read_bytes
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.text.scripts import Piece, pieces_of, punctuate
from face_behaviour.speech.text.sentence import PAUSES, Sentence
from face_behaviour.speech.timing.durations import time_by_rule
from face_behaviour.speech.timing.ipa import find_phonemes
from face_behaviour.speech.timing.phones import Phone, match_positions, with_pauses
from face_behaviour.speech.voices.piper_files import STRETCH, find_voice, open_model
from face_behaviour.speech.voices.spoken import Spoken, Voice

LARGEST_SETTINGS = 2**22  # bytes
PEAK = 0.9  # of full scale; Piper, too, brings each sentence to one loudness
ONSET = 0.04  # seconds of the blank before a phrase that belong to its first phoneme
START, BLANK, END = "^", "_", "$"  # the model's tokens round a sentence, and between phonemes
# Piper's own espeak-ng changes its language for these scripts, so any voice can say them.
BORROWED = (
    "Latin", "Korean", "Devanagari", "Bengali", "Tamil", "Kannada", "Malayalam", "Gujarati",
    "Punjabi", "Sinhala", "Georgian", "Armenian",
)  # fmt: skip


class PiperVoice(Voice):
    """A neural voice. Each sentence is synthesised whole, so markup does not break its melody."""

    def __init__(self, name: str, speaker: str | int | None = None) -> None:
        if not all(map(find_spec, ("piper", "onnx", "huggingface_hub"))):
            raise MissingExtraError("piper", "piper-tts onnx huggingface_hub")
        import piper  # noqa: PLC0415

        model = find_voice(name)
        settings = f"{model}.json"
        try:
            self._config = piper.PiperConfig.from_dict(
                json.loads(read_bytes(settings, LARGEST_SETTINGS))
            )
            self._ids = self._config.phoneme_id_map
            self._first, self._last = [*self._ids[START], *self._ids[BLANK]], [*self._ids[END]]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise FileError(settings, "is not the settings of a Piper voice") from None
        self._speaker = self._choose(speaker)
        self._session = open_model(model)
        self._piper = piper.PiperVoice(session=self._session, config=self._config)
        self._lock = threading.Lock()
        try:
            self._phonemise("a")
        except (RuntimeError, ImportError) as error:
            raise FileError(settings, f"Piper cannot pronounce its language: {error}") from None

    def _choose(self, speaker: str | int | None) -> int:
        if speaker is None or speaker == "":
            return 0
        names = {str(number): number for number in range(self._config.num_speakers)}
        names |= self._config.speaker_id_map
        if str(speaker) not in names:
            raise UnknownNameError("speaker", str(speaker), names)
        return int(names[str(speaker)])

    def _read(self, sentence: Sentence) -> list[Piece]:
        language = self._config.espeak_voice
        if self._config.phoneme_type == "japanese":  # it reads kanji, and needs them in their words
            return [Piece(at, w.text, language) for at, w in enumerate(sentence.words) if w.text]
        return [
            piece if piece.script in ("", *BORROWED) else replace(piece, language="")
            for piece in pieces_of(sentence.words, language)
        ]

    def _speak(self, sentence: Sentence, pieces: list[Piece], speed: float) -> Spoken:
        readable = punctuate([piece for piece in pieces if piece.language], sentence.words)
        parts = [
            " ".join(piece.text for piece in readable if piece.word == index)
            for index in range(len(sentence.words))
        ]
        tokens = self._phonemise(" ".join(filter(None, parts)))
        ipa = "".join(tokens)
        if not any(find_phonemes(ipa)):  # only pauses and gestures are left
            return time_by_rule(sentence, [[] for _ in parts], "ipa", speed)
        owners = _owners(ipa, ["".join(self._phonemise(part)) for part in parts])
        token_of = np.repeat(np.arange(len(tokens)), [len(token) for token in tokens])
        stretches = np.empty(len(tokens))
        stretches[token_of] = [sentence.words[owner].stretch(speed) for owner in owners]
        sound, starts, ends = self._synthesise(tokens, stretches)
        phones = _phones(ipa, owners, starts[token_of].tolist(), ends[token_of].tolist())
        return with_pauses(sentence, phones, sound, speed)

    def _phonemise(self, text: str) -> list[str]:
        with self._lock:
            clauses = self._piper.phonemize(text) if text else []
        return [token for clause in clauses for token in clause if token in self._ids]

    def _synthesise(
        self, tokens: Sequence[str], stretches: NDArray[np.float64]
    ) -> tuple[Sound, NDArray[np.float64], NDArray[np.float64]]:
        """The sound, and when each token starts and ends, without the blank after it."""
        config, blank = self._config, self._ids[BLANK]
        groups = [self._first, *([*self._ids[token], *blank] for token in tokens), self._last]
        sizes = [len(group) for group in groups]
        scales = config.noise_scale, config.length_scale, config.noise_w_scale
        stretch = np.repeat(np.pad(stretches, 1, mode="edge"), sizes)
        inputs = {
            "input": np.concatenate(groups).astype(np.int64)[None],
            "input_lengths": np.array([sum(sizes)], np.int64),
            "scales": np.array(scales, np.float32),
            STRETCH: stretch.astype(np.float32)[None, None],
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.array([self._speaker], np.int64)
        audio, frames = (output.ravel() for output in self._session.run(None, inputs))
        sound = Sound.from_floats(audio * PEAK / max(abs(audio).max(), 0.01), config.sample_rate)
        edges = np.cumsum([0.0, *frames], dtype=float) * sound.duration / float(frames.sum())
        stops = np.cumsum(sizes)
        return sound, edges[stops[:-2]], edges[stops[1:-1] - len(blank)]


def _owners(ipa: str, alone: Sequence[str]) -> list[int]:
    """Which word each character of a sentence's IPA is from, given each word's IPA alone.

    Spaces do not tell, as espeak-ng joins some words ("of the") and splits others.
    """
    spelled = "".join(f"{word} " for word in alone if word)
    theirs = [index for index, word in enumerate(alone) if word for _ in f"{word} "] or [0]
    return [theirs[at] for at in match_positions(ipa, spelled)]


def _phones(
    ipa: str, owners: Sequence[int], starts: Sequence[float], ends: Sequence[float]
) -> list[Phone]:
    """A phoneme starts where the one before it ends, unless punctuation has put silence between.

    Piper's own alignments count a blank with the token before it. In the sound it is the onset of
    the one after it: counted Piper's way, closures come about 55 ms after they are heard.
    """
    phones: list[Phone] = []
    done = 0
    for symbol, first, stop in find_phonemes(ipa):
        start = phones[-1].end if phones else 0.0
        if not phones or any(character in PAUSES for character in ipa[done:first]):
            start = max(start, starts[first] - ONSET)
        phones.append(Phone(symbol, start, ends[stop - 1], owners[stop - 1]))
        done = stop
    return phones
