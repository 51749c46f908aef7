"""Writing a host's topics to a bag, as the character's nodes would have published them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.arrays import Floats
from face_behaviour.face.frame import Frame
from face_behaviour.files.shipped import built_in
from face_behaviour.perception.percept import Place
from face_behaviour.runtime.character_host import CharacterHost
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.message_writer import MessageWriter
from face_behaviour.runtime.messages import ARRAY_FIELDS, Sample
from face_behaviour.runtime.parts.servos import SimulatedServosPart
from face_behaviour.runtime.scenario import Characters
from face_behaviour.runtime.topics import ECHOED, TO_THE_VOICE, TOPICS, Qos, Topic
from face_behaviour.servos.head import Head

# Stimuli and reactions are written from their echoes, which have their ids.
_LEFT_OUT = (
    *ECHOED.values(),
    *TO_THE_VOICE,
    "accepted_goal",
    "spoken_tags",
    "sentences",
    "repertoire",
    "sound",
    "kept_state",
    "kept_context",
)


class BagRecorder:
    """Gives a character simulated servos, and writes all that it takes and does.

    Args:
        bag: May have other characters too.
        host: Runs the character.
        head: Its joints.
        epoch: The stamp, in nanoseconds, of the host's time 0.
    """

    def __init__(self, bag: BagWriter, host: CharacterHost, head: Head, epoch: int = 0) -> None:
        self._bag, self._prefix = bag, host.mind.mind.namespace.rstrip("/") + "/"
        self._host, self._head, self._writer = host, head, MessageWriter(make, epoch)
        self._streams: dict[str, Callable[[int, Floats], None]] = {}
        self._now, self._stamp = 0.0, epoch
        host.add(SimulatedServosPart(head, host.animator.animator.graph.space.rig.neutral))
        host.watch([topic for topic in TOPICS if topic not in _LEFT_OUT], self._write)
        self._write("character", host.mind.mind.map.text, 0.0)

    def describe(
        self,
        seeds: tuple[int, int],
        files: Mapping[str, File],
        parameters: Mapping[str, Mapping[str, Any]],
        now: float = 0.0,
        **of_mind: Any,
    ) -> None:
        """Write each node's conditions, with its parameters. `seeds` are mind's and animator's."""

        def used(*names: str) -> dict[str, File]:
            return {name: files[name] for name in names if name in files}

        head = self._head
        roles: dict[str, dict[str, Any]] = {
            "perception": {"files": used("rules", "recogniser")},
            "mind": {"files": used("character"), "seed": seeds[0], **of_mind},
            "animator": {"files": used("graph"), "seed": seeds[1]},
            "servos": {"files": {"servos": File.of(head.text)}, "limits": head.limits_by_joint},
        }
        for role, fields in roles.items():
            if fields["files"]:
                own = parameters.get(role, {})
                node = Conditions(self._prefix + role, role, parameters=own, **fields)
                self._write("conditions", node.to_json(), now)

    def _write(self, topic: str, value: Any, now: float) -> None:
        if now > self._now:  # a late event is stored after the last message
            self._now, self._stamp = now, self._writer.nanoseconds(now)
        if isinstance(value, Sample):
            stream = self._streams.get(topic) or self._open_stream(TOPICS[topic], value)
            stream(self._stamp, value.values)
        elif not isinstance(value, Place):  # which comes again once it is located, as no tf is kept
            row = TOPICS[ECHOED.get(topic, topic)]
            self._bag.add(self._prefix + row.name, row.type, latched=row.qos is Qos.LATCHED)
            self._bag.write(
                self._prefix + row.name, self._stamp, self._writer.write(row, value, now)
            )

    def _open_stream(self, row: Topic, first: Sample) -> Callable[[int, Floats], None]:
        labels, values = ARRAY_FIELDS[row.type]
        named = first.labels if isinstance(first.labels, str) else list(first.labels)
        self._bag.add(self._prefix + row.name, row.type)
        message = make(row.type, **{labels: named, values: first.values})
        self._streams[row.name] = self._bag.stream(self._prefix + row.name, message, values)
        return self._streams[row.name]


def record_simulation(
    moments: Iterable[list[Frame]],
    characters: Characters,
    bag: BagWriter,
    head: Head,
    fps: float,
    graph: Path | None,
) -> int:
    """Write each character's topics while a scenario plays, and return the number of frames."""
    graph_file = File.hashed(graph, built_in("graph"))
    for character in characters.values():
        files = {"character": File.of(character.mind.map.text), "graph": graph_file}
        peers = ",".join(other.namespace for other in character.onlookers)
        parameters: dict[str, Any] = {"mind": {"peers": peers}, "animator": {"rate": fps}}
        BagRecorder(bag, character.host, head).describe((character.seed,) * 2, files, parameters)
    return sum(1 for _ in moments)
