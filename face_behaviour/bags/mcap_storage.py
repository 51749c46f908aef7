"""Reads an MCAP file (mcap.dev/spec), with or without its summary, and writes one."""

from __future__ import annotations

import os
import struct
import zlib
from collections import Counter, defaultdict
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from face_behaviour.bags.chunked import ChunkedStorage, Span
from face_behaviour.bags.libraries import library
from face_behaviour.bags.metadata import qos_profiles
from face_behaviour.bags.storage import Channel, Row, Schema, offers_latching
from face_behaviour.bags.unpacking import CODECS

MAGIC = b"\x89MCAP0\r\n"

_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _MESSAGE_INDEX = range(2, 8)  # opcodes
_PREFIX = struct.Struct("<BQ")  # opcode and length
_MESSAGE_FIELDS = struct.Struct("<H4xQ8x")  # channel and log time; far quicker than Message.read
_MESSAGE_START = struct.Struct("<BQH4xQQ")  # both of those, with the publish time
_CHUNK_SIZE = 2**19  # bytes before compression
_BLOCK_SIZE = 2**13  # bytes; a chunk that is cut off can be unpacked up to its last whole block
_UNWRITTEN = bytes(64)  # after a power loss, a file may have its length and not its content


class McapStorage(ChunkedStorage):
    """An MCAP file of ROS 2 or ROS 1 messages."""

    def __init__(self, path: Path) -> None:
        self._schemas: dict[int, tuple[str, str]] = {0: ("unknown", "")}
        super().__init__(path, len(MAGIC), library("mcap.exceptions").McapError)

    def read_index(self, file: BinaryIO) -> list[Span]:
        """Read the summary, if it has the channels, their counts and the chunks."""
        summary = library("mcap.reader").SeekingReader(file).get_summary()
        if not (summary and summary.statistics):
            return []
        for schema in summary.schemas.values():
            self._add_schema(schema)
        for channel in summary.channels.values():
            if channel.schema_id in self._schemas:
                self._add_channel(channel)
        self.counts.update(summary.statistics.channel_message_counts)
        if not self.counts or self.counts.keys() - self.channels.keys():
            return []
        return [
            Span(
                chunk.message_start_time,
                chunk.message_end_time,
                chunk.chunk_start_offset,
                chunk.chunk_start_offset + chunk.chunk_length,
                tuple(chunk.message_index_offsets),
            )
            for chunk in summary.chunk_indexes
            # A chunk of only schemas and channels has no message index, and zero for times.
            if chunk.message_index_offsets or chunk.message_end_time
        ]

    def read_record(self, file: BinaryIO, in_chunk: bool) -> list[Row]:
        """The messages of the next record. A channel that it declares is added to `channels`."""
        opcode, length = _PREFIX.unpack(file.read(_PREFIX.size))
        content = file.read(length)
        if opcode == _CHUNK and not in_chunk:
            return self._chunk_rows(_parse("Chunk", content), whole=len(content) == length)
        if len(content) < length or not opcode:
            raise ValueError("a record is cut short, or was never written")
        if opcode == _MESSAGE:
            channel, time = _MESSAGE_FIELDS.unpack_from(content)
            return [(time, channel, content[_MESSAGE_FIELDS.size :])]
        if opcode == _SCHEMA:
            self._add_schema(_parse("Schema", content))
        elif opcode == _CHANNEL:
            self._add_channel(_parse("Channel", content))
        elif opcode == _FOOTER:
            file.read(len(MAGIC))
        return []

    def _chunk_rows(self, chunk: Any, whole: bool) -> list[Row]:
        records = self.unpack(chunk.data, chunk.compression)
        self.damaged |= not whole
        if whole and chunk.uncompressed_crc not in (0, zlib.crc32(records)):
            self.damaged = True
            if not chunk.data.endswith(_UNWRITTEN):
                return []
            records = self.unpack(chunk.data.rstrip(b"\0"), chunk.compression)
        return self.read_chunk(records)

    def _add_schema(self, schema: Any) -> None:
        name = schema.name.replace("/", "/msg/") if schema.name.count("/") == 1 else schema.name
        self._schemas[schema.id] = name, schema.data.decode(errors="replace")

    def _add_channel(self, channel: Any) -> None:
        schema = Schema(*self._schemas[channel.schema_id], channel.message_encoding)
        latched = offers_latching(channel.metadata.get("offered_qos_profiles", ""))
        latched |= channel.metadata.get("latching") in ("1", "true")
        self.channels.setdefault(channel.id, Channel(channel.topic, schema, latched))


