"""A memory in an SQLite file, written by a thread of its own. docs/people.md has the schema."""

from __future__ import annotations

import fcntl
import json
import logging
import math
import os
import sqlite3
import struct
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from face_behaviour.core.errors import FileError
from face_behaviour.files.atomic import replacing
from face_behaviour.files.extent import parse_json
from face_behaviour.files.text import PathLike, expanded
from face_behaviour.mind.memory import Memory, Weights
from face_behaviour.mind.person import Episode, Person, Relationship

log = logging.getLogger(__name__)

VERSION = 1
LARGEST_MEMORY = 2**30  # bytes; the most people and meetings, with the longest names, take less
_APPLICATION = int.from_bytes(b"FACE", "big")
_WRITE_EVERY = 0.25  # seconds: what a kill can lose, with the time that the disk takes
_LOCK_PATIENCE = 0.5  # seconds
_DISK_FAULTS = ("readonly", "disk is full", "disk I/O", "unable to open")  # in SQLite's words

# Rows are replaced when they change, so their order is that of their last use.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE people (name TEXT PRIMARY KEY, affection TEXT NOT NULL, familiarity REAL NOT NULL);
CREATE TABLE labels (name TEXT PRIMARY KEY, weights TEXT NOT NULL);
CREATE TABLE episodes (
    name TEXT NOT NULL, started REAL NOT NULL, ended REAL NOT NULL,
    friendliness_before REAL NOT NULL, dominance_before REAL NOT NULL,
    friendliness_after REAL NOT NULL, dominance_after REAL NOT NULL);
