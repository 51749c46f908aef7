"""Writes rosbag2's sqlite3 storage."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from face_behaviour.bags.metadata import qos_profiles
from face_behaviour.bags.storage import Channel

# Version 4 of rosbag2's schema, the first with definitions. Humble ignores what it does not know.
# `metadata` stays empty: a row there names the file, which could then not be renamed.
TABLES = """
BEGIN;
CREATE TABLE schema(schema_version INTEGER PRIMARY KEY, ros_distro TEXT NOT NULL);
CREATE TABLE metadata(
    id INTEGER PRIMARY KEY, metadata_version INTEGER NOT NULL, metadata TEXT NOT NULL);
CREATE TABLE topics(
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL,
    serialization_format TEXT NOT NULL, offered_qos_profiles TEXT NOT NULL,
    type_description_hash TEXT NOT NULL);
CREATE TABLE message_definitions(
    id INTEGER PRIMARY KEY, topic_type TEXT NOT NULL, encoding TEXT NOT NULL,
    encoded_message_definition TEXT NOT NULL, type_description_hash TEXT NOT NULL);
CREATE TABLE messages(
    id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL, timestamp INTEGER NOT NULL,
    data BLOB NOT NULL);
CREATE INDEX timestamp_idx ON messages (timestamp ASC);
INSERT INTO schema VALUES (4, '');
COMMIT;
"""


class SqliteWriter:
    """One file."""

    identifier = "sqlite3"

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, check_same_thread=False)
        self._database.executescript(TABLES)
        self._defined: set[str] = set()

    def add(self, key: int, channel: Channel) -> None:
        """Declare a channel."""
        name, definition = channel.schema.message_type, channel.schema.definition
        self._database.execute(
            "INSERT INTO topics VALUES (?, ?, ?, ?, ?, '')",
            (key, channel.topic, name, channel.schema.serialisation, qos_profiles(channel.latched)),
        )
        if definition and name not in self._defined:
            self._defined.add(name)
            self._database.execute(
                "INSERT INTO message_definitions VALUES (NULL, ?, 'ros2msg', ?, '')",
                (name, definition),
            )

    def write(self, key: int, time: int, data: bytes) -> None:
        """Add a message."""
        self._database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (key, time, data))

    def flush(self) -> None:
        """Put all messages so far on the disk."""
        self._database.commit()

    def finish(self, start: int, end: int) -> None:
        """Commit the rest. The times are in the index already."""
        self.flush()

    def close(self) -> None:
        """Let go of the file, finished or not."""
        self._database.close()