class McapWriter:
    """An indexed MCAP file, in chunks that are compressed with zstd.

    It uses mcap's records, but not its `Writer`. That takes twice the time, and compresses in
    blocks of 128 KiB, of which a file that is cut short loses the whole last one.
    """

    def __init__(self, path: Path) -> None:
        self._mcap, self._zstd = library("mcap.records"), library(CODECS["zstd"]).ZstdCompressor(1)
        self._file = path.open("wb")
        self._file.write(MAGIC + _serialised(self._mcap.Header("ros2", "face_behaviour")))
        self._schemas: dict[Schema, Any] = {}  # these three hold the records of the summary
        self._channels: list[Any] = []
        self._chunks: list[Any] = []
        self._counts: Counter[int] = Counter()
        self._chunk = bytearray()
        self._index: dict[int, list[int]] = defaultdict(list)  # by channel: time, offset, time, …

    def add(self, channel: Channel) -> int:
        """Declare a channel, and return its id. It is in no chunk, whose damage would lose it."""
        if (schema := channel.schema) not in self._schemas:
            self._schemas[schema] = record = self._mcap.Schema(
                len(self._schemas) + 1, schema.definition.encode(), "ros2msg", schema.message_type
            )
            self._file.write(_serialised(record))
        key, qos = len(self._channels) + 1, {"offered_qos_profiles": qos_profiles(channel.latched)}
        record = self._mcap.Channel(key, channel.topic, "cdr", qos, self._schemas[schema].id)
        self._file.write(_serialised(record))
        self._channels.append(record)
        return key

    def write(self, channel: int, time: int, data: bytes) -> None:
        """Add a message."""
        self._index[channel] += time, len(self._chunk)
        length = _MESSAGE_FIELDS.size + len(data)
        self._chunk += _MESSAGE_START.pack(_MESSAGE, length, channel, time, time) + data
        if len(self._chunk) >= _CHUNK_SIZE:
            self._end_chunk()

    def flush(self, last: bool = False) -> None:
        """Put all messages so far on the disk, and with `last` the summary too."""
        if self._chunk:
            self._end_chunk()
        if last:
            self._write_summary()
        self._file.flush()
        os.fsync(self._file.fileno())

    def statistics(self) -> Any:
        """Mcap's `Statistics` of the messages that have been flushed."""
        return self._mcap.Statistics(
            attachment_count=0,
            metadata_count=0,
            schema_count=len(self._schemas),
            channel_count=len(self._channels),
            chunk_count=len(self._chunks),
            message_count=self._counts.total(),
            channel_message_counts={c.id: self._counts[c.id] for c in self._channels},
            message_start_time=min((c.message_start_time for c in self._chunks), default=0),
            message_end_time=max((c.message_end_time for c in self._chunks), default=0),
        )

    def close(self) -> None:
        """Close the file, finished or not."""
        self._file.close()

    def _end_chunk(self) -> None:
        chunk, index = self._chunk, self._index
        self._chunk, self._index = bytearray(), defaultdict(list)
        blocks = (chunk[at : at + _BLOCK_SIZE] for at in range(0, len(chunk), _BLOCK_SIZE))
        packed = b"".join(self._zstd.compress(block, self._zstd.FLUSH_BLOCK) for block in blocks)
        packed += self._zstd.flush()
        times = [time for pairs in index.values() for time in pairs[::2]]
        shared = {
            "compression": "zstd",
            "message_start_time": min(times),
            "message_end_time": max(times),
            "uncompressed_size": len(chunk),
        }
        record = self._mcap.Chunk(data=packed, uncompressed_crc=zlib.crc32(chunk), **shared)
        start, length, offsets = self._file.tell(), self._file.write(_serialised(record)), {}
        for channel, pairs in index.items():
            offsets[channel] = self._file.tell()
            self._counts[channel] += len(pairs) // 2
            content = struct.pack(f"<HI{len(pairs)}Q", channel, 8 * len(pairs), *pairs)
            self._file.write(_PREFIX.pack(_MESSAGE_INDEX, len(content)) + content)
        entry = self._mcap.ChunkIndex(
            chunk_start_offset=start,
            chunk_length=length,
            compressed_size=len(packed),
            message_index_offsets=offsets,
            message_index_length=self._file.tell() - start - length,
            **shared,
        )
        self._chunks.append(entry)

    def _write_summary(self) -> None:
        self._file.write(_serialised(self._mcap.DataEnd(0)))
        start, offsets = self._file.tell(), b""
        groups = [*self._schemas.values()], self._channels, self._chunks, [self.statistics()]
        for group in filter(None, groups):
            content = b"".join(map(_serialised, group))  # whose first byte is the group's opcode
            offset = self._mcap.SummaryOffset(content[0], self._file.tell(), len(content))
            offsets += _serialised(offset)
            self._file.write(content)
        footer = self._mcap.Footer(start, self._file.tell(), summary_crc=0)
        self._file.write(offsets + _serialised(footer) + MAGIC)


def _serialised(record: Any) -> bytes:
    record.write(builder := library("mcap.data_stream").RecordBuilder())
    return bytes(builder.end())


def _parse(record: str, content: bytes) -> Any:
    stream = library("mcap.data_stream").ReadDataStream(BytesIO(content))
    return getattr(library("mcap.records"), record).read(stream)
