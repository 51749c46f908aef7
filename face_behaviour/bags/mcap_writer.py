"""Writes an indexed MCAP file, in compressed chunks."""

from __future__ import annotations

import os
import struct
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from face_behaviour.bags import mcap_records as mcap
from face_behaviour.bags.libraries import zstd
from face_behaviour.bags.mcap_records import record, sized
from face_behaviour.bags.metadata import qos_profiles
from face_behaviour.bags.storage import MCAP_MAGIC, Channel, Schema

CHUNK_SIZE = 2**19  # bytes before compression
BLOCK_SIZE = 2**13  # bytes; a chunk that is cut off can be unpacked up to its last whole block

_MESSAGE = struct.Struct(mcap.PREFIX.format + mcap.MESSAGE_FIELDS.format[1:])
_COMPRESSION = sized("zstd")


class McapWriter:
    """One file. Channels are numbered from 1 in the order in which they are added."""

    identifier = "mcap"

    def __init__(self, path: Path) -> None:
        self._compressor = zstd().ZstdCompressor(level=1)
        self._file = path.open("xb")
        self._file.write(MCAP_MAGIC + record(mcap.HEADER, sized("ros2"), sized("face_behaviour")))
        self._schemas: dict[Schema, int] = {}
        self._summary = {
            kind: bytearray() for kind in (mcap.SCHEMA, mcap.CHANNEL, mcap.CHUNK_INDEX)
        }
        self._counts: Counter[int] = Counter()
        self._chunks = 0
        self._chunk = bytearray()
        self._index: defaultdict[int, list[int]] = defaultdict(list)  # time, offset, time, …

    def add(self, key: int, channel: Channel) -> None:
        """Declare a channel, outside any chunk so that no damage to one takes it along."""
        schema = channel.schema
        if schema not in self._schemas:
            number = self._schemas[schema] = len(self._schemas) + 1
            texts = schema.message_type, "ros2msg", schema.definition
            self._declare(mcap.SCHEMA, struct.pack("<H", number), *map(sized, texts))
        self._counts[key] = 0
        self._declare(
            mcap.CHANNEL,
            struct.pack("<HH", key, self._schemas[schema]),
            sized(channel.topic),
            sized(schema.serialisation),
            sized(sized("offered_qos_profiles") + sized(qos_profiles(channel.latched))),
        )

    def write(self, key: int, time: int, data: bytes) -> None:
        """Add a message."""
        chunk = self._chunk
        self._index[key] += time, len(chunk)
        chunk += _MESSAGE.pack(
            mcap.MESSAGE, mcap.MESSAGE_FIELDS.size + len(data), key, 0, time, time
        )
        chunk += data
        if len(chunk) >= CHUNK_SIZE:
            self._end_chunk()

    def flush(self) -> None:
        """Put all messages so far on the disk."""
        self._end_chunk()
        self._file.flush()
        os.fsync(self._file.fileno())

    def finish(self, start: int, end: int) -> None:
        """Write the summary."""
        self._end_chunk()
        self._file.write(record(mcap.DATA_END, bytes(4)))
        figures = self._counts.total(), len(self._schemas), len(self._counts), 0, 0, self._chunks
        statistics = mcap.STATISTICS_FIELDS.pack(*figures, start, end)
        groups: dict[int, bytes | bytearray] = {
            **self._summary,
            mcap.STATISTICS: record(mcap.STATISTICS, statistics, mcap.per_channel(self._counts)),
        }
        summary, offsets = self._file.tell(), b""
        for kind, records in groups.items():
            if records:
                place = struct.pack("<BQQ", kind, self._file.tell(), len(records))
                offsets += record(mcap.SUMMARY_OFFSET, place)
                self._file.write(records)
        footer = record(mcap.FOOTER, mcap.FOOTER_FIELDS.pack(summary, self._file.tell(), 0))
        self._file.write(offsets + footer + MCAP_MAGIC)
        self.flush()

    def close(self) -> None:
        """Let go of the file, finished or not."""
        self._file.close()

    def _declare(self, kind: int, *fields: bytes) -> None:
        self._file.write(record(kind, *fields))
        self._summary[kind] += record(kind, *fields)

    def _end_chunk(self) -> None:
        if not self._chunk:
            return
        chunk, index = self._chunk, self._index
        self._chunk, self._index = bytearray(), defaultdict(list)
        packed = b"".join(
            self._compressor.compress(chunk[at : at + BLOCK_SIZE], self._compressor.FLUSH_BLOCK)
            for at in range(0, len(chunk), BLOCK_SIZE)
        ) + bytes(self._compressor.flush())
        first = min(min(pairs[::2]) for pairs in index.values())
        last = max(max(pairs[::2]) for pairs in index.values())
        fields = mcap.CHUNK_FIELDS.pack(first, last, len(chunk), zlib.crc32(chunk))
        start = self._file.tell()
        length = self._file.write(
            record(mcap.CHUNK, fields, _COMPRESSION, struct.pack("<Q", len(packed)), packed)
        )
        places = {}
        for key, pairs in index.items():
            places[key] = self._file.tell()
            self._counts[key] += len(pairs) // 2
            entries = sized(struct.pack(f"<{len(pairs)}Q", *pairs))
            self._file.write(record(mcap.MESSAGE_INDEX, struct.pack("<H", key), entries))
        self._chunks += 1
        self._summary[mcap.CHUNK_INDEX] += record(
            mcap.CHUNK_INDEX,
            mcap.CHUNK_INDEX_FIELDS.pack(first, last, start, length),
            mcap.per_channel(places),
            struct.pack("<Q", self._file.tell() - start - length),
            _COMPRESSION,
            struct.pack("<QQ", len(packed), len(chunk)),
        )
