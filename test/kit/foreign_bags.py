"""Bags as other programs write them: by `rosbags` and by `mcap`, never by this package."""

import sqlite3
from contextlib import closing

from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from face_behaviour.bags.reader import Bag

STRING = "std_msgs/msg/String"
ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_JAZZY)
START = 1_700_000_000 * 10**9


def lines(count, first=0, padding=40):
    """Time and text of each message. Every 50th needs more than one page of sqlite3."""
    return [
        (START + n * 10**7, f"{n} " + "x" * (9000 if n % 50 == 7 else padding))
        for n in range(first, first + count)
    ]


def cdr(text):
    return bytes(ROS2.serialize_cdr(ROS2.types[STRING](text), STRING))


def texts(path, topic="/chat"):
    with Bag(path) as bag:
        return [(entry.time, entry.message.data) for entry in bag.messages([topic])]


def ros2(folder, content, storage="MCAP", compression=None):
    """Returns the storage file."""
    writer = rosbag2.Writer(folder, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    if compression:
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    with writer:
        connection = writer.add_connection("/chat", STRING, typestore=ROS2)
        for time, text in content:
            writer.write(connection, time, cdr(text))
    return next(file for file in folder.iterdir() if file.name != "metadata.yaml")


def ros1(path, content, compression=None):
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = 4000
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    with writer:
        connection = writer.add_connection("chat", STRING, typestore=ROS1, latching=1)
        for time, text in content:
            writer.write(connection, time, ROS1.serialize_ros1(ROS1.types[STRING](text), STRING))
    return path


def mcap(path, content, compression="NONE", **options):
    with path.open("wb") as stream:
        writer = McapWriter(stream, 4000, compression=CompressionType[compression], **options)
        writer.start("ros2")
        schema = writer.register_schema(STRING, "ros2msg", b"string data")
        channel = writer.register_channel("/chat", "cdr", schema)
        for time, text in content:
            writer.add_message(channel, time, cdr(text), time)
        writer.finish()
    return path


def humble(path, messages, journal="MEMORY"):
    """An open sqlite3 bag with no definitions, of (topic, type, time, bytes)."""
    database = sqlite3.connect(path)
    database.executescript(f"""
        PRAGMA journal_mode = {journal}; PRAGMA synchronous = OFF;
        CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT,
            serialization_format TEXT, offered_qos_profiles TEXT);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
        CREATE INDEX timestamp_idx ON messages (timestamp ASC);""")
    topics = list(dict.fromkeys(message[:2] for message in messages))
    for number, topic in enumerate(topics):
        database.execute("INSERT INTO topics VALUES (?, ?, ?, 'cdr', '')", (number + 1, *topic))
    for topic, kind, time, data in messages:
        row = topics.index((topic, kind)) + 1, time, data
        database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", row)
    database.commit()
    return closing(database)


def split(folder, parts, storage="MCAP"):
    """A folder with one file for each part, and the metadata that lists them."""
    folder.mkdir()
    files = []
    for number, content in enumerate(parts):
        file = ros2(folder.with_name(f"part{number}"), content, storage)
        files.append(file.rename(folder / f"run_{number}{file.suffix}"))
    listed = ", ".join(file.name for file in files)
    (folder / "metadata.yaml").write_text(
        f"rosbag2_bagfile_information: {{version: 5, relative_file_paths: [{listed}]}}"
    )
    return files


FORMATS = {
    "mcap folder": lambda place, content: ros2(place / "a", content),
    "sqlite3": lambda place, content: ros2(place / "a", content, "SQLITE3"),
    "file zstd": lambda place, content: ros2(place / "a", content, "SQLITE3", "FILE"),
    "message zstd": lambda place, content: ros2(place / "a", content, "SQLITE3", "MESSAGE"),
    "mcap zstd": lambda place, content: mcap(place / "a.mcap", content, "ZSTD"),
    "mcap lz4": lambda place, content: mcap(place / "a.mcap", content, "LZ4"),
    "mcap unchunked": lambda place, content: mcap(place / "a.mcap", content, use_chunking=False),
    "ros1": lambda place, content: ros1(place / "a.bag", content),
    "ros1 bz2": lambda place, content: ros1(place / "a.bag", content, "BZ2"),
    "ros1 lz4": lambda place, content: ros1(place / "a.bag", content, "LZ4"),
}
