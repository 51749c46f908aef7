"""Lips beside those of real speakers, for the tests and for benchmarks/lips.py."""

import csv
from typing import NamedTuple

import numpy as np

from face_behaviour import Character
from face_behaviour.speech.sound import Sound, read_wav
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.utterance import Utterance

FPS = 25  # of GRID's films
SHUT = 1.0  # millimetres between the lips
NEAR = 0.04  # seconds from a p, b or m within which shut lips belong to it


class Talk(NamedTuple):
    """A recording, its phonemes by forced alignment, and any filmed gap and width (2, frames)."""

    sound: Sound
    said: Utterance
    lips: np.ndarray | None


def read_talks(folder):
    """The recordings of talking/grid or of an4."""
    filmed = {}
    if (folder / "lips.csv").exists():
        for clip, _, *measures in _rows(folder / "lips.csv"):
            filmed.setdefault(clip, []).append(measures)
    talks = []
    for name, text in _rows(folder / "transcripts.csv"):
        sound = read_wav((folder / name).with_suffix(".wav"))
        spelled = " ".join(word.upper() if len(word) == 1 else word for word in text.split())
        lips = np.array(filmed[name], float).T if filmed else None
        talks.append(Talk(sound, from_sound(sound, spelled), lips))
    return talks


def gap_and_width(utterance, times):
    """In millimetres (2, times), from the final frames of the built-in character."""
    character = Character.load(seed=0)
    character.utter(utterance, -0.5, 0.0)
    points = 1000 * np.array([character.frame(time).landmarks for time in times])
    return np.linalg.norm(points[:, [62, 48]] - points[:, [66, 54]], axis=2).T


def judge(talks, utterances):
    """The correlations of `gap` and `width`, and the shares of `closures` and `false closures`.

    A correlation runs from a clip's first sound to its last, as the silence around would flatter
    the gap. A closure is a p, b or m in which the lips shut. A false one is any other phoneme in
    which they do.
    """
    figures = {"gap": [], "width": [], "closures": [], "false closures": []}
    for (_, said, lips), utterance in zip(talks, utterances, strict=True):
        frames = np.arange(np.ceil(said.starts[0] * FPS), said.ends[-1] * FPS).astype(int)
        times = frames / FPS
        shown = gap_and_width(utterance, times.tolist())
        if lips is not None:
            for name, ours, theirs in zip(("gap", "width"), shown, lips[:, frames], strict=True):
                figures[name].append(np.corrcoef(ours, theirs)[0, 1])
        away = np.abs(times - np.clip(times, np.c_[list(said.starts)], np.c_[list(said.ends)]))
        bilabial, shut = np.isin(said.symbols, ("P", "B", "M")), shown[0] < SHUT
        figures["closures"] += list((shut & (away[bilabial] <= 0.5 / FPS)).any(axis=1))
        others = (away[~bilabial] == 0) & (away[bilabial] > NEAR).all(axis=0)
        figures["false closures"] += list((shut & others).any(axis=1)[others.any(axis=1)])
    return {name: float(np.mean(values)) for name, values in figures.items() if values}


def _rows(path):
    return list(csv.reader(path.read_text().splitlines()))[1:]
