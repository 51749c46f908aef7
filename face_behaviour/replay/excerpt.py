"""A bag of another bag's inputs alone, for a player that cannot tell them by their `origin`."""

from __future__ import annotations

from pathlib import Path

from face_behaviour.bags.writer import BagWriter
from face_behaviour.replay.inputs import Inputs


def write_excerpt(inputs: Inputs, path: Path) -> None:
    """Write what running nodes are to be sent, at the times of their clock."""
    topics = set(inputs.for_nodes)
    with BagWriter(path) as bag:
        for entry, time, _ in inputs:
            if entry.topic in topics:
                bag.add(entry.topic, entry.message_type, inputs.latched(entry.topic))
                bag.write(entry.topic, inputs.epoch + round(time * 1e9), entry.cdr())
