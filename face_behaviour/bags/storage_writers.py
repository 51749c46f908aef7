"""The two kinds of file that a bag is written to. Each gives its channels their ids."""

from __future__ import annotations

import os
import sqlite3
from pathlib import Path

from face_behaviour.bags.libraries import library
from face_behaviour.bags.metadata import qos_profiles
from face_behaviour.bags.storage import Channel, Schema

_CHUNK_SIZE = 2**19  # bytes before compression


class McapWriter:
    """An indexed MCAP file, in chunks that are compressed with zstd."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("xb")
        self._writer = library("mcap.writer").Writer(self._file, _CHUNK_SIZE)
        self._writer.start("ros2", "face_behaviour")
        self._schemas: dict[Schema, int] = {}

    def add(self, channel: Channel) -> int:
        """Declare a channel, and return its id."""
        if (schema := channel.schema) not in self._schemas:
            self._schemas[schema] = self._writer.register_schema(
                schema.message_type, "ros2msg", schema.definition.encode()
            )
        qos = {"offered_qos_profiles": qos_profiles(channel.latched)}
        return int(self._writer.register_channel(channel.topic, "cdr", self._schemas[schema], qos))

    def write(self, channel: int, time: int, data: bytes) -> None:
        """Add a message."""
        self._writer.add_message(channel, time, data, time)

    def flush(self, last: bool = False) -> None:
        """Put all messages so far on the disk, and with `last` the summary too."""
        if last:
            self._writer.finish()
        self._writer.flush()
        os.fsync(self._file.fileno())

    def close(self) -> None:
        """Close the file, finished or not."""
        self._file.close()


def create_database(path: Path) -> sqlite3.Connection:
    """A new file with the empty tables of rosbag2's schema 4. Humble ignores the newer ones."""
    tables = library("rosbags.rosbag2.storage_sqlite3").Sqlite3Writer.SQLITE_SCHEMA
    database = sqlite3.connect(path, check_same_thread=False)
    database.executescript(f"BEGIN; {tables} COMMIT;")
    return database


class SqliteWriter:
    """A `.db3` file. The writer of rosbags cannot flush, and names its file after a folder."""

    def __init__(self, path: Path) -> None:
        self._database = create_database(path)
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

    def close(self) -> None:
        """Close the file, finished or not."""
        self._database.close()
