"""rosbag2's metadata.yaml. It is written in Humble's version, which rosbags cannot write."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml

from face_behaviour.bags.storage import Channel
from face_behaviour.core.errors import FileError
from face_behaviour.files.text import read_bytes
from face_behaviour.files.yaml_extent import check_yaml

METADATA = "metadata.yaml"
LARGEST_METADATA = 16 * 2**20  # bytes
VERSION = 5  # Humble's, which every later rosbag2 reads too
DEPTH = 100  # messages that a player keeps: on a latched topic, one may come from each node

_ROOT = "rosbag2_bagfile_information"
_FOREVER = "{sec: 9223372036, nsec: 854775807}"


def qos_profiles(latched: bool) -> str:
    """What a player is to offer: keep last, reliable, transient local or volatile, automatic."""
    return (
        f"- history: 1\n  depth: {DEPTH}\n  reliability: 1\n  durability: {1 if latched else 2}\n"
        f"  deadline: {_FOREVER}\n  lifespan: {_FOREVER}\n"
        f"  liveliness: 1\n  liveliness_lease_duration: {_FOREVER}\n"
        "  avoid_ros_namespace_conventions: false"
    )


def describe(file: str, channels: Mapping[int, Channel], statistics: Any) -> str:
    """The text of metadata.yaml for a bag of one MCAP file, from mcap's `Statistics` of it."""
    start, end = statistics.message_start_time, statistics.message_end_time

    def extent() -> dict[str, object]:
        return {
            "starting_time": {"nanoseconds_since_epoch": start},
            "duration": {"nanoseconds": end - start},
            "message_count": statistics.message_count,
        }

    topics = [
        {
            "topic_metadata": {
                "name": channel.topic,
                "type": channel.schema.message_type,
                "serialization_format": channel.schema.serialisation,
                "offered_qos_profiles": qos_profiles(channel.latched),
            },
            "message_count": statistics.channel_message_counts[key],
        }
        for key, channel in channels.items()
    ]
    information = {
        "version": VERSION,
        "storage_identifier": "mcap",
        **extent(),
        "topics_with_message_count": topics,
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [file],
        "files": [{"path": file, **extent()}],
    }
    return yaml.safe_dump({_ROOT: information}, sort_keys=False)


def listed_files(folder: Path) -> list[str] | None:
    """The names of the files that a folder's metadata.yaml lists; None if it has no usable one."""
    try:
        check_yaml(text := read_bytes(folder / METADATA, LARGEST_METADATA).decode(), METADATA)
        tree = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # all values are text
        if not isinstance(paths := tree[_ROOT]["relative_file_paths"], list):
            return None
        # Before version 4 each path began with the folder's name.
        names = [PureWindowsPath(path).name for path in paths]
    except (FileError, yaml.YAMLError, LookupError, TypeError, ValueError, OverflowError):
        return None
    return list(dict.fromkeys(names))
