"""A scenario: events in time, played offline to one character or to several."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.core.ros_names import token
from face_behaviour.face.frame import Frame
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import locate_character
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.runtime.character import Character
from face_behaviour.runtime.host import Host
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.voice import Voice

KINDS = ("stimulus", "express", "state", "context", "say", "look_at")  # each is a topic
_AFTERMATH = 10.0  # seconds after its last event that a scenario without a duration goes on

Characters = Mapping[str, Character]  # by name; the name of a scenario's only character is empty


@dataclass(frozen=True)
class ScenarioEvent:
    """A value for a topic, with its place in the file and the characters that it is for."""

    time: float
    index: int
    topic: str
    value: Any
    to: tuple[str, ...]


class Scenario:
    """A checked scenario file.

    Attributes:
        said: The start and the sound of each sentence that `play` has come to.
    """

    def __init__(self, path: PathLike) -> None:
        self._document = document = Document.load("scenario", path)
        self.said: list[tuple[float, Sound]] = []
        self._files: dict[str, Path | None] = {}
        for name, file in document.data.get("characters", {}).items():
            with document.blame(("characters", name)):
                self._files[token(name)] = (
                    locate_character(file, Path(path).parent) if file else None
                )
        self._files = self._files or {"": None}
        events = [self._event(index) for index in range(len(document.data["events"]))]
        self.events = sorted(events, key=lambda event: event.time)
        last = max((event.time for event in events), default=0.0)
        self.duration: float = document.data.get("duration", last + _AFTERMATH)
        for event in events:
            if event.time > self.duration:
                problem = f"is after the scenario's duration, {self.duration:g} s"
                raise document.error(("events", event.index, "time"), problem)

    def characters(
        self, graph: MotionGraph, seed: int | None = None, default: PathLike | None = None
    ) -> Characters:
        """Its characters, who all see each other, checked against its events.

        `default` is the character file of those for whom it names none.
        """
        seed = settle_seed(seed)
        characters = {
            name: Character.load(
                file or default,
                graph=graph,
                seed=seed,
                namespace=f"/{name}" if name else DEFAULT_NAMESPACE,
            )
            for name, file in self._files.items()
        }
        for name, character in characters.items():
            character.onlookers = [one for one in characters.values() if one is not character]
            for other in character.onlookers:
                character.host.mind.peers.watch(other.namespace, other.mind.map)
            self._check(name, character)
        return characters

    def play(
        self, characters: Characters, fps: float, voice: Voice | None = None
    ) -> Iterator[list[Frame]]:
        """Everyone's frame, at each time from 0 to the duration. Any sound goes to `said`."""
        waiting, self.said = deque(self.events), []

        def until(now: float) -> None:
            while waiting and waiting[0].time <= now:
                event = waiting.popleft()
                for name in event.to:
                    if event.topic == "say":
                        timed = characters[name].say(event.value, event.time, voice)
                        self.said += [(start, one.sound) for start, one in timed if one.sound]
                    else:
                        characters[name].send(event.topic, event.value, event.time)

        for number in range(int(self.duration * fps + 1e-9) + 1):
            until(number / fps)
            yield [character.frame(number / fps) for character in characters.values()]
        until(self.duration)
        for character in characters.values():
            with character.host.at(character.host.time):
                character.host.mind.finish()

    def _check(self, name: str, character: Character) -> None:
        """Play the events to a spare mind, so that a wrong name is refused before any work."""
        host, spare = Host(), MindPart(Mind(character.mind.map, 0, character.namespace))
        spare.peers.maps = character.host.mind.peers.maps
        host.add(spare)
        for event in (event for event in self.events if name in event.to):
            with self._document.blame(("events", event.index, event.topic)):
                if event.topic == "express":
                    character.animator.repertoire.resolve(event.value)
                elif event.topic == "say":
                    character.host.voice.line(event.value)
                else:
                    host.deliver(event.topic, event.value, event.time)

    def _event(self, index: int) -> ScenarioEvent:
        document, keys = self._document, ("events", index)
        row = document.at(keys)
        kinds = [kind for kind in KINDS if kind in row]
        if len(kinds) != 1:
            raise document.error(keys, f"needs exactly one of: {', '.join(KINDS)}")
        extras = {key: row[key] for key in ("source", "intensity", "weights") if key in row}
        if extras and kinds != ["stimulus"]:
            raise document.error((*keys, next(iter(extras))), "belongs only to a stimulus")
        to = tuple(self._files)
        if "to" in row:
            to = (document.choose((*keys, "to"), "character", row["to"], self._files),)
        value = row[topic := kinds[0]] or ""
        if topic == "stimulus":
            value = Stimulus(value, **extras)
        elif topic == "look_at":
            value = tuple(value or (0.0, 0.0, 0.0))
        return ScenarioEvent(row["time"], index, topic, value, to)
