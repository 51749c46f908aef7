"""What a bag says of the run that it is from."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from face_behaviour.animation.target import FACE_FRAME
from face_behaviour.bags.reader import Bag, Entry
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.core.ros_names import namespaces, topic_name
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import shipped
from face_behaviour.runtime import conditions
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.topics import TOPICS

log = logging.getLogger(__name__)

# These topics show which namespaces of a bag are characters.
_CHARACTER_TOPICS = {
    name: TOPICS[name].type for name in ("stimulus", "reaction", "express_goal", conditions.TOPIC)
}


@dataclass
class RecordedRun:
    """What the `conditions` in a bag say of one character's nodes.

    Attributes:
        renamed: Gives a name of the run as it is after the bag's remapping.
        nodes: By role, the conditions in force at the start of the replay.
        names: By role, every name that a node of it had.
        later: The conditions that came during the replay, each with its nanoseconds into the bag.
        character: The text on the `character` topic, in a bag without the mind's conditions.
        acted: Whether the bag has the character's frames or its mood, and not only inputs.
    """

    namespace: str
    renamed: Callable[[str], str]
    nodes: dict[str, Conditions] = field(default_factory=dict)
    names: dict[str, set[str]] = field(default_factory=dict)
    later: list[tuple[int, Conditions]] = field(default_factory=list)
    character: str = ""
    acted: bool = False

    @classmethod
    def read(cls, bag: Bag, namespace: str | None, span: tuple[int, int]) -> RecordedRun:
        """Read a bag's `conditions`, for a replay from and to times in nanoseconds."""
        recorded = cls(_namespace(bag) if namespace is None else _absolute(namespace), bag.renamed)

        def present(*names: str) -> list[str]:
            types = {recorded.full(name): TOPICS[name].type for name in names}
            return [t for t in types if t in bag.topics and bag.topics[t].message_type == types[t]]

        for entry in bag.messages(present(conditions.TOPIC)):
            try:
                node = Conditions.parse(entry.message.data)
            except InputError as error:
                log.warning("%s: %s: %s", bag.path, entry.topic, error)
                continue
            recorded.names.setdefault(node.role, set()).add(node.node)
            if entry.time <= span[0] or node.role not in recorded.nodes:
                recorded.nodes[node.role] = node
            elif entry.time < span[1]:
                recorded.later.append((entry.time - bag.start, node))
        for entry in bag.messages([] if "mind" in recorded.nodes else present("character")):
            if entry.time <= span[0] or not recorded.character:
                recorded.character = entry.message.data
        recorded.acted = bool(present("mood", "playback", "blendshapes", "landmarks"))
        return recorded

    def of(self, role: str) -> Conditions:
        """A node's conditions; empty ones if the bag has none."""
        return self.nodes.get(role) or Conditions(self.full(role), role)

    def file(self, role: str, name: str) -> File:
        """The file that a node's parameter named; an empty entry if the bag does not say."""
        return self.of(role).files.get(name, File())

    def changed_at(self, role: str, name: str) -> int | None:
        """The nanoseconds into the bag at which a node took another file or value, if it did."""

        def value(node: Conditions) -> object:
            return (
                node.files[name].sha256 if name in node.files else node.parameters.get(name) or ""
            )

        first = value(self.of(role))
        return next(
            (t for t, node in self.later if node.role == role and value(node) != first), None
        )

    def settled(self, role: str) -> Conditions:
        """A node's last conditions before it was restarted."""
        first = self.of(role)
        return [first, *(n for _, n in self.later if (n.role, n.run) == (role, first.run))][-1]

    def rules(self, given: Path | None = None) -> Document:
        """The perception rules: those in the given file, else the run's, else the shipped ones."""
        if not given and (text := self.file("perception", "rules").text):
            return Document("rules", text, "the bag's rules")
        return Document.load("rules", given or shipped("rules.yaml"))

    def made_by(self, role: str, entry: Entry) -> bool:
        """Whether a stimulus or a reaction came from this character's node of that role."""
        try:
            origin = entry.message.origin
        except InputError:  # whoever takes the message will report it
            return False
        usual = self.full(role) in (origin, self.renamed(origin))
        return usual or origin in self.names.get(role, ())

    @property
    def peers(self) -> list[str]:
        """The namespaces of the characters that it reacted to."""
        return list(map(self.renamed, namespaces(str(self.of("mind").parameters.get("peers", "")))))

    @property
    def frame(self) -> str:
        """The name of the face's frame in tf2."""
        return str(self.of("animator").parameters.get("frame") or FACE_FRAME)

    def full(self, name: str) -> str:
        """A name as it is in the character's namespace."""
        relative = name.replace("~/", "perception/", 1)  # only a rule's topic can be private
        return name if name.startswith("/") else f"{self.namespace.rstrip('/')}/{relative}"

    def remapped(self, topic: str) -> str:
        """The full name under which the nodes read a topic."""
        usual = self.full(topic)
        pairs = (pair for node in self.nodes.values() for pair in node.remappings.items())
        return next((self.renamed(new) for old, new in pairs if self.renamed(old) == usual), usual)


def _absolute(namespace: str) -> str:
    return topic_name(f"/{namespace.strip('/')}") if namespace.strip("/") else "/"


def _namespace(bag: Bag) -> str:
    found = {
        name.rpartition("/")[0] or "/"
        for name, topic in bag.topics.items()
        if _CHARACTER_TOPICS.get(name.rpartition("/")[2]) == topic.message_type and topic.count
    }
    if len(found) > 1 and DEFAULT_NAMESPACE not in found:
        listed = ", ".join(sorted(found))
        raise FileError(bag.path, f"has several characters; choose one with --namespace: {listed}")
    return found.pop() if len(found) == 1 else DEFAULT_NAMESPACE
