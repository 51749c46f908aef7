"""Reads an MCAP file (mcap.dev/spec), with or without its summary."""

from __future__ import annotations

import struct
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from face_behaviour.bags.chunked import ChunkedStorage, Span
from face_behaviour.bags.libraries import library
from face_behaviour.bags.storage import Channel, Row, Schema, offers_latching

MAGIC = b"\x89MCAP0\r\n"

_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = range(2, 7)  # opcodes
_PREFIX = struct.Struct("<BQ")  # opcode and length
_MESSAGE_FIELDS = struct.Struct("<H4xQ8x")  # channel and log time; far quicker than Message.read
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


def _parse(record: str, content: bytes) -> Any:
    stream = library("mcap.data_stream").ReadDataStream(BytesIO(content))
    return getattr(library("mcap.records"), record).read(stream)
