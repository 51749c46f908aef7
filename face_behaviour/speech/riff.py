"""Finds the samples in a WAV file, whose header may have been written before its length was known.

A program that writes to a pipe or a socket cannot go back to fill in the length. It leaves 0, a
huge number or the length of its first block there, and some start each block with a new header.
So a length is believed only if no more sound comes after it.
"""

from __future__ import annotations

import re
import struct
from itertools import islice, pairwise
from typing import NamedTuple

from face_behaviour.core.errors import InputError

MOST_PIECES = 200_000  # half an hour in pieces of 10 ms
MOST_CHUNKS = 100  # before a piece's samples; real files have fewer than ten
MOST_STRAY_BYTES = 512  # after a true length, whatever they are; as sound they would be 16 ms
LARGEST_METADATA = 4 * 2**20  # bytes at a stream's end that are searched; a cover picture fits

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_CODECS = {2: "ADPCM", 6: "A-law", 7: "µ-law", 0x11: "ADPCM", 0x31: "GSM", 0x55: "MP3"}
_CONVERT = "convert it with: ffmpeg -i FILE out.wav"
_OTHER_FILES = {
    rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef]": "an MP3 file",
    rb"\xff[\xf1\xf9][\x40-\x7f]": "an AAC file",
    rb"OggS": "an Ogg file",
    rb"fLaC": "a FLAC file",
    rb"\x1aE\xdf\xa3": "a WebM or Matroska file",
    rb"....ftyp": "an MP4 or M4A file",
    rb"FORM": "an AIFF file",
    rb"\.snd": "an AU file",
    rb"caff": "a CAF file",
    rb"NIST_1A": "a NIST SPHERE file",
    rb"riff": "a Wave64 file",
}

_HEADER = re.compile(rb"(?:RIFF|RIFX|RF64|BW64)....WAVE", re.DOTALL)
# A chunk starts with its name, and with a size that is taken to be under 16 MiB.
_CHUNK = re.compile(rb"(?=[A-Za-z_][\w ]{3}(...\0))", re.DOTALL)
_TAG = re.compile(  # These are known by their start, even if they are cut short or are no chunk.
    rb"LIST....(?:INFO|adtl)|ID3[\2-\4]\0.\0...[A-Z]{3}|APETAGEX|TAG.{125}\Z", re.DOTALL
)
_TEXT = re.compile(rb"[\0\s -~]*")  # or padding