CREATE INDEX episodes_by_name ON episodes (name);
"""

Changes = dict[tuple[str, str], Any]  # by table and name: the new value, or None


class Database:
    """Reads a whole `memory`, and then writes each change of it to the file until it is closed.

    A file that is corrupt, foreign, newer or in use raises `FileError`, and is left untouched.

    Args:
        path: The file. It is made if it does not exist.
        warn: Called on the writing thread when writing begins to fail. Writing is retried.

    Attributes:
        trouble: Why the last write failed; empty if it did not.
    """

    def __init__(self, path: PathLike, warn: Callable[[str], None] = log.warning) -> None:
        self._path, self._warn = expanded(path), warn
        with ExitStack() as opened:
            try:
                self._connection = self._open(opened)
                self.memory = self._read()
            except (sqlite3.Error, OSError, ValueError, TypeError, AttributeError) as error:
                raise FileError(path, _cause(error)) from None
            self._opened = opened.pop_all()
        self._changes: Changes = {}
        self._writing: Changes = {}
        self._stored = {("people", name) for name in self.memory.people}
        self._stored |= {("labels", name) for name in self.memory.labels}
        self._erasures: list[Future[None]] = []
        self._lock, self._closing = threading.Lock(), threading.Event()
        self.trouble, self._unscrubbed = "", False
        self.memory.people.watchers.append(partial(self._note, "people"))
        self.memory.labels.watchers.append(partial(self._note, "labels"))
        self._writer = threading.Thread(target=self._write_until_closed, name="memory", daemon=True)
        self._writer.start()

    def scrub(self) -> Future[None]:
        """Have the file rewritten, so that no trace stays of what was removed."""
        if self._closing.is_set():
            raise FileError(self._path, "is closed; open it again to erase from it")
        done: Future[None] = Future()
        with self._lock:
            self._erasures.append(done)
        return done

    def close(self) -> None:
        """Write the remaining changes, and unlock the file."""
        self._closing.set()
        self._writer.join()
        self._opened.close()

    def _open(self, opened: ExitStack) -> sqlite3.Connection:
        if not self._path.exists() or not self._path.stat().st_size:
            _create(self._path)
        if self._path.stat().st_size > LARGEST_MEMORY:
            raise FileError(self._path, f"is larger than {LARGEST_MEMORY // 2**20} MiB")
        # SQLite may repair or checkpoint what it opens, so the header is judged without it.
        file = opened.enter_context(self._path.open("rb"))
        header = file.read(100).ljust(100)
        version, _, application = struct.unpack(">iii", header[60:72])
        if not header.startswith(b"SQLite format 3") or application != _APPLICATION:
            raise FileError(self._path, "is corrupt, or is not a memory of face_behaviour")
        if version != VERSION:
            raise FileError(
                self._path, f"has schema version {version}, and this release reads {VERSION}"
            )
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # two minds would overwrite each other
        connection = sqlite3.connect(
            self._path, timeout=_LOCK_PATIENCE, isolation_level=None, check_same_thread=False
        )
        opened.enter_context(closing(connection))
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def _read(self) -> Memory:
        execute = self._connection.execute
        execute("BEGIN IMMEDIATE")
        if (verdict := execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise ValueError(verdict)
        episodes = defaultdict(list)
        for name, started, ended, *ends in execute("SELECT * FROM episodes ORDER BY rowid"):
            before, after = (
                Relationship(*map(_share, ends[:2])),
                Relationship(*map(_share, ends[2:])),
            )
            episodes[name].append(Episode(float(started), float(ended), before, after))
        people = [
            (
                name,
                Person(_weights(affection), _share(familiarity, 0), tuple(episodes.get(name, ()))),
            )
            for name, affection, familiarity in execute("SELECT * FROM people ORDER BY rowid")
        ]
        labels = [
            (name, _weights(text)) for name, text in execute("SELECT * FROM labels ORDER BY rowid")
        ]
        execute("ROLLBACK")
        return Memory(people, labels)

    def _note(self, table: str, name: str, value: object) -> None:
        with self._lock:
            self._changes.pop((table, name), None)
            # Removing what was never written leaves nothing to do, so the backlog has a bound.
            if value is not None or (table, name) in self._stored or (table, name) in self._writing:
                self._changes[table, name] = value

    def _write_until_closed(self) -> None:
        last = False
        while not last:
            last = self._closing.wait(_WRITE_EVERY)
            self._flush(last)

    def _flush(self, last: bool) -> None:
        with self._lock:
            changes, erasures, self._changes, self._erasures = self._changes, self._erasures, {}, []
            self._writing = changes
        self._unscrubbed |= bool(erasures)
        try:
            if changes:
                self._write(changes)
                with self._lock:
                    self._stored -= {row for row, value in changes.items() if value is None}
                    self._stored |= {row for row, value in changes.items() if value is not None}
            if self._unscrubbed:
                self._connection.execute("VACUUM")
        except Exception as error:  # whatever it is, this thread must go on, and must say so
            outlook = "the last changes are lost" if last else "it will be tried again"
            problem = FileError(self._path, f"cannot be written ({error}); {outlook}")
            with self._lock:
                backlog = (changes | self._changes).items()
                self._changes = {
                    row: v for row, v in backlog if v is not None or row in self._stored
                }
            if not self.trouble or last:
                self._warn(str(problem))
            self.trouble = str(problem)
            for done in erasures:
                done.set_exception(problem)
        else:
            self.trouble, self._unscrubbed = "", False
            for done in erasures:
                done.set_result(None)

    def _write(self, changes: Changes) -> None:
        execute = self._connection.execute
        with self._connection:  # commits, or rolls back
            execute("BEGIN IMMEDIATE")
            for (table, name), value in changes.items():
                for holder in ("people", "episodes") if table == "people" else ("labels",):
                    execute(f"DELETE FROM {holder} WHERE name = ?", (name,))
                if isinstance(value, Person):
                    row = (name, json.dumps(value.affection), value.familiarity)
                    execute("INSERT INTO people VALUES (?, ?, ?)", row)
                    rows = [(name, e.started, e.ended, *e.before, *e.after) for e in value.episodes]
                    self._connection.executemany(
                        "INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?)", rows
                    )
                elif value is not None:
                    execute("INSERT INTO labels VALUES (?, ?)", (name, json.dumps(value)))


def _create(path: Path) -> None:
    """Make an empty memory, whole or not at all, that only its owner can read."""
    with replacing(path) as stream, closing(sqlite3.connect(stream.name)) as connection:
        os.fchmod(stream.fileno(), 0o600)
        connection.executescript(_SCHEMA)


def _cause(error: Exception) -> str:
    if isinstance(error, BlockingIOError) or "locked" in str(error):
        return "is locked by another program"
    if isinstance(error, OSError) or any(clue in str(error) for clue in _DISK_FAULTS):
        return f"cannot be opened for writing ({error})"
    return f"is corrupt ({error})"


def _weights(text: str) -> Weights:
    return {str(name): _share(weight, 0) for name, weight in parse_json(text).items()}


def _share(value: float, least: float = -1.0) -> float:
    if not math.isfinite(value):
        raise ValueError(f"it holds the number {value}")
    return min(max(value, least), 1.0)
