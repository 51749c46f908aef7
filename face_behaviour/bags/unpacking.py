"""Decompression within limits: a few bytes may stand for more than any machine holds."""

from __future__ import annotations

import bz2
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from face_behaviour.bags.libraries import library, zstd
from face_behaviour.core.errors import FileError

LARGEST_CHUNK = 256 * 2**20  # bytes of a chunk or of one message, unpacked
MOST_INFLATION = 1000  # times its size that a file may unpack to, once past `LARGEST_CHUNK`

UNPACKERS: dict[str, Callable[[], Any]] = {
    "zstd": lambda: zstd().ZstdDecompressor(),
    "lz4": lambda: library("lz4.frame").LZ4FrameDecompressor(),
    "bz2": bz2.BZ2Decompressor,
}

_PIECE = 2**20  # bytes
_ON_TRUST = 32  # pieces; anything larger is measured first, and then unpacked again


class TooLargeError(Exception):
    """It unpacks to more than `LARGEST_CHUNK`."""

    def __init__(self) -> None:
        super().__init__(f"unpacks to more than {LARGEST_CHUNK // 2**20} MiB")


def unpack(data: bytes, compression: str) -> tuple[bytes, bool]:
    """As much as can be unpacked, and whether that is all."""
    kept, size, unpacker = [], 0, UNPACKERS[compression]()
    for piece in _pieces(data, unpacker):
        if (size := size + len(piece)) > LARGEST_CHUNK:
            raise TooLargeError
        if size <= _ON_TRUST * _PIECE:
            kept.append(piece)
    if size > _ON_TRUST * _PIECE:
        kept = list(_pieces(data, UNPACKERS[compression]()))
    return b"".join(kept), unpacker.eof


def unpack_file(packed: Path, target: Path) -> bool:
    """Decompress a .zstd file as far as it goes, and tell whether that was to its end."""
    room = max(LARGEST_CHUNK, MOST_INFLATION * packed.stat().st_size)
    with (
        zstd().open(packed) as source,
        target.open("wb") as out,
        suppress(EOFError, zstd().ZstdError),
    ):
        while piece := source.read1(2**17):
            if (room := room - len(piece)) < 0:
                problem = f"unpacks to more than {MOST_INFLATION} times its size"
                raise FileError(packed, f"{problem}; if that is right, unpack it with `zstd -d`")
            out.write(piece)
        return True
    return False


def _pieces(data: bytes, unpacker: Any) -> Iterator[bytes]:
    with suppress(zstd().ZstdError, RuntimeError, OSError):
        while not unpacker.eof and (piece := unpacker.decompress(data, _PIECE)):
            yield piece
            data = b""
