"""Reads an MCAP file, with or without its summary."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from face_behaviour.bags import mcap_records as mcap
from face_behaviour.bags.chunked import ChunkedStorage
from face_behaviour.bags.storage import MCAP_MAGIC, Channel, Row, Schema, offers_latching

_FOOTER_SIZE = mcap.PREFIX.size + mcap.FOOTER_FIELDS.size + len(MCAP_MAGIC)
_UNWRITTEN = bytes(64)  # after a power loss, a file may have its length and not its content


class McapStorage(ChunkedStorage):
    """An MCAP file of ROS 2 or ROS 1 messages."""

    def __init__(self, path: Path) -> None:
        self._schemas: dict[int, tuple[str, str]] = {0: ("unknown", "")}
        super().__init__(path)

    def read_index(self, file: BinaryIO) -> bool:
        """Read the summary, if it has the channels, their counts and the chunks."""
        file.seek(max(self.size - _FOOTER_SIZE, 0))
        footer = file.read()
        if len(footer) < _FOOTER_SIZE or footer[0] != mcap.FOOTER or footer[-8:] != MCAP_MAGIC:
            self.damaged = True
            return False
        summary = mcap.FOOTER_FIELDS.unpack_from(footer, mcap.PREFIX.size)[0]
        if not 0 < summary < self.size:
            return False
        file.seek(summary)
        chunked = False
        while (prefix := mcap.PREFIX.unpack(file.read(mcap.PREFIX.size)))[0] != mcap.FOOTER:
            kind, content = prefix[0], self.take(file, prefix[1])
            if kind == mcap.CHUNK_INDEX:
                chunked = True
                first, last, offset, length = mcap.CHUNK_INDEX_FIELDS.unpack_from(content)
                channels = _per_channel(content, mcap.CHUNK_INDEX_FIELDS.size)
                # A chunk of only schemas and channels has no message index, and zero for times.
                if channels or last:
                    self.add_span((first, last), offset, length, channels)
            elif kind == mcap.STATISTICS:
                self.counts.update(_per_channel(content, mcap.STATISTICS_FIELDS.size))
            else:
                self._declare(kind, content)
        return chunked and bool(self.counts) and self.counts.keys() <= self.channels.keys()

    def boundaries(self, file: BinaryIO) -> Iterator[int]:
        """Where the first record starts, and then where each ends."""
        offset = len(MCAP_MAGIC)
        yield offset
        while offset + mcap.PREFIX.size <= self.size:
            file.seek(offset)
            kind, length = mcap.PREFIX.unpack(file.read(mcap.PREFIX.size))
            if kind in (mcap.DATA_END, mcap.FOOTER):
                return
            if not kind:  # space that the file system gave, and that was never written
                break
            offset += mcap.PREFIX.size + length
            yield min(offset, self.size)
        self.damaged = True

    def parse(self, records: bytes, nested: bool = False) -> Iterator[Row]:
        """The messages of some records, noting the channels that they declare."""
        end = 0
        while end < len(records):
            kind, length = mcap.PREFIX.unpack_from(records, end)
            start = end + mcap.PREFIX.size
            end = start + length
            if kind == mcap.CHUNK and not nested:
                yield from self.parse(self._chunk(records[start:end]), nested=True)
            elif end > len(records) or not kind:
                raise ValueError("a record is cut short")
            elif kind == mcap.MESSAGE:
                channel, _, time, _ = mcap.MESSAGE_FIELDS.unpack_from(records, start)
                yield time, channel, records[start + mcap.MESSAGE_FIELDS.size : end]
            elif kind in (mcap.SCHEMA, mcap.CHANNEL):
                self._declare(kind, records[start:end])

    def _chunk(self, content: bytes) -> bytes:
        *_, crc = mcap.CHUNK_FIELDS.unpack_from(content)
        compression = _fields(content, mcap.CHUNK_FIELDS.size, 1)[0]
        offset = mcap.CHUNK_FIELDS.size + mcap.LENGTH.size + len(compression)
        (length,) = struct.unpack_from("<Q", content, offset)
        packed = content[offset + 8 : offset + 8 + length]
        records = self.unpack(packed, compression.decode())
        if len(packed) < length:
            self.damaged = True
        elif crc and zlib.crc32(records) != crc:
            self.damaged = True
            if packed.endswith(_UNWRITTEN):
                return self.unpack(packed.rstrip(b"\0"), compression.decode())
            return b""
        return records

    def _declare(self, kind: int, content: bytes) -> None:
        if kind == mcap.SCHEMA:
            name, _, text = (field.decode(errors="replace") for field in _fields(content, 2, 3))
            if name.count("/") == 1:
                name = name.replace("/", "/msg/")
            self._schemas[struct.unpack_from("<H", content)[0]] = name, text
        elif kind == mcap.CHANNEL:
            channel, schema = struct.unpack_from("<HH", content)
            topic, serialisation, pairs = _fields(content, 4, 3)
            texts = [field.decode(errors="replace") for field in mcap.sized_fields(pairs)]
            notes = dict(zip(texts[::2], texts[1::2], strict=True))
            latched = offers_latching(notes.get("offered_qos_profiles", ""))
            self.channels.setdefault(
                channel,
                Channel(
                    topic.decode(),
                    Schema(*self._schemas[schema], serialisation.decode()),
                    latched or notes.get("latching") in ("1", "true"),
                ),
            )


def _fields(content: bytes, offset: int, count: int) -> list[bytes]:
    return list(islice(mcap.sized_fields(content, offset), count))


def _per_channel(content: bytes, offset: int) -> dict[int, int]:
    return dict(mcap.PER_CHANNEL.iter_unpack(_fields(content, offset, 1)[0]))
