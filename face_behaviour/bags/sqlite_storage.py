"""Reads and writes rosbag2's sqlite3 storage. Reading never writes beside the file.

The reader of rosbags is not used: it cannot open a path with a `#` in it, nor a damaged file, and
it leaves out the messages that are still in a journal.
"""

from __future__ import annotations

import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from pathlib import Path

from face_behaviour.bags.libraries import library
from face_behaviour.bags.metadata import qos_profiles
from face_behaviour.bags.sqlite_salvage import is_cut_short, salvage
from face_behaviour.bags.storage import Channel, Row, Schema, Storage, offers_latching
from face_behaviour.files.scratch import using_scratch

MAGIC = b"SQLite format 3\0"
JOURNALS = ("-wal", "-journal")  # beside a database that was not closed

_TABLES = ("topics", "messages", "message_definitions")
_DAMAGE = (sqlite3.DatabaseError, ValueError)  # SQLite's own message may quote garbled text


class SqliteStorage(Storage):
    """A `.db3` file. A damaged one is mended in a copy, at a path that `scratch` gives."""

    def __init__(self, path: Path, scratch: Callable[[], Path]) -> None:
        super().__init__(path)
        self._file = path
        left = [end for end in JOURNALS if _has_content(Path(f"{path}{end}"))]
        try:
            if left:
                self.damaged = True
                self._recover(left, scratch())
            if not is_cut_short(self._file):
                self._survey()
                return
        except _DAMAGE:
            pass
        self.damaged = True
        source, self._file = self._file, scratch()
        with using_scratch(), closing(_create_database(self._file)) as database:
            salvage(source, database)
        self._survey()

    def rows(self, channels: Collection[int], start: int, stop: int) -> Iterator[Row]:
        """The messages of those channels from `start` to before `stop`, in time order."""
        query = (
            "SELECT timestamp, topic_id, CAST(data AS BLOB) FROM messages"
            f" WHERE topic_id IN ({','.join(map(str, channels))})"
            " AND data NOT NULL AND typeof(timestamp) = 'integer'"
            " AND timestamp >= ? AND timestamp < ? ORDER BY timestamp, id"
        )
        try:
            with self._connect() as database:
                # Not `yield from`, which would close the cursor after its database.
                for row in database.execute(query, (start, stop)):  # noqa: UP028
                    yield row
        except _DAMAGE:
            self.damaged = True

    def _connect(self) -> closing[sqlite3.Connection]:
        address = f"{self._file.absolute().as_uri()}?immutable=1"
        database = sqlite3.connect(address, uri=True, check_same_thread=False)
        database.text_factory = lambda text: text.decode(errors="replace")
        return closing(database)

    def _recover(self, journals: list[str], copy: Path) -> None:
        with using_scratch():
            for end in ("", *journals):
                shutil.copyfile(f"{self.path}{end}", f"{copy}{end}")
        with closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA journal_mode = DELETE")  # plays the journal into the file
        self._file = copy

    def _survey(self) -> None:
        with self._connect() as database:
            tables = dict(database.execute("SELECT name, type FROM sqlite_master"))
            if "view" in (tables.get(name) for name in _TABLES):
                raise ValueError("a view may have rows without end")
            definitions = {}
            if "message_definitions" in tables:  # since Iron
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                definitions = dict(database.execute(query))
            topics = database.execute("SELECT * FROM topics").fetchall()
            figures = database.execute(
                "SELECT id, n, first, last FROM topics JOIN ("
                " SELECT topic_id, count(*) n, min(timestamp) first, max(timestamp) last"
                " FROM messages GROUP BY topic_id) ON id = topic_id"
            ).fetchall()
            # Reading goes by this index, so its damage has to be known now.
            database.execute("SELECT count(*) FROM messages WHERE timestamp >= 0").fetchall()
        texts = [*definitions.values(), *(text for row in topics for text in row[1:5])]
        numbers = [number for row in figures for number in row]
        if {*map(type, texts)} - {str} or {*map(type, numbers)} - {int}:
            raise ValueError("a column has the wrong type")
        for channel, topic, message_type, serialisation, *rest in topics:
            schema = Schema(message_type, definitions.get(message_type, ""), serialisation or "cdr")
            self.channels[channel] = Channel(
                topic, schema, offers_latching(rest[0] if rest else "")
            )
        for channel, count, first, last in figures:
            self.counts[channel] = count
            self.start, self.end = min(self.start, first), max(self.end, last)


class SqliteWriter:
    """A `.db3` file. The writer of rosbags cannot flush, and names its file after a folder."""

    def __init__(self, path: Path) -> None:
        self._database = _create_database(path)
        self._defined: set[str] = set()

    def add(self, channel: Channel) -> int:
        """Declare a channel, and return its id."""
        name, definition = channel.schema.message_type, channel.schema.definition
        if definition and name not in self._defined:
            self._defined.add(name)
            query = "INSERT INTO message_definitions VALUES (NULL, ?, 'ros2msg', ?, '')"
            self._database.execute(query, (name, definition))
        query = "INSERT INTO topics VALUES (NULL, ?, ?, 'cdr', ?, '')"
        added = self._database.execute(query, (channel.topic, name, qos_profiles(channel.latched)))
        return added.lastrowid or 0

    def write(self, channel: int, time: int, data: bytes) -> None:
        """Add a message."""
        self._database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (channel, time, data))

    def flush(self, last: bool = False) -> None:
        """Put all messages so far on the disk."""
        self._database.commit()

    def reopen(self, path: Path) -> None:
        """Go on under the file's new name, after a flush. SQLite refuses a file that has moved."""
        self._database.close()
        self._database = sqlite3.connect(path, check_same_thread=False)

    def close(self) -> None:
        """Close the file, finished or not."""
        self._database.close()


def _create_database(path: Path) -> sqlite3.Connection:
    """A new file with the empty tables of rosbag2's schema 4. Humble ignores the newer ones."""
    tables = library("rosbags.rosbag2.storage_sqlite3").Sqlite3Writer.SQLITE_SCHEMA
    database = sqlite3.connect(path, check_same_thread=False)
    database.executescript(f"BEGIN; {tables} COMMIT;")
    return database


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
