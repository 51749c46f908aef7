"""A scenario as a bag."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from face_behaviour.bags.writer import BagWriter
from face_behaviour.face.frame import Frame
from face_behaviour.files.shipped import shipped
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.scenario import Cast
from face_behaviour.servos.head import Head
from face_behaviour.studies.replay.take import Take


def write_bag(
    moments: Iterable[list[Frame]],
    cast: Cast,
    path: Path,
    force: bool,
    head: Head,
    fps: float,
    graph: Path | None,
) -> int:
    """Write each character's topics in its namespace, and return the number of frames."""
    graph_file, written = File.hashed(graph, shipped("synthetic_graph.npz")), 0
    with BagWriter(path, force) as bag:
        takes = [Take(bag, character.namespace, head) for character in cast.values()]
        for take, character in zip(takes, cast.values(), strict=True):
            files = {"character": File.of(character.mind.map.text), "graph": graph_file}
            peers = ",".join(other.namespace for other in character.onlookers)
            take.describe((character.seed,) * 2, fps, files, 0.0, {"parameters": {"peers": peers}})
            character.watchers.append(take.note)
        for frames in moments:
            for take, character, frame in zip(takes, cast.values(), frames, strict=True):
                take.frame(frame, character.mind, character.animator)
            written += 1
    return written
