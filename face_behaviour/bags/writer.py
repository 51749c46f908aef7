"""Writes a ROS 2 bag that rosbag2 and Foxglove can open."""

from __future__ import annotations

import copy
import os
import secrets
import shutil
import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.bags.definitions import full_text
from face_behaviour.bags.layout import foreign_files, is_bag
from face_behaviour.bags.libraries import library, typesys
from face_behaviour.bags.mcap_storage import McapWriter
from face_behaviour.bags.metadata import METADATA, describe
from face_behaviour.bags.sqlite_storage import JOURNALS, SqliteWriter
from face_behaviour.bags.storage import LAST_TIME, Channel, Schema
from face_behaviour.bags.types import make, serialise
from face_behaviour.core.errors import FileError, InputError, UnknownNameError, quote
from face_behaviour.files.atomic import check_writable, real_path, replacing
from face_behaviour.files.text import PathLike, expanded

_SINGLE_FILES = (".mcap", ".db3")

_START = struct.Struct("<4siI")  # CDR's own header, then a stamp's seconds and nanoseconds
# Whoever names one of these expects that format, and not a folder of that name.
_OTHER_FORMATS = (".bag", ".csv", ".gif", ".html", ".json", ".jsonl", ".mp4", ".yaml", ".zstd")
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700
_FAILURES = (OSError, sqlite3.Error)


def check_output(path: PathLike, force: bool = False) -> None:
    """Refuse a bag that cannot or may not be written, before the work that would fill it."""
    typesys()  # a missing extra is told at once
    library("mcap")
    if (suffix := Path(path).suffix.lower()) in _OTHER_FORMATS:
        raise FileError(path, f"a bag is not written as {suffix}; name X.mcap, X.db3 or a folder")
    with _writing(path):
        target = real_path(path)
        if _is_single_file(path) or not target.is_dir():
            check_writable(path)
        elif any(target.iterdir()) and not is_bag(target):
            raise FileError(path, "is a folder, and not a bag; name a new folder, or X.mcap")
        elif others := foreign_files(target):
            raise FileError(path, f"holds {others[0]}, which is no part of a bag; name a new one")
        elif not (os.access(target, os.W_OK) and os.access(target.parent, os.W_OK)):
            raise FileError(path, "cannot be written: the folder is read-only")
        elif target == Path.cwd():
            raise FileError(path, "is the current folder; name a new folder, or X.mcap")
        if target.exists() and not (target.is_file() if _is_single_file(path) else target.is_dir()):
            raise FileError(path, "exists, and is not a ROS 2 bag; name a new folder, or X.mcap")
        if target.exists() and not force:
            raise FileError(path, "exists already; choose another name, or replace it with --force")