class Encoding(NamedTuple):
    """How samples are stored.

    Attributes:
        order: Of the bytes, as `struct` writes it.
        tag: WAV's number for integers or for floats.
        frame: The bytes of one sample of every channel.
    """

    order: str
    tag: int
    channels: int
    rate: int
    frame: int

    def wrap(self, samples: bytes) -> bytes:
        """A plain WAV file of these samples, with true lengths."""
        order, tag, channels, rate, frame = self
        form = (16, tag, channels, rate, rate * frame, frame, 8 * frame // channels)
        riff = (b"RIFF" if order == "<" else b"RIFX", 36 + len(samples), b"WAVEfmt ")
        header = struct.pack(f"{order}4sI8sIHHIIHH4sI", *riff, *form, b"data", len(samples))
        return header + samples


def has_header(content: bytes) -> bool:
    """Whether some bytes begin as a WAV file does."""
    return bool(_HEADER.match(content))


def split_header(content: bytes) -> tuple[Encoding, bytes]:
    """The encoding that a stream's first piece gives, and the bytes after its header."""
    try:
        encoding, chunks = _read_header(content)
    except (struct.error, KeyError):
        raise InputError("has a WAV header that is broken or cut short") from None
    return encoding, content[chunks[b"data"] :]


def find_samples(content: bytes) -> list[tuple[Encoding, bytes]]:
    """The samples after each header that has any, in order.

    Raises:
        InputError: It is another kind of file, is compressed, or has a broken header.
    """
    starts = [header.start() for header in islice(_HEADER.finditer(content), MOST_PIECES + 1)]
    if not starts or (starts[0] and not content.startswith(b"ID3")):
        raise InputError(_what_it_is(content))
    if len(starts) > MOST_PIECES:
        raise InputError(f"is joined from more than {MOST_PIECES} WAV files; split or shorten it")
    try:
        pieces = [_read_piece(content[at:stop]) for at, stop in pairwise([*starts, len(content)])]
    except (struct.error, KeyError):
        raise InputError("is not a whole WAV file: a header is broken or cut short") from None
    return [(encoding, samples) for encoding, samples in pieces if samples]


def compressed_kind(content: bytes) -> str:
    """The kind of file other than WAV that some bytes begin like, such as `an MP3 file`."""
    kinds = (kind for start, kind in _OTHER_FILES.items() if re.match(start, content, re.DOTALL))
    return next(kinds, "")


def _what_it_is(content: bytes) -> str:
    if kind := compressed_kind(content):
        return f"is {kind}, not a WAV file; {_CONVERT}"
    if not content:
        return "is empty, not a WAV file"
    if b"\0" not in content[:100] and _TEXT.fullmatch(content[:100]):
        return f"is text, not a WAV file; it starts with {content[:50].decode()!r}"
    return "has no WAV header; convert raw samples with: ffmpeg -f s16le -ar RATE -i FILE out.wav"


def _read_header(piece: bytes) -> tuple[Encoding, dict[bytes, int]]:
    order, at = ">" if piece.startswith(b"RIFX") else "<", 12
    chunks: dict[bytes, int] = {}  # where each one's content starts
    for _ in range(MOST_CHUNKS):
        name, size = struct.unpack_from(f"{order}4sI", piece, at)
        chunks[name] = at + 8
        if name == b"data":
            break
        at += 8 + size
        at += size % 2 and not piece[at : at + 1].isalpha()  # Some writers leave out the pad byte.
    else:
        raise KeyError(b"data")
    return _read_encoding(piece, chunks[b"fmt "], order), chunks


def _read_piece(piece: bytes) -> tuple[Encoding, bytes]:
    encoding, chunks = _read_header(piece)
    (size,) = struct.unpack_from(f"{encoding.order}I", piece, (start := chunks[b"data"]) - 4)
    if b"ds64" in chunks and size == 0xFFFFFFFF:
        (size,) = struct.unpack_from("<Q", piece, chunks[b"ds64"] + 8)
    end = start + size
    # A length that reaches the end may have been taken from the file's size, metadata and all.
    if not size or end >= len(piece) or _sound_follows(piece, end, size % 2):
        end = _metadata_start(piece, start)
    if encoding.frame == 1 and end != start + size and (end - start) % 2 == piece[end - 1] == 0:
        end -= 1  # The pad byte would be a click at full scale.
    return encoding, piece[start : end - (end - start) % encoding.frame]


def _read_encoding(piece: bytes, at: int, order: str) -> Encoding:
    tag, channels, rate, _, frame, bits = struct.unpack_from(f"{order}HHIIHH", piece, at)
    if tag == _EXTENSIBLE:
        (tag,) = struct.unpack_from(f"{order}I", piece, at + 24)
    if tag not in (_PCM, _FLOAT):
        codec = _CODECS.get(tag, f"codec {tag}")
        raise InputError(f"is a WAV file that is compressed with {codec}; {_CONVERT}")
    if not channels or not bits:
        raise InputError(f"has a WAV header that gives {channels} channels of {bits} bits")
    return Encoding(order, tag, channels, rate, max(frame // channels, -(-bits // 8)) * channels)


def _sound_follows(piece: bytes, end: int, pad: int) -> bool:
    return len(piece) - end > MOST_STRAY_BYTES and not any(
        _CHUNK.match(piece, at) or _TAG.match(piece, at) or _TEXT.fullmatch(piece, at)
        for at in (end, end + pad)
    )


def _metadata_start(piece: bytes, start: int) -> int:
    """Where the first tag begins, or the first of the chunks that lead exactly to the end."""
    start = max(start, len(piece) - LARGEST_METADATA)
    tag = _TAG.search(piece, start)
    edges = {len(piece), tag.start() if tag else len(piece)}
    for chunk in reversed(list(_CHUNK.finditer(piece, start))):
        size = int.from_bytes(chunk[1], "little")
        if size and {chunk.end(1) + size, chunk.end(1) + size + size % 2} & edges:
            edges.add(chunk.start())
    return min(edges)
