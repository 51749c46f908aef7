"""Lips from sound alone, beside loudness, PocketSphinx's phone loop, and the transcript.

It needs the extra `align`, and the recordings of talking/grid and an4.
"""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

import harness
import numpy as np
from pocketsphinx import Decoder, get_model_path

from face_behaviour import Character
from face_behaviour.speech.lips.from_sound import STEP, LipTracker
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.utterance import Utterance

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from kit.lips import judge, read_talks

DATA = Path(os.environ.get("FACE_BEHAVIOUR_DATA", "../shared/data"))
TARGETS = {"gap": 0.5, "width": 0.45, "closures": 0.8}
MOST_CPU = 100.0  # milliseconds a second
DELAY = 0.2  # seconds from a piece's arrival to its sound
PHONES = Decoder(allphone=get_model_path("en-us/en-us-phone.lm.bin"), lm=None, lw=2.0, beam=1e-20)


def loudness(sound: Sound) -> Utterance:
    """The RMS of each step, as a share of the loud ones."""
    size = round(STEP * sound.rate)
    rms = sound.samples[: len(sound.samples) // size * size].reshape(-1, size).std(axis=1)
    levels = np.minimum(rms / np.percentile(rms, 95), 1.0)
    edges = (np.arange(len(rms) + 1) * STEP).tolist()
    symbols = tuple(f"{level * (level > 0.05):.3f}" for level in levels)
    return Utterance(symbols, tuple(edges[:-1]), tuple(edges[1:]), "level")


def phone_loop(sound: Sound) -> Utterance:
    """The English phonemes that PocketSphinx hears in the whole sound."""
    PHONES.start_utt()
    PHONES.process_raw(sound.resampled(16_000).samples.tobytes(), full_utt=True)
    PHONES.end_utt()
    heard = [(s.word, s.start_frame / 100, (s.end_frame + 1) / 100) for s in PHONES.seg()]
    return Utterance(*zip(*heard, strict=True))


def compare(name: str) -> Sound:
    """Print each way's figures on some recordings, and give their sounds end to end."""
    talks = read_talks(DATA / name)
    seconds = sum(talk.sound.duration for talk in talks)
    print(f"{name}: {len(talks)} recordings, {seconds:.0f} s")
    for title, way in (("sound alone", from_sound), ("loudness", loudness), ("phones", phone_loop)):
        start = time.process_time()
        utterances = [way(talk.sound) for talk in talks]
        cost = 1000 * (time.process_time() - start) / seconds
        for figure, value in judge(talks, utterances).items():
            target = TARGETS.get(figure) if way is from_sound else None
            met = None if target is None else value >= target
            harness.row(f"  {title}: {figure}", f"{value:.3f}", f"{target}", met)
        harness.row(f"  {title}: CPU, for a whole file", f"{cost:.1f} ms a second")
    for figure, value in judge(talks, [talk.said for talk in talks]).items():
        harness.row(f"  transcript: {figure}", f"{value:.3f}")
    return Sound(np.concatenate([talk.sound.samples for talk in talks]), talks[0].sound.rate)


def live(sound: Sound) -> None:
    """Print the cost of reading pieces of one step, and of a character's 50 frames a second."""
    tracker, character, size = LipTracker(sound.rate), Character.load(), round(STEP * sound.rate)
    reading = playing = 0.0
    for first in range(0, len(sound.samples) - size, size):
        now, start = first / sound.rate, time.process_time()
        poses = tracker.feed(sound.samples[first : first + size])
        utterance, read = poses.utterance(), time.process_time()
        character.utter(utterance, now, poses.start + DELAY)
        character.frame(now)
        reading, playing = reading + read - start, playing + time.process_time() - read
    reading, playing = (1000 * seconds / sound.duration for seconds in (reading, playing))
    figure, met = f"{reading:.0f} + {playing:.0f} ms a second", reading + playing <= MOST_CPU
    harness.row(f"live at {sound.rate} Hz: reading + character", figure, f"{MOST_CPU:g} ms", met)


def main() -> None:
    """Print the figures."""
    harness.machine()
    sound = compare("talking/grid")
    compare("an4")
    for rate in (16_000, 48_000):
        live(Sound(sound.samples[: 30 * sound.rate], sound.rate).resampled(rate))


if __name__ == "__main__":
    main()
