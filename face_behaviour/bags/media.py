"""Which topics carry sound or images. They are recorded only on request."""

from __future__ import annotations

import re
from typing import Literal

Medium = Literal["sound", "images"]

_WORDS: dict[Medium, set[str]] = {
    "images": {"image", "images", "video"},
    "sound": {"audio", "sound", "mic", "microphone", "pcm", "wav"},
}
_VOICES = "/humans/voices/"  # ROS4HRI's, whose only arrays of numbers are made from a voice
_SAMPLES = re.compile(r"^\s*(u?int\d+|float\d+|byte|octet|char)\[(<=\d+)?\]", re.MULTILINE)
_NESTED_TYPE = re.compile(r"^MSG: (.+)", re.MULTILINE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def medium_of(topic: str, message_type: str, definition: str) -> Medium | None:
    """What a topic carries, by its own name and by the names of its type and the types within it.

    A message with no array of numbers, such as a sound's level or direction, carries neither.
    `definition` is the type's full text, or empty if that is unknown.
    """
    if definition and not _SAMPLES.search(definition):
        return None
    names = [topic.rpartition("/")[2], message_type, *_NESTED_TYPE.findall(definition)]
    words = {word.lower() for name in names for word in _WORD.findall(name)}
    named = (medium for medium, telling in _WORDS.items() if words & telling)
    return next(named, "sound" if definition and topic.startswith(_VOICES) else None)