class BagWriter:
    """A bag being written: `X.mcap`, `X.db3`, or under any other name a folder with MCAP storage.

    It appears whole when the `with` block ends without an error, or not at all. Only its owner can
    read it, since it holds people's names and words.

    Args:
        path: The bag.
        force: Whether to replace a bag that is there.
        live: Write under the final name, and keep what there is after an error. What was written
            before the last `flush` then outlives a power loss. A bag that is there stays until
            the first message is on the disk.

    Attributes:
        in_place: Whether the bag has its final name yet.
    """

    def __init__(self, path: PathLike, force: bool = False, live: bool = False) -> None:
        check_output(path, force)
        self.path = expanded(path)
        self._force, self._live, self._has_messages = force, live, False
        self._target = real_path(path)
        self.in_place = live and not self._target.exists()
        draft = self._target.with_name(f".{secrets.token_hex(8)}.part")
        self._place = self._target if self.in_place else draft
        # The name of the storage file within a folder. Joined to a single file, "" adds nothing.
        self._inner = "" if _is_single_file(path) else f"{self._target.name.lstrip('.')}_0.mcap"
        self._topics: dict[str, tuple[int, Channel]] = {}  # each with its id in the file
        # While a live bag waits to replace another, it has no draft that a kill could leave behind.
        self._opened = None if live and not self.in_place else self._open()

    @property
    def _storage(self) -> McapWriter | SqliteWriter:
        self._opened = self._opened or self._open()
        return self._opened

    def _open(self) -> McapWriter | SqliteWriter:
        kind = SqliteWriter if self.path.suffix.lower() == ".db3" else McapWriter
        with _writing(self.path):
            try:
                if self._inner:
                    self._place.mkdir(_PRIVATE_FOLDER)
                _remove_journals(self._place)
                (self._place / self._inner).touch(_PRIVATE_FILE, exist_ok=False)
                return kind(self._place / self._inner)
            except FileExistsError:
                raise  # another program has just made it, so it is not ours to remove
            except _FAILURES:
                _remove(self._place)
                raise

    def __enter__(self) -> BagWriter:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if not self._opened:
            return
        try:
            if failure is None or self._live:
                with _writing(self.path):
                    self._finish()
        finally:
            with suppress(*_FAILURES):
                self._storage.close()
            if not self.in_place:
                with suppress(OSError):
                    _remove(self._place)

    def add(
        self, topic: str, message_type: str, latched: bool = False, definition: str | None = None
    ) -> None:
        """Declare a topic, unless it is declared already.

        Args:
            topic: Its absolute name.
            message_type: Such as `std_msgs/msg/String`.
            latched: Whether a player is to publish it as transient local.
            definition: For a type that `make` does not know: its .msg text with those of the types
                within it, or "" to do without.
        """
        if topic not in self._topics:
            text = full_text(message_type) if definition is None else definition
            channel = Channel(topic, Schema(message_type, text), latched)
            with _writing(self.path):
                self._topics[topic] = self._storage.add(channel), channel
        elif (declared := self._topics[topic][1].schema.message_type) != message_type:
            raise InputError(f"{topic} cannot be both a {declared} and a {message_type}")

    def write(self, topic: str, time: int, message: Any) -> None:
        """Add a message, or its serialised bytes, at a time in nanoseconds."""
        if topic not in self._topics:
            raise UnknownNameError("topic", topic, self._topics)
        key, channel = self._topics[topic]
        if not 0 <= time < LAST_TIME:
            raise InputError(f"a bag cannot hold the time {quote(time)} ns")
        if not isinstance(message, (bytes, bytearray, memoryview)):
            message = serialise(message, channel.schema.message_type)
        try:
            self._storage.write(key, int(time), bytes(message))
        except _FAILURES as error:
            raise _unwritable(self.path, error) from None
        self._has_messages = True

    def stream(self, topic: str, message: Any, field: str) -> Callable[[int, Any], None]:
        """A fast `write(time, values)` for messages that differ in their stamp and one array.

        `message` starts with a header, and is serialised once for each length of `values`.
        """
        message_type = message.__msgtype__
        if next(iter(vars(message))) != "header" or not hasattr(getattr(message, field), "dtype"):
            raise InputError(f"{message_type} has no header, or {field} is no array of numbers")
        self.add(topic, message_type)
        dtype = getattr(make(message_type), field).dtype.newbyteorder("<")
        message = copy.deepcopy(message)
        before, after, size = b"", b"", -1

        def write(time: int, values: Any) -> None:
            nonlocal before, after, size
            content = np.asarray(values, dtype).tobytes()
            if len(content) != size:
                size = len(content)
                before, after = _bytes_around(message, field, dtype, size)
            try:
                start = _START.pack(before, *divmod(time, 10**9))
            except struct.error:
                raise InputError(f"a stamp cannot hold the time {quote(time)} ns") from None
            self.write(topic, time, b"".join((start, before[_START.size :], content, after)))

        return write

    def flush(self) -> None:
        """Put all messages so far on the disk."""
        if not self._opened:
            return
        with _writing(self.path):
            self._storage.flush()
            if self._live and self._has_messages and not self.in_place:
                self._take_place()
                if isinstance(self._storage, SqliteWriter):
                    self._storage.reopen(self._place)

    def _finish(self) -> None:
        self._storage.flush(last=True)
        self._storage.close()
        if self._inner and isinstance(self._storage, McapWriter):
            text = describe(self._inner, dict(self._topics.values()), self._storage.statistics())
            with replacing(self._place / METADATA) as stream:
                with suppress(OSError):  # the disk knows no permissions
                    Path(stream.name).chmod(_PRIVATE_FILE)
                stream.write(text.encode())
        if not self.in_place and (self._has_messages or not self._live):
            self._take_place()

    def _take_place(self) -> None:
        """Give the draft its final name, and remove the bag that had it."""
        check_output(self.path, self._force)  # something may have appeared there since
        replaced = self._place.with_suffix(".old")
        if self._target.is_dir():
            self._target.rename(replaced)
        _remove_journals(self._target)
        try:
            self._place.replace(self._target)
        except OSError:
            if replaced.exists():
                replaced.rename(self._target)
            raise
        self._place, self.in_place = self._target, True
        _remove(replaced)


def _bytes_around(message: Any, field: str, dtype: np.dtype[Any], size: int) -> tuple[bytes, bytes]:
    """A serialised message's bytes before and after an array of `size` bytes."""
    forms = []  # with all of the array's bytes 0, and with all 1: they first differ where it starts
    for byte in (b"\0", b"\1"):
        setattr(message, field, np.frombuffer(byte * size, dtype))
        forms.append(serialise(message, message.__msgtype__))
    start = next((i for i, (a, b) in enumerate(zip(*forms, strict=True)) if a != b), len(forms[0]))
    return forms[0][:start], forms[0][start + size :]


def _is_single_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in _SINGLE_FILES


def _remove(bag: Path) -> None:
    if bag.is_dir():
        shutil.rmtree(bag)
    bag.unlink(missing_ok=True)
    _remove_journals(bag)


def _remove_journals(database: Path) -> None:
    """SQLite would play the journal of an earlier file of this name into the new one."""
    if database.suffix.lower() == ".db3":
        for end in (*JOURNALS, "-shm"):
            Path(f"{database}{end}").unlink(missing_ok=True)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        raise _unwritable(path, error) from None


def _unwritable(path: PathLike, error: Exception) -> FileError:
    return FileError(path, f"cannot be written: {getattr(error, 'strerror', None) or error}")
