"""A scenario: events in time, played to a character offline."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from face_behaviour.character import Character
from face_behaviour.face.frame import Frame
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike
from face_behaviour.mind.events import Stimulus
from face_behaviour.names import require

log = logging.getLogger(__name__)

KINDS = ("stimulus", "express", "state", "say")
_AFTERMATH = 10.0  # seconds after its last event that a scenario without a duration goes on


@dataclass(frozen=True)
class Cue:
    """One event of a scenario: its place in the file, one of `KINDS`, and what it names."""

    time: float
    index: int
    kind: str
    name: str
    stimulus: Stimulus | None


class Scenario:
    """A checked scenario file."""

    def __init__(self, path: PathLike) -> None:
        self._document = document = Document.load("scenario", path)
        cues = [self._cue(index) for index in range(len(document.data["events"]))]
        self.cues = sorted(cues, key=lambda cue: cue.time)
        last = max((cue.time for cue in cues), default=0.0)
        self.duration: float = document.data.get("duration", last + _AFTERMATH)
        for cue in cues:
            if cue.time > self.duration:
                problem = f"is after the scenario's duration, {self.duration:g} s"
                raise document.error(("events", cue.index, "time"), problem)

    def check(self, character: Character) -> None:
        """Refuse any name that this character does not know, before any work is done."""
        mind_map = character.mind.map
        for cue in self.cues:
            with self._document.blame(("events", cue.index, cue.kind)):
                if cue.stimulus:
                    require("stimulus", cue.name, mind_map.stimuli)
                elif cue.kind == "express":
                    character.animator.repertoire.resolve(cue.name)
                elif cue.kind == "state" and cue.name:
                    require("state", cue.name, mind_map.states)
        if any(cue.kind == "say" for cue in self.cues):
            log.warning("%s: the face cannot speak, so `say` is skipped", self._document.source)

    def play(self, character: Character, fps: float) -> Iterator[Frame]:
        """The frames from 0 to the duration."""
        self.check(character)
        waiting = deque(self.cues)
        for number in range(int(self.duration * fps + 1e-9) + 1):
            while waiting and waiting[0].time <= number / fps:
                _happen(waiting.popleft(), character)
            yield character.frame(number / fps)
        for cue in waiting:  # after the last frame, yet within the duration
            _happen(cue, character)

    def _cue(self, index: int) -> Cue:
        keys = ("events", index)
        row = self._document.at(keys)
        kinds = [kind for kind in KINDS if kind in row]
        if len(kinds) != 1:
            raise self._document.error(keys, f"needs exactly one of: {', '.join(KINDS)}")
        extras = {key: row[key] for key in ("source", "intensity") if key in row}
        if extras and kinds != ["stimulus"]:
            raise self._document.error((*keys, *list(extras)[:1]), "belongs only to a stimulus")
        stimulus = Stimulus(row["stimulus"], **extras) if "stimulus" in row else None
        return Cue(row["time"], index, kinds[0], row[kinds[0]] or "", stimulus)


def _happen(cue: Cue, character: Character) -> None:
    if cue.stimulus:
        character.perceive(cue.name, cue.time, cue.stimulus.source, cue.stimulus.intensity)
    elif cue.kind == "express":
        character.express(cue.name, cue.time)
    elif cue.kind == "state":
        character.hold_state(cue.name, cue.time)
