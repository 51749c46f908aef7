"""Which topics carry sound or images. They are recorded only on request."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

Medium = Literal["sound", "images"]

_WORDS: dict[Medium, set[str]] = {
    "images": {"image", "images", "video", "jpeg", "jpg", "png", "photo"},
    "sound": {"audio", "sound", "mic", "mics", "microphone", "microphones", "pcm", "wav"},
}
# A bare array's type says nothing, so all of its topic's name is read, and more words count.
_BARE_ARRAY = re.compile(r"std_msgs/msg/(Byte|U?Int(8|16|32)|Float32)MultiArray")
_BARE_WORDS: dict[Medium, set[str]] = {"images": {"camera", "cam"}, "sound": {"voice", "speech"}}
_VOICES = "/humans/voices/"  # ROS4HRI's, whose only arrays of numbers are made from a voice
_SAMPLES = re.compile(r"^\s*(u?int\d+|float\d+|byte|octet|char)\[(<=\d+)?\]", re.MULTILINE)
_NESTED_TYPE = re.compile(r"^MSG: (.+)", re.MULTILINE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(1024)  # the recorder asks about every topic five times a second
def medium_of(topic: str, message_type: str, definition: str) -> Medium | None:
    """What a topic carries, by its own name and by the names of its type and the types within it.

    A message with no array of numbers, such as a sound's level or direction, carries neither.
    `definition` is the type's full text, or empty if that is unknown.
    """
    if definition and not _SAMPLES.search(definition):
        return None
    bare = _BARE_ARRAY.fullmatch(message_type)
    names = [topic if bare else topic.rpartition("/")[2], message_type]
    names += _NESTED_TYPE.findall(definition)
    words = {word.lower() for name in names for word in _WORD.findall(name)}
    tables = [_WORDS, _BARE_WORDS] if bare else [_WORDS]
    named = (medium for table in tables for medium, telling in table.items() if words & telling)
    return next(named, "sound" if definition and topic.startswith(_VOICES) else None)
