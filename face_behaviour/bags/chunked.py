"""Files of records in chunks, as MCAP and ROS 1 bags are: read by their index, or without one."""

from __future__ import annotations

import struct
from abc import abstractmethod
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

from face_behaviour.bags.storage import LAST_TIME, Row, Storage, in_time_order
from face_behaviour.bags.unpacking import LARGEST_CHUNK, UNPACKERS, TooLargeError, unpack
from face_behaviour.core.errors import FileError, quote

SPAN = 2**20  # bytes of an unindexed file that are read, and sorted, at once
MALFORMED = (struct.error, LookupError, ValueError, OverflowError)


class Span(NamedTuple):
    """Whole records of a file: when their messages are, and on which channels (None: unknown)."""

    start: int
    end: int
    offset: int
    length: int
    channels: frozenset[int] | None


class ChunkedStorage(Storage):
    """A file that is read one span at a time."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.size = path.stat().st_size
        self._spans: list[Span] = []
        self._channel_sets: dict[frozenset[int], frozenset[int]] = {}
        with path.open("rb") as file:
            indexed = False
            with suppress(*MALFORMED):
                indexed = self.read_index(file)
            if not indexed:
                self._scan(file)
        self._spans.sort(key=lambda span: (span.start, span.offset))
        self.start = min((span.start for span in self._spans), default=LAST_TIME)
        self.end = max((span.end for span in self._spans), default=0)

    @abstractmethod
    def read_index(self, file: BinaryIO) -> bool:
        """Fill in channels, counts and spans, if the file has an index that tells them all."""

    @abstractmethod
    def boundaries(self, file: BinaryIO) -> Iterator[int]:
        """Where the first record starts, and then where each ends."""

    @abstractmethod
    def parse(self, records: bytes) -> Iterator[Row]:
        """The messages of some records, noting the channels that they declare."""

    def add_span(
        self, times: tuple[int, int], offset: int, length: int, channels: Collection[int]
    ) -> None:
        """Note where messages are. Most spans have the same channels, and share one set."""
        ids = frozenset(channels)
        shared = self._channel_sets.setdefault(ids, ids) or None
        self._spans.append(Span(*times, offset, min(length, self.size), shared))

    def unpack(self, data: bytes, compression: str) -> bytes:
        """A chunk's records; of one that is cut short, as many as there are."""
        if compression in ("", "none"):
            return data
        if not compression.isalnum():
            raise ValueError(compression)
        if compression not in UNPACKERS:
            raise FileError(self.path, f"has the unknown compression {quote(compression)}")
        try:
            records, whole = unpack(data, compression)
        except TooLargeError as error:
            raise FileError(self.path, f"has a chunk that {error}") from None
        self.damaged |= not whole
        return records

    def take(self, file: BinaryIO, length: int) -> bytes:
        """The next bytes. A length beyond any record's is damage, and gets only a start."""
        left = min(length, self.size - file.tell())
        self.damaged |= (beyond := left > LARGEST_CHUNK + SPAN)
        return file.read(SPAN if beyond else max(left, 0))

    def rows(self, channels: Collection[int], start: int, stop: int) -> Iterator[Row]:
        """The messages of those channels from `start` to before `stop`, in time order."""

        def load(span: Span) -> list[Row]:
            rows = self._read(file, span.offset, span.length)
            wanted = (row for row in rows if row[1] in channels and start <= row[0] < stop)
            return sorted(wanted, key=itemgetter(0))

        with self.path.open("rb") as file:
            yield from in_time_order(
                (span.start, partial(load, span))
                for span in self._spans
                if span.start < stop and span.end >= start
                if span.channels is None or not span.channels.isdisjoint(channels)
            )

    def _read(self, file: BinaryIO, offset: int, length: int) -> Iterator[Row]:
        try:
            file.seek(min(offset, self.size))
            yield from self.parse(self.take(file, length))
        except MALFORMED:
            self.damaged = True

    def _scan(self, file: BinaryIO) -> None:
        self._spans.clear()
        self.counts.clear()
        ends = self.boundaries(file)
        offset = end = next(ends)
        for end in ends:
            if end - offset >= SPAN:
                self._survey(file, offset, end - offset)
                offset = end
        self._survey(file, offset, end - offset)

    def _survey(self, file: BinaryIO, offset: int, length: int) -> None:
        found = [row[:2] for row in self._read(file, offset, length) if row[1] in self.channels]
        if found:
            times, channels = zip(*found, strict=True)
            self.counts.update(channels)
            self.add_span((min(times), max(times)), offset, length, channels)
