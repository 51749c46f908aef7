"""Reads a ROS 1 bag of format 2.0 (wiki.ros.org/Bags/Format/2.0), indexed or not."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import BinaryIO

from face_behaviour.bags.chunked import ChunkedStorage
from face_behaviour.bags.mcap_records import LENGTH, sized_fields
from face_behaviour.bags.storage import ROS1_MAGIC, Channel, Row, Schema

_MESSAGE, _CHUNK, _CHUNK_INFO, _CONNECTION = b"\2", b"\5", b"\6", b"\7"
_PAIR = struct.Struct("<II")  # seconds and nanoseconds; or a connection and its count
_RENAMED = {"tf/tfMessage": "tf2_msgs/TFMessage"}

_Header = dict[bytes, bytes]


class Ros1Storage(ChunkedStorage):
    """A `.bag` file, or the `.bag.active` that a crash leaves."""

    def read_index(self, file: BinaryIO) -> bool:
        """Read the connections and the list of chunks, which are written on closing."""
        file.seek(len(ROS1_MAGIC))
        bag, _ = self._next(file)
        index = _number(bag[b"index_pos"])
        if not 0 < index <= self.size:
            return False
        file.seek(index)
        chunks = []
        for _ in range(_number(bag[b"conn_count"]) + _number(bag[b"chunk_count"])):
            header, length = self._next(file)
            if length > self.size - file.tell():
                return False
            content = self.take(file, length)
            if header[b"op"] == _CONNECTION:
                self._declare(header, content)
            elif header[b"op"] == _CHUNK_INFO and content:
                times = _time(header[b"start_time"]), _time(header[b"end_time"])
                chunks.append((times, _number(header[b"chunk_pos"]), content))
        for times, offset, content in chunks:
            file.seek(min(offset, self.size))
            _, length = self._next(file)
            counts = dict(_PAIR.iter_unpack(content))
            self.counts.update(counts)
            self.add_span(times, offset, file.tell() + length - offset, counts)
        return True

    def boundaries(self, file: BinaryIO) -> Iterator[int]:
        """Where the first record starts, and then where each ends."""
        self.damaged = True  # a bag that was closed has an index
        offset = len(ROS1_MAGIC)
        yield offset
        while offset < self.size:
            file.seek(offset)
            try:
                header, length = self._next(file)
            except (struct.error, ValueError):
                return
            if b"op" not in header:
                return
            offset = self.size if _left_open(header, length) else file.tell() + length
            yield min(offset, self.size)

    def parse(self, records: bytes, nested: bool = False) -> Iterator[Row]:
        """The messages of some records, noting the connections that they declare."""
        end = 0
        while end < len(records):
            fields = next(sized_fields(records, end))
            header = _header(fields)
            start = end + len(fields) + 2 * LENGTH.size
            (length,) = LENGTH.unpack_from(records, start - LENGTH.size)
            end = len(records) if _left_open(header, length) else start + length
            if header[b"op"] == _CHUNK and not nested:
                chunk = self.unpack(records[start:end], header[b"compression"].decode())
                yield from self.parse(chunk, nested=True)
            elif end > len(records):
                raise ValueError("a record is cut short")
            elif header[b"op"] == _MESSAGE:
                yield _time(header[b"time"]), _number(header[b"conn"]), records[start:end]
            elif header[b"op"] == _CONNECTION:
                self._declare(header, records[start:end])

    def _next(self, file: BinaryIO) -> tuple[_Header, int]:
        """The header of the record at which the file stands, and the length of its data."""
        (length,) = LENGTH.unpack(file.read(LENGTH.size))
        return _header(self.take(file, length)), LENGTH.unpack(file.read(LENGTH.size))[0]

    def _declare(self, header: _Header, content: bytes) -> None:
        details = _header(content)
        name = details[b"type"].decode()
        definition = details.get(b"message_definition", b"").decode(errors="replace")
        schema = Schema(_RENAMED.get(name, name).replace("/", "/msg/"), definition, "ros1")
        channel = Channel(header[b"topic"].decode(), schema, details.get(b"latching") == b"1")
        self.channels.setdefault(_number(header[b"conn"]), channel)


def _left_open(header: _Header, length: int) -> bool:
    """Whether this is the chunk that was being written, whose length is filled in afterwards."""
    return header[b"op"] == _CHUNK and not length


def _header(fields: bytes) -> _Header:
    return dict(field.partition(b"=")[::2] for field in sized_fields(fields))


def _number(field: bytes) -> int:
    return int.from_bytes(field, "little")


def _time(field: bytes) -> int:
    seconds, nanoseconds = _PAIR.unpack(field)
    return int(seconds * 10**9 + nanoseconds)
