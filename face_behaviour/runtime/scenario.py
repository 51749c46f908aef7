"""A scenario: events in time, played offline to one character or to several."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from face_behaviour.core.names import find, require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.core.ros_names import token
from face_behaviour.face.frame import Frame
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.appraisal import teaching
from face_behaviour.mind.character_file import locate_character
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.runtime.character import Character
from face_behaviour.speech.agenda import sentences
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.voice import Voice, open_voice

KINDS = ("stimulus", "express", "state", "context", "say", "look_at")
_AFTERMATH = 10.0  # seconds after its last event that a scenario without a duration goes on

Cast = Mapping[str, Character]  # by name; the name of a scenario's only character is empty


@dataclass(frozen=True)
class Cue:
    """One event: its place in the file, one of `KINDS`, what it names, and whom it is for."""

    time: float
    index: int
    kind: str
    name: str
    stimulus: Stimulus | None
    to: tuple[str, ...]
    point: tuple[float, ...] | None = None


class Scenario:
    """A checked scenario file."""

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
        cues = [self._cue(index) for index in range(len(document.data["events"]))]
        self.cues = sorted(cues, key=lambda cue: cue.time)
        last = max((cue.time for cue in cues), default=0.0)
        self.duration: float = document.data.get("duration", last + _AFTERMATH)
        for cue in cues:
            if cue.time > self.duration:
                problem = f"is after the scenario's duration, {self.duration:g} s"
                raise document.error(("events", cue.index, "time"), problem)

    def cast(
        self, graph: MotionGraph, seed: int | None = None, default: PathLike | None = None
    ) -> Cast:
        """Its characters, who all see each other, checked against its events.

        `default` is the character file of those for whom it names none.
        """
        seed = settle_seed(seed)
        cast = {
            name: Character.load(
                file or default,
                graph=graph,
                seed=seed,
                namespace=f"/{name}" if name else DEFAULT_NAMESPACE,
            )
            for name, file in self._files.items()
        }
        for character in cast.values():
            character.onlookers = [other for other in cast.values() if other is not character]
        self._check(cast)
        return cast

    def play(self, cast: Cast, fps: float, voice: Voice | None = None) -> Iterator[list[Frame]]:
        """Everyone's frame, at each time from 0 to the duration. Any sound goes to `said`."""
        waiting, self.said = deque(self.cues), []

        def until(now: float) -> None:
            while waiting and waiting[0].time <= now:
                cue = waiting.popleft()
                for name in cue.to:
                    if cue.kind == "say":
                        timed = cast[name].say(cue.name, cue.time, voice)
                        self.said += [(start, one.sound) for start, one in timed if one.sound]
                    else:
                        _happen(cue, cast[name], cast)

        for number in range(int(self.duration * fps + 1e-9) + 1):
            until(number / fps)
            yield [character.frame(number / fps) for character in cast.values()]
        until(self.duration)

    def _check(self, cast: Cast) -> None:
        """Rehearse, so that an unknown name is refused before any work is done."""
        understudies = {name: Mind(character.mind.map, 0) for name, character in cast.items()}
        for cue in self.cues:
            with self._document.blame(("events", cue.index, cue.kind)):
                for name in cue.to:
                    mind = understudies[name]
                    if cue.stimulus:
                        mind.perceive(_taught(cue.stimulus, mind, cast), cue.time)
                    elif cue.kind == "express":
                        cast[name].animator.repertoire.resolve(cue.name)
                    elif cue.kind == "say":
                        for spoken in sentences(cue.name, open_voice()):
                            cast[name].animator.check(spoken.utterance)
                    elif cue.kind != "look_at" and cue.name:
                        require(
                            cue.kind,
                            cue.name,
                            mind.map.states if cue.kind == "state" else mind.map.contexts,
                        )

    def _cue(self, index: int) -> Cue:
        keys = ("events", index)
        row = self._document.at(keys)
        kinds = [kind for kind in KINDS if kind in row]
        if len(kinds) != 1:
            raise self._document.error(keys, f"needs exactly one of: {', '.join(KINDS)}")
        extras = {key: row[key] for key in ("source", "intensity", "weights") if key in row}
        if extras and kinds != ["stimulus"]:
            raise self._document.error((*keys, next(iter(extras))), "belongs only to a stimulus")
        stimulus = Stimulus(row["stimulus"], **extras) if "stimulus" in row else None
        to = (
            [self._document.choose((*keys, "to"), "character", row["to"], self._files)]
            if "to" in row
            else self._files
        )
        if "look_at" in row:
            return Cue(
                row["time"],
                index,
                "look_at",
                "",
                None,
                tuple(to),
                tuple(row["look_at"] or ()) or None,
            )
        return Cue(row["time"], index, kinds[0], row[kinds[0]] or "", stimulus, tuple(to))


def _taught(stimulus: Stimulus, mind: Mind, cast: Cast) -> Stimulus:
    """An unknown stimulus from one of the cast, with the weights in that one's mind map."""
    sender = find(stimulus.source, cast) if stimulus.source else None
    if sender is None or stimulus.weights or mind.knows(stimulus.label):
        return stimulus
    return replace(stimulus, weights=teaching(cast[sender].mind.map, stimulus.label))


def _happen(cue: Cue, character: Character, cast: Cast) -> None:
    if cue.stimulus:
        stimulus = _taught(cue.stimulus, character.mind, cast)
        character.perceive(
            cue.name, cue.time, stimulus.source, stimulus.intensity, stimulus.weights
        )
    elif cue.kind == "express":
        character.express(cue.name, cue.time)
    elif cue.kind == "state":
        character.hold_state(cue.name, cue.time)
    elif cue.kind == "context":
        character.set_context(cue.name, cue.time)
    elif cue.kind == "look_at":
        character.look_at(cue.point, cue.time)
