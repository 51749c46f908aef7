"""Reads a ROS 2 or ROS 1 bag in time order, as far as it is whole."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from face_behaviour.bags import mcap_storage, ros1_storage, sqlite_storage
from face_behaviour.bags.decoding import Decoder
from face_behaviour.bags.layout import files_of, is_bag
from face_behaviour.bags.libraries import typesys
from face_behaviour.bags.metadata import METADATA
from face_behaviour.bags.storage import LAST_TIME, ZSTD_MAGIC, Storage, in_time_order
from face_behaviour.bags.unpacking import LARGEST_CHUNK, unpack_stream
from face_behaviour.core.errors import FileError, InputError, listed, quote
from face_behaviour.files.scratch import using_scratch
from face_behaviour.files.text import PathLike, expanded

__all__ = ["Bag", "Entry", "Topic", "is_bag"]

_log = logging.getLogger(__name__)

_MOST_INFLATION = 1000  # times its size that a .zstd file may unpack to, once past `LARGEST_CHUNK`


@dataclass(frozen=True)
class Topic:
    """A topic of a bag, under its absolute name after remapping."""

    name: str
    message_type: str
    count: int
    latched: bool


class Entry:
    """One message of a bag. `time` is when it was recorded, in nanoseconds."""

    def __init__(self, topic: str, time: int, data: bytes, decoder: Decoder) -> None:
        self.topic = topic
        self.message_type = decoder.message_type
        self.time = time
        self._data = data
        self._decoder = decoder

    @cached_property
    def message(self) -> Any:
        """The message, decoded on first use. Its numeric arrays are numpy's."""
        try:
            return self._decoder.message(self._data)
        except InputError as error:
            raise InputError(f"{self.topic}: {error}") from None

    def cdr(self) -> bytes:
        """The message as ROS 2 sends it."""
        try:
            return self._decoder.cdr(self._data)
        except InputError as error:
            raise InputError(f"{self.topic}: {error}") from None


