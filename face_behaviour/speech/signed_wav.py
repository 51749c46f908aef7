"""WAV files that say that this package wrote them, so that it may replace them and no others.

The mark is the standard `ISFT` tag, for the software, after the samples. It holds their checksum,
since an editor may keep the tag when it saves a changed sound.
"""

from __future__ import annotations

import io
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

from face_behaviour.files.text import read_bytes
from face_behaviour.speech.sound import Sound, write_wav

_RIFF = struct.Struct("<4sI")  # a chunk's name and length
_LARGEST = 2**32  # bytes: the most that the format can hold


def write_signed(sound: Sound, stream: BinaryIO) -> None:
    """Write a sound as `write_wav` does, with the mark."""
    write_wav(sound, plain := io.BytesIO())
    body = plain.getbuffer()[_RIFF.size :]
    mark = _mark(body)
    stream.writelines([_RIFF.pack(b"RIFF", len(body) + len(mark)), body, mark])


def is_signed(path: Path) -> bool:
    """Whether `write_signed` wrote a file, and nothing has changed it since."""
    body, size = memoryview(read_bytes(path, _LARGEST))[_RIFF.size :], len(_mark(memoryview(b"")))
    return body[-size:] == _mark(body[:-size])


def _mark(body: memoryview) -> bytes:
    software = b"face_behaviour %08x\0" % zlib.crc32(body)  # an even length, so it needs no padding
    tags = b"INFO" + _RIFF.pack(b"ISFT", len(software)) + software
    return _RIFF.pack(b"LIST", len(tags)) + tags
