"""Timing from speech that exists already: a recording, or another tool's cues."""

from __future__ import annotations

import os

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.extent import check_xml
from face_behaviour.files.text import PathLike, read_text
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.timing.alignment import align
from face_behaviour.speech.timing.energy import levels
from face_behaviour.speech.timing.rhubarb import parse_rhubarb
from face_behaviour.speech.timing.textgrid import parse_textgrid
from face_behaviour.speech.utterance import Utterance

LARGEST_CUES = 32 * 2**20  # bytes
MOST_LINES = 1_000_000  # a TextGrid has four for each phone and word


def from_sound(sound: Sound, transcript: str | None = None) -> Utterance:
    """A sound's phonemes, given its English transcript, which may hold markup; else its loudness.

    Raises:
        InputError: The transcript has no words, or does not fit the sound.
        MissingExtraError: There is a transcript, and PocketSphinx is not installed.
    """
    if transcript is None or not transcript.strip():
        return levels(sound)
    sentences = parse_markup(transcript)
    if not any(sentence.text for sentence in sentences):
        raise InputError("the transcript has no words; leave it out to follow the loudness")
    return align(sound, sentences)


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
