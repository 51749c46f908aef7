"""Reads a ROS 1 bag of format 2.0 (wiki.ros.org/Bags/Format/2.0), indexed or not."""

from __future__ import annotations

import struct
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from face_behaviour.bags.chunked import ChunkedStorage, Span
from face_behaviour.bags.libraries import library
from face_behaviour.bags.storage import Channel, Row, Schema
from face_behaviour.bags.unpacking import LARGEST_CHUNK

MAGIC = b"#ROSBAG V2.0\n"

_MESSAGE, _CHUNK, _CONNECTION = b"\2", b"\5", b"\7"  # opcodes
_RENAMED = {"tf/tfMessage": "tf2_msgs/TFMessage"}


class Ros1Storage(ChunkedStorage):
    """A `.bag` file, or the `.bag.active` that a crash leaves."""

    def __init__(self, path: Path) -> None:
        self._rosbags = library("rosbags.rosbag1.reader")
        super().__init__(path, len(MAGIC), self._rosbags.ReaderError)

    def read_index(self, file: BinaryIO) -> list[Span]:
        """Read the connections and the list of chunks, which are written on closing."""
        file.seek(len(MAGIC))
        bag = self._rosbags.Header.read(file)
        if not file.seek(bag.get_uint64("index_pos")):
            raise ValueError("the bag was never closed")
        for _ in range(bag.get_uint32("conn_count")):
            self.read_record(file, in_chunk=False)
        spans = []
        for _ in range(bag.get_uint32("chunk_count")):
            info = self._rosbags.Header.read(file)
            content = self._rosbags.read_bytes(file, self._rosbags.read_uint32(file))
            if counts := dict(struct.iter_unpack("<II", content)):
                self.counts.update(counts)
                start, end = info.get_time("start_time"), info.get_time("end_time")
                offset = info.get_uint64("chunk_pos")
                spans.append(Span(start, end, offset, offset + 1, tuple(counts)))  # one record
        return spans

    def read_record(self, file: BinaryIO, in_chunk: bool) -> list[Row]:
        """The messages of the next record. A channel that it declares is added to `channels`."""
        header, length = self._rosbags.Header.read(file), self._rosbags.read_uint32(file)
        if header["op"] == _CHUNK and not in_chunk:
            # The chunk that was being written has no length yet, and takes the rest of the file.
            packed = file.read(length or min(self.size, LARGEST_CHUNK))
            return self.read_chunk(self.unpack(packed, header.get_string("compression")))
        content = self._rosbags.read_bytes(file, length)
        if header["op"] == _MESSAGE:
            return [(header.get_time("time"), header.get_uint32("conn"), content)]
        if header["op"] == _CONNECTION:  # whose content is laid out as a header is
            details = self._rosbags.Header.read(BytesIO(struct.pack("<I", length) + content))
            name = details.get_string("type")
            definition = details.get("message_definition", b"").decode(errors="replace")
            schema = Schema(_RENAMED.get(name, name).replace("/", "/msg/"), definition, "ros1")
            channel = Channel(header.get_string("topic"), schema, details.get("latching") == b"1")
            self.channels.setdefault(header.get_uint32("conn"), channel)
        return []
