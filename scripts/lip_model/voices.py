"""Synthetic voices. Each says a random sentence, and tells when its phonemes are."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound, read_wav
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import open_voice
from lip_model import texts

Speaker = Callable[[np.random.Generator], tuple[Sound, Utterance]]

_KOKORO, _KOKORO_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000
_KOKORO_SYMBOLS = dict(
    pair.split(":")
    for pair in """
    AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:W AY:I EH:ɛ ER:ɜɹ ER0:əɹ EY:A IH:ɪ IY:i OW:O OY:Y UH:ʊ UW:u CH:ʧ
    DH:ð G:ɡ HH:h JH:ʤ NG:ŋ R:ɹ SH:ʃ TH:θ Y:j ZH:ʒ
    """.split()  # noqa: SIM905
)
_open_voice = cache(open_voice)


def piper(name: str) -> Speaker:
    """An English voice of Piper's, timed by PocketSphinx."""

    def say(rng: np.random.Generator) -> tuple[Sound, Utterance]:
        text = texts.sentence(rng)
        sound = _open_voice(name).speak(parse_markup(text)[0], rng.uniform(0.8, 1.15)).sound
        return sound, from_sound(sound, text)

    return say


def espeak(languages: Sequence[str]) -> Speaker:
    """espeak-ng in any of some languages."""

    def say(rng: np.random.Generator) -> tuple[Sound, Utterance]:
        language = str(rng.choice(languages))
        sentence = parse_markup(texts.sentence(rng, language))[0]
        spoken = _open_voice("espeak-ng", language).speak(sentence, rng.uniform(0.7, 1.15))
        return spoken.sound, spoken.utterance

    return say


def flite(name: str) -> Speaker:
    """An English voice of Flite's."""

    def say(rng: np.random.Generator) -> tuple[Sound, Utterance]:
        stretch = f"duration_stretch={rng.uniform(0.85, 1.35)}"
        command = ["flite", "-voice", name, "-psdur", "--setf", stretch, "-t", texts.sentence(rng)]
        return _run([*command, "-o", "said.wav"], "", {}, "arpabet")

    return say


def festival(name: str, language: str = "en", symbols: str = "") -> Speaker:
    """A voice of Festival's. Unless it is English, `symbols` has the IPA for its own, as `sh:ʃ`."""

    def say(rng: np.random.Generator) -> tuple[Sound, Utterance]:
        program = f"""
            (voice_{name})
            (Parameter.set 'Duration_Stretch {rng.uniform(0.85, 1.25)})
            (set! said (utt.synth (Utterance Text "{texts.sentence(rng, language)}")))
            (utt.save.wave said "said.wav" 'riff)
            (mapcar (lambda (s) (format t "%s:%f " (item.name s) (item.feat s 'end)))
                (utt.relation.items said 'Segment))
        """
        table = dict(pair.split(":") for pair in symbols.split())
        return _run(["festival", "--pipe"], program, table, "ipa" if table else "arpabet")

    return say


def kokoro(styles: Sequence[Path]) -> Speaker:
    """A new blend of two of Kokoro's voices for each sentence, timed by PocketSphinx."""

    def say(rng: np.random.Generator) -> tuple[Sound, Utterance]:
        session, vocabulary = _kokoro()
        text = texts.sentence(rng)
        tokens = [vocabulary[s] for s in re.sub(r"\w+", lambda m: _for_kokoro(m[0]), text)]
        first, second = (
            np.fromfile(styles[n], np.float32).reshape(-1, 1, 256)[len(tokens)]
            for n in rng.integers(len(styles), size=2)
        )
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": first + np.float32(rng.uniform(-0.25, 0.4)) * (second - first),
            "speed": np.array([rng.uniform(0.8, 1.2)], np.float32),
        }
        sound = Sound.from_floats(session.run(None, inputs)[0].ravel(), _KOKORO_RATE)
        return sound, from_sound(sound, text)

    return say


def _run(
    command: list[str], given: str, symbols: dict[str, str], alphabet: str
) -> tuple[Sound, Utterance]:
    """Run a program that writes said.wav, and prints each phoneme and its end, as `aa:0.25`."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, input=given.encode(), capture_output=True, cwd=folder, check=True
        )
        sound = read_wav(Path(folder) / "said.wav")
    timed = re.findall(r"(\S+):(\d+\.\d+)", done.stdout.decode(errors="replace"))
    names = tuple(symbols.get(name, name) for name, _ in timed)
    ends = tuple(float(end) for _, end in timed)
    return sound, Utterance(names, (0.0, *ends[:-1]), ends, alphabet)


def _for_kokoro(word: str) -> str:
    written = ""
    for phoneme in texts.pronunciations()[word]:
        bare = phoneme.rstrip("012")
        written += {"1": "ˈ", "2": "ˌ"}.get(phoneme[-1], "")
        written += _KOKORO_SYMBOLS.get(phoneme) or _KOKORO_SYMBOLS.get(bare) or bare.lower()
    return written


@cache
def _kokoro() -> tuple[Any, dict[str, int]]:
    import onnxruntime  # noqa: PLC0415
    from huggingface_hub import hf_hub_download  # noqa: PLC0415

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(_KOKORO, "onnx/model.onnx"), options)
    tokeniser = json.loads(Path(hf_hub_download(_KOKORO, "tokenizer.json")).read_text())
    return session, tokeniser["model"]["vocab"]
