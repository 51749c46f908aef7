"""Files of records in chunks, as MCAP and ROS 1 bags are: read by their index, or without one.

The libraries parse the records, but their own readers are not used. Those lose the whole of a chunk
that is cut short, stop at the first damaged one, and decompress without a limit.
"""

from __future__ import annotations

import struct
from abc import abstractmethod
from collections.abc import Collection, Iterator
from functools import partial
from io import BufferedReader, BytesIO, FileIO
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

from face_behaviour.bags.storage import LAST_TIME, Row, Storage, in_time_order
from face_behaviour.bags.unpacking import CODECS, LARGEST_CHUNK, unpack
from face_behaviour.core.errors import FileError, InputError, quote

_SPAN = 2**20  # bytes of an unindexed file that are read, and sorted, at once


class Span(NamedTuple):
    """Whole records of a file: the times of their messages, their bytes, and their channels."""

    start: int
    end: int
    offset: int
    stop: int
    channels: tuple[int, ...]


class _LimitedFile(BufferedReader):
    """A file in which a damaged length cannot make a parser load gigabytes."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LARGEST_CHUNK + _SPAN:
            raise ValueError("a record is longer than any may be")
        return super().read(size)


class ChunkedStorage(Storage):
    """A file that is read one span at a time.

    Args:
        path: The file.
        first_record: Its offset, after the format's magic bytes.
        error: What the library raises for a record that it cannot parse.
    """

    def __init__(self, path: Path, first_record: int, error: type[Exception]) -> None:
        super().__init__(path)
        self.size = path.stat().st_size
        self._malformed = (error, struct.error, LookupError, ValueError, OverflowError)
        with _LimitedFile(FileIO(path)) as file:
            try:
                spans = self.read_index(file)
            except (*self._malformed, OSError):  # a seek to a garbled offset
                spans, self.damaged = [], True
            self._spans = sorted(spans or self._scan(file, first_record), key=itemgetter(0, 2))
        self.start = min((span.start for span in self._spans), default=LAST_TIME)
        self.end = max((span.end for span in self._spans), default=0)

    @abstractmethod
    def read_index(self, file: BinaryIO) -> list[Span]:
        """Fill in `channels` and `counts`, and list the chunks; none if the file has no index."""

    @abstractmethod
    def read_record(self, file: BinaryIO, in_chunk: bool) -> list[Row]:
        """The messages of the next record. A channel that it declares is added to `channels`."""

    def rows(self, channels: Collection[int], start: int, stop: int) -> Iterator[Row]:
        """The messages of those channels from `start` to before `stop`, in time order."""

        def load(span: Span) -> list[Row]:
            file.seek(min(span.offset, self.size))
            rows = self._read_until(file, span.stop)
            wanted = (row for row in rows if row[1] in channels and start <= row[0] < stop)
            return sorted(wanted, key=itemgetter(0))

        with _LimitedFile(FileIO(self.path)) as file:
            yield from in_time_order(
                (span.start, partial(load, span))
                for span in self._spans
                if span.start < stop and span.end >= start
                if not span.channels or any(channel in channels for channel in span.channels)
            )

    def unpack(self, data: bytes, compression: str) -> bytes:
        """A chunk's records; of one that is cut short, as many as there are."""
        if compression in ("", "none"):
            return data
        if not compression.isalnum():
            raise ValueError("the chunk's header is garbled")
        if compression not in CODECS:
            raise FileError(self.path, f"has the unknown compression {quote(compression)}")
        try:
            records, whole = unpack(data, compression)
        except InputError as error:
            raise FileError(self.path, f"has a chunk that {error}") from None
        self.damaged |= not whole
        return records

    def read_chunk(self, records: bytes) -> list[Row]:
        """The messages of an unpacked chunk, up to any damage."""
        return self._read_until(BytesIO(records), len(records), in_chunk=True)

    def _read_until(self, file: BinaryIO, stop: int, in_chunk: bool = False) -> list[Row]:
        rows: list[Row] = []
        try:
            while file.tell() < stop:
                rows += self.read_record(file, in_chunk)
        except self._malformed:
            self.damaged = True
            file.seek(self.size)  # where the next record starts is not known
        return rows

    def _scan(self, file: BinaryIO, first_record: int) -> Iterator[Span]:
        self.counts.clear()
        file.seek(first_record)
        while (offset := file.tell()) < self.size:
            rows = self._read_until(file, min(offset + _SPAN, self.size))
            if found := [row[:2] for row in rows if row[1] in self.channels]:
                times, channels = zip(*found, strict=True)
                self.counts.update(channels)
                yield Span(min(times), max(times), offset, file.tell(), tuple(set(channels)))
