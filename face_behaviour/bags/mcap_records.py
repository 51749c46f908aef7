"""The records of an MCAP file (mcap.dev/spec), all little-endian."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping

HEADER, FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, MESSAGE_INDEX, CHUNK_INDEX = range(1, 9)
STATISTICS, METADATA, METADATA_INDEX, SUMMARY_OFFSET, DATA_END = range(11, 16)

PREFIX = struct.Struct("<BQ")  # kind, length
MESSAGE_FIELDS = struct.Struct("<HIQQ")  # channel, sequence, log time, publish time
CHUNK_FIELDS = struct.Struct("<QQQI")  # first time, last time, unpacked size, CRC
CHUNK_INDEX_FIELDS = struct.Struct("<QQQQ")  # first time, last time, offset, length
# Messages, schemas, channels, attachments, metadata, chunks, first time, last time.
STATISTICS_FIELDS = struct.Struct("<QHIIIIQQ")
FOOTER_FIELDS = struct.Struct("<QQI")  # where the summary and its offsets start, CRC
PER_CHANNEL = struct.Struct("<HQ")  # channel, and a count or an offset
LENGTH = struct.Struct("<I")


def record(kind: int, *fields: bytes) -> bytes:
    """A record of those fields."""
    content = b"".join(fields)
    return PREFIX.pack(kind, len(content)) + content


def sized(content: str | bytes) -> bytes:
    """A string, a map or an array, after its length."""
    data = content.encode() if isinstance(content, str) else content
    return LENGTH.pack(len(data)) + data


def per_channel(values: Mapping[int, int]) -> bytes:
    """A map from channels to numbers."""
    return sized(b"".join(PER_CHANNEL.pack(*item) for item in sorted(values.items())))


def sized_fields(data: bytes, offset: int = 0) -> Iterator[bytes]:
    """The strings, maps and arrays that follow one another from an offset."""
    while offset < len(data):
        end = offset + LENGTH.size + LENGTH.unpack_from(data, offset)[0]
        if end > len(data):
            raise ValueError("a field is cut short")
        yield data[offset + LENGTH.size : end]
        offset = end
