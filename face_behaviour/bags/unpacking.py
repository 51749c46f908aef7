"""Decompression with a limit, which neither rosbags nor mcap has, and of data that is cut short."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import IO

from face_behaviour.bags.libraries import library
from face_behaviour.core.errors import InputError

LARGEST_CHUNK = 256 * 2**20  # bytes of a chunk or of one message, unpacked
CODECS = {
    "zstd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    "lz4": "lz4.frame",
    "bz2": "bz2",
}

_ON_TRUST = 32 * 2**20  # bytes; anything larger is measured first, and then unpacked again
_PIECE = 2**16  # bytes


def unpack(data: bytes, compression: str) -> tuple[bytes, bool]:
    """As much of a chunk or a message as can be decompressed, and whether that is all of it."""

    def within(limit: int) -> tuple[bytes, bool]:
        target = BytesIO()
        whole = unpack_stream(BytesIO(data), target.write, compression, limit)
        return target.getvalue(), whole

    with suppress(InputError):
        return within(_ON_TRUST)
    unpack_stream(BytesIO(data), len, compression, LARGEST_CHUNK)
    return within(LARGEST_CHUNK)


def unpack_stream(source: IO[bytes], write: Callable[[bytes], int], codec: str, limit: int) -> bool:
    """Decompress up to `limit` bytes into `write`, and tell whether the source was whole."""
    stream, size = library(CODECS[codec]).open(source), 0
    while size <= limit:
        try:
            piece = stream.read1(_PIECE)
        except (EOFError, OSError, RuntimeError, library(CODECS["zstd"]).ZstdError):
            return False
        if not piece:
            return True
        size += write(piece)
    raise InputError(f"unpacks to more than {limit // 2**20} MiB")
