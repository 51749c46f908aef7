"""Sound in the messages of audio_common. Two packages have that name, and their fields differ.

That of ros-drivers sends bytes, in `AudioData` or `AudioDataStamped`. That of mgonzs13 sends
`AudioStamped`, with its rate, its channels and an array for each of PortAudio's formats.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import require
from face_behaviour.runtime.messages import TimedSound
from face_behaviour.runtime.topics import SOUND
from face_behaviour.speech.riff import Encoding, compressed_kind, has_header, split_header
from face_behaviour.speech.sound import Sound, mix

AUDIO_STAMPED = "audio_common_msgs/msg/AudioStamped"
TYPES = (AUDIO_STAMPED, "audio_common_msgs/msg/AudioData", "audio_common_msgs/msg/AudioDataStamped")
USUAL_RATE = 16000  # samples a second, as audio_capture has by default

# By PortAudio's number: the array that holds the samples, their silence, and their full scale.
_FORMATS = {
    1: ("float32_data", 0, 1),
    2: ("int32_data", 0, 2**31),
    8: ("int16_data", 0, 2**15),
    16: ("int8_data", 0, 2**7),
    32: ("uint8_data", 2**7, 2**7),
}
_TELLING_PIECES = 3  # in a row that begin like MP3 frames; one alone may be samples by chance
_NEW_STREAM = 2.0  # seconds without a message, after which a fault in the last ones is forgotten


def audio_type(name: str) -> str:
    """The full name of a type that `speech_audio` can have, given that or its last part."""
    types = {kind.rpartition("/")[2]: kind for kind in (SOUND, *TYPES)}
    kind = types[require("speech_audio_type", name.rpartition("/")[2] or "Sound", types)]
    if "/" in name and name.partition("/")[0] != kind.partition("/")[0]:
        raise InputError(f"speech_audio_type cannot be {name}; the type of that name is {kind}")
    return kind


class AudioCommon:
    """Reads one stream of such messages.

    Args:
        rate: Of bytes that have no WAV header. Those are one channel of 16-bit samples.
    """

    def __init__(self, rate: int) -> None:
        self._encoding = Encoding("<", 1, 1, rate, 2)
        self._left = b""  # of a sample that was cut in two
        self._compressed, self._alike = "", 0
        self._heard = -math.inf

    def read(self, message: Any, now: float) -> TimedSound | None:
        """A message's sound; none in it ends a sentence. None if it has not yet a whole sample."""
        audio = getattr(message, "audio", message)
        if hasattr(audio, "info"):
            return TimedSound("", 0.0, _from_arrays(audio))
        if not hasattr(audio, "data"):
            raise InputError("this AudioData has no rate; set speech_audio_type to AudioStamped")
        content, gap, self._heard = bytes(audio.data), abs(now - self._heard), now
        if not content or gap > _NEW_STREAM or has_header(content):
            self._left, self._compressed = b"", ""
        if not content:
            return TimedSound("", 0.0)
        try:
            samples = self._decode(content)
        except InputError as error:
            raise InputError(f"the sound {error}") from None
        if not len(samples):
            return None
        return TimedSound("", 0.0, Sound.from_floats(samples, self._encoding.rate))

    def _decode(self, content: bytes) -> NDArray[np.float32]:
        if has_header(content):
            self._encoding, content = split_header(content)
        kind = compressed_kind(content)
        self._alike = self._alike + 1 if kind else 0
        if kind and (content[:1] != b"\xff" or self._alike >= _TELLING_PIECES):
            self._compressed = kind
        if self._compressed:
            raise InputError(f"is from {self._compressed}; send samples, as with format:=wave")
        content = self._left + content
        whole = len(content) - len(content) % self._encoding.frame
        self._left = content[whole:]
        return mix(self._encoding, content[:whole]) if whole else np.zeros(0, np.float32)


def _from_arrays(audio: Any) -> Sound | None:
    info = audio.info
    if not any(len(getattr(audio.audio_data, field, ())) for field, _, _ in _FORMATS.values()):
        return None
    if info.format not in _FORMATS:
        formats = ", ".join(f"{number} for {field}" for number, (field, _, _) in _FORMATS.items())
        raise InputError(f"a sound's format must be one of {formats}; not {info.format}")
    field, silence, scale = _FORMATS[info.format]
    values = (np.asarray(getattr(audio.audio_data, field), float) - silence) / scale
    if info.channels < 1 or len(values) % info.channels:
        raise InputError(f"{len(values)} samples are not {info.channels} channels of equal length")
    if not len(values):
        raise InputError(f"a sound of format {info.format} must have its samples in {field}")
    return Sound.from_samples(values.reshape(-1, info.channels).mean(axis=1), info.rate)