class Bag:
    """A bag to read: a rosbag2 folder, its metadata.yaml, or an .mcap, .db3 or .bag file.

    Args:
        path: The bag. Nothing is written beside it.
        remap: New names for topics, or for whole namespaces. The longest match counts.

    Attributes:
        places: Its storage files, their metadata and their folder, none of which is to be replaced.
        start: The time of the first message, in nanoseconds.
        end: The time of the last message.
        topics: By name, in order of their names.
    """

    def __init__(self, path: PathLike, remap: Mapping[str, str] | None = None) -> None:
        typesys()  # a missing extra is told at once
        self.path = expanded(path)
        self.topics: dict[str, Topic] = {}
        self._scratch = ExitStack()
        self._files: dict[Storage, str] = {}
        self._warned = False
        self._remap = {_absolute(old): _absolute(new) for old, new in (remap or {}).items()}
        try:
            with self._reading():
                files, self._faults = files_of(self.path)
                folder = self.path if self.path.is_dir() else self.path.parent
                self.places = [*files, folder / METADATA, folder]
                for file in files:
                    self._open(file, alone=file == self.path)
            self._routes = self._route()
        except BaseException:
            self.close()
            raise
        self.start = min(storage.start for storage in self._routes)
        self.end = max(storage.end for storage in self._routes)
        self._warn()

    def __enter__(self) -> Bag:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Delete the copies that were unpacked or mended."""
        self._scratch.close()

    def listing(self) -> str:
        """One line that names the topics and their types."""
        return listed([f"{topic.name} ({topic.message_type})" for topic in self.topics.values()])

    def renamed(self, name: str) -> str:
        """An absolute name after remapping, such as a message's `origin`. Others are unchanged."""
        old = max((old for old in self._remap if _within(name, old)), key=len, default=None)
        if old is None or not name.startswith("/"):
            return name
        return _absolute(self._remap[old] + name[len(old.rstrip("/")) :])

    def messages(
        self, topics: Iterable[str], start: int | None = None, stop: int | None = None
    ) -> Iterator[Entry]:
        """The messages of some topics in time order, from `start` to before `stop` (ns)."""
        names = set(topics)
        first = min(max(start or 0, 0), LAST_TIME)
        limit = LAST_TIME if stop is None else min(max(stop, 0), LAST_TIME)

        def entries(storage: Storage, channels: Collection[int]) -> Iterator[tuple[int, Entry]]:
            routes = self._routes[storage]
            for time, channel, data in storage.rows(channels, first, limit):
                name, decoder = routes[channel]
                yield time, Entry(name, time, data, decoder)

        sources = [
            (storage.start, partial(entries, storage, channels))
            for storage, routes in self._routes.items()
            if (channels := {channel for channel, (name, _) in routes.items() if name in names})
        ]
        with self._reading():
            for _, entry in in_time_order(sources):
                yield entry
        self._warn()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FileError(self.path, f"cannot be read: {error.strerror}") from None

    def _open(self, file: Path, alone: bool) -> None:
        name = file.name
        if _beginning(file).startswith(ZSTD_MAGIC):
            file = self._unpacked(file)
        beginning = _beginning(file)
        if beginning.startswith(mcap_storage.MAGIC):
            self._files[mcap_storage.McapStorage(file)] = name
        elif beginning.startswith(sqlite_storage.MAGIC):
            self._files[sqlite_storage.SqliteStorage(file, self._scratch_file)] = name
        elif beginning.startswith(ros1_storage.MAGIC):
            self._files[ros1_storage.Ros1Storage(file)] = name
        elif not alone:
            self._faults.append(f"{name} is {'damaged' if beginning else 'empty'}")
        elif beginning:
            raise FileError(self.path, "is not a bag in MCAP, sqlite3 or ROS 1 format")
        elif not self._faults:
            raise FileError(self.path, "is empty")

    def _unpacked(self, file: Path) -> Path:
        """A temporary copy of a .zstd file, decompressed as far as it is whole."""
        copy, limit = self._scratch_file(), _MOST_INFLATION * file.stat().st_size
        with file.open("rb") as source, using_scratch(), copy.open("wb") as target:
            try:
                if not unpack_stream(source, target.write, "zstd", max(limit, LARGEST_CHUNK)):
                    self._faults.append(f"{file.name} is cut off or damaged")
            except InputError:
                problem = f"unpacks to more than {_MOST_INFLATION} times its size; if that is right"
                raise FileError(file, f"{problem}, unpack it with `zstd -d`") from None
        return copy

    def _scratch_file(self) -> Path:
        with using_scratch():
            folder = tempfile.TemporaryDirectory(prefix="face_behaviour-")
        return Path(self._scratch.enter_context(folder), "storage")

    def _route(self) -> dict[Storage, dict[int, tuple[str, Decoder]]]:
        """List the topics, and give each file's channels their new names and their decoders."""
        filled = [storage for storage in self._files if any(storage.counts.values())]
        if not filled:
            damage = f" that is whole: {self._damage()}" if self._damage() else ""
            raise FileError(self.path, f"holds no message{damage}")
        recorded = sorted({_absolute(c.topic) for s in filled for c in s.channels.values()})
        for old in self._remap:
            if not any(_within(name, old) for name in recorded):
                problem = f"has no topic or namespace {quote(old)} to remap; it has"
                raise FileError(self.path, f"{problem} {listed(recorded)}")
        decoder = cache(Decoder)
        routes: dict[Storage, dict[int, tuple[str, Decoder]]] = {}
        for storage in sorted(filled, key=lambda storage: storage.start):
            routes[storage] = {}
            for key, channel in storage.channels.items():
                name = self.renamed(_absolute(channel.topic))
                routes[storage][key] = name, decoder(channel.schema)
                seen = self.topics.get(name, Topic(name, "", 0, False))
                self.topics[name] = Topic(
                    name,
                    seen.message_type if seen.count else channel.schema.message_type,
                    seen.count + storage.counts[key],
                    seen.latched or channel.latched,
                )
        self.topics = dict(sorted(self.topics.items()))
        return routes

    def _damage(self) -> str:
        cut = [f"{name} is cut off or damaged" for s, name in self._files.items() if s.damaged]
        return listed(list(dict.fromkeys([*self._faults, *cut])))

    def _warn(self) -> None:
        if not self._warned and (damage := self._damage()):
            self._warned = True
            _log.warning("%s: %s; reading the bag as far as it is whole", self.path, damage)


def _beginning(file: Path) -> bytes:
    if not file.is_file():
        raise FileError(file, "is not a regular file")
    with file.open("rb") as stream:
        return stream.read(len(sqlite_storage.MAGIC))


def _absolute(name: str) -> str:
    return "/" + name.strip("/")


def _within(name: str, namespace: str) -> bool:
    return f"{name}/".startswith(namespace.rstrip("/") + "/")
