"""Timing from speech that exists already: a recording, or another tool's cues."""

from __future__ import annotations

import math
import os

import numpy as np

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.extent import check_xml
from face_behaviour.files.text import PathLike, read_text
from face_behaviour.speech.lips.from_sound import STEP, LipTracker, Poses
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.timing.alignment import align
from face_behaviour.speech.timing.rhubarb import parse_rhubarb
from face_behaviour.speech.timing.textgrid import parse_textgrid
from face_behaviour.speech.utterance import MOST_SYMBOLS, Utterance

LARGEST_CUES = 32 * 2**20  # bytes
MOST_LINES = 1_000_000  # a TextGrid has four for each phone and word


def from_sound(sound: Sound, transcript: str | None = None) -> Utterance:
    """A sound's phonemes, given its English transcript, which may hold markup; else its poses.

    Raises:
        InputError: The sound is too long, or the transcript has no words or does not fit it.
        MissingExtraError: There is a transcript, and PocketSphinx is not installed.
    """
    if transcript is None or not transcript.strip():
        return _poses(sound).utterance()
    sentences = parse_markup(transcript)
    if not any(sentence.text for sentence in sentences):
        raise InputError("the transcript has no words; leave it out to go by the sound alone")
    return align(sound, sentences)


def _poses(sound: Sound) -> Poses:
    """The poses from the sound's start to its end."""
    count = math.ceil(round(sound.duration / STEP, 6))
    if count > MOST_SYMBOLS:
        raise InputError(
            f"the sound lasts {sound.duration:.0f} s, and the limit is {MOST_SYMBOLS * STEP:g} s"
        )
    tracker = LipTracker(sound.rate)
    heard, rest = tracker.feed(sound.samples), tracker.preview()
    early = round(-heard.start / STEP)
    values = np.concatenate([heard.values, rest.values])[early : early + count]
    return Poses(0.0, values, np.concatenate([heard.voiced, rest.voiced])[early : early + count])


def read_cues(path: PathLike, tier: str | None = None) -> Utterance:
    """Read a Praat TextGrid or Rhubarb's cues, whatever the file is called.

    Args:
        path: The file.
        tier: In a TextGrid with several speakers, the speaker or the tier of phones.
    """
    text = read_text(path, LARGEST_CUES)
    check_xml(text, os.fspath(path))
    try:
        if not text.strip():
            raise InputError("is empty")
        if text.count("\n") > MOST_LINES:
            raise InputError(f"has more than {MOST_LINES} lines; split or shorten it")
        if "ooTextFile" in text or "Praat chronological TextGrid" in text:
            return parse_textgrid(text, tier)
        if tier:
            raise InputError("is no TextGrid, so it has no tier to choose")
        return parse_rhubarb(text)
    except InputError as error:
        raise FileError(path, str(error)) from None
