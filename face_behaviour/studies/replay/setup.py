"""The files and seeds of a replay: the user's, else the bag's, else the built-in ones."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.random_streams import settle_seed
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import shipped
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, locate_character, parse_mind_map
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import RuleSet, read_rules
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.plugins import Kind, find_plugins
from face_behaviour.servos import load_head
from face_behaviour.servos.head import DESCRIPTION, LIMITS, Head
from face_behaviour.servos.head_file import read_head
from face_behaviour.studies.replay.recorded import RecordedRun

log = logging.getLogger(__name__)

USUAL_FPS = 30.0
_FPS = (1.0, 1000.0)


@dataclass(frozen=True)
class Overrides:
    """What the user asks for. None leaves it to the bag."""

    character: Path | None = None
    rules: Path | None = None
    recogniser: Path | None = None
    graph: Path | None = None
    servos: Path | None = None
    seed: int | None = None
    fps: float | None = None


class ReplaySetup:
    """Everything that a replay needs besides its inputs, loaded and checked.

    Attributes:
        seeds: Of the mind and of the animator.
        files: By the parameter that would name each.
        plugins: By kind, the names of the run's that are installed here, with commas between.
    """

    def __init__(self, recorded: RecordedRun, overrides: Overrides) -> None:
        self.recorded, self.overrides = recorded, overrides
        mind, animator = recorded.of("mind"), recorded.of("animator")
        seed = settle_seed(_first(overrides.seed, mind.seed, animator.seed))
        self.seeds = seed, settle_seed(_first(overrides.seed, animator.seed, seed))
        rate = animator.parameters.get("rate")
        usable = isinstance(rate, int | float) and _FPS[0] <= rate <= _FPS[1]
        self.fps: float = overrides.fps or (float(rate or 0) if usable else USUAL_FPS)
        self.files: dict[str, File] = {}
        self.mind_map = self._mind_map()
        self._rules = recorded.rules(overrides.rules)
        path = overrides.rules or recorded.file("perception", "rules").path
        self.files["rules"] = File.of(self._rules.text, str(path))
        self.graph = MotionGraph.load(self._hashed("animator", "graph", overrides.graph))
        self.recogniser = Recogniser.load(
            self._hashed("perception", "recogniser", overrides.recogniser)
        )
        self.head = self._head()
        self.plugins: dict[Kind, str] = {
            "layer": _installed("layer", animator.parameters.get("layers")),
            "appraiser": _installed(
                "appraiser", recorded.of("perception").parameters.get("appraiser")
            ),
        }
        if mind.parameters.get("memory"):
            log.warning("the recorded mind had a memory file, and this one starts with none")

    def rule_set(self) -> RuleSet:
        """Fresh rules, which have seen nothing."""
        return read_rules(self._rules)

    def _mind_map(self) -> MindMap:
        given, own = self.overrides.character, self.recorded.file("mind", "character")
        if own.text and not given:
            mind_map, path = parse_mind_map(own.text, "the bag's character"), own.path
        else:
            mind_map, path = load_mind_map(given), str(locate_character(given)) if given else ""
        self.files["character"] = File.of(mind_map.text, path)
        return mind_map

    def _head(self) -> Head:
        """The recorded limits stand in for a URDF, which the bag does not have."""
        given, text = self.overrides.servos, self.recorded.file("servos", "servos").text
        if given or not text:
            return load_head(given)
        document = Document("servos", text, "the bag's servo file")
        head, rows = read_head(document, Path(), DESCRIPTION), self.recorded.of("servos").limits
        arrays: dict[str, Any] = {
            name: np.array(
                [
                    rows.get(joint, {}).get(key, written)
                    for joint, written in zip(head.joints, getattr(head.limits, name), strict=True)
                ]
            )
            for key, name in LIMITS.items()
        }
        return replace(head, limits=replace(head.limits, **arrays), awaits_description=False)

    def _hashed(self, role: str, name: str, given: Path | None) -> Path:
        """A bag has only the hash of a large file, which is used if it is still where it was."""
        own, built_in = self.recorded.of(role).files.get(name), shipped(f"synthetic_{name}.npz")
        if own and own.path and not given:
            try:
                given = Path(own.path) if File.hashed(own.path).sha256 == own.sha256 else None
            except FileError:
                given = None
        self.files[name] = File.hashed(given, built_in)
        if own and own.sha256 != self.files[name].sha256 and not given:
            was = own.path or f"the built-in {name} of version {self.recorded.of(role).version}"
            log.warning(
                "the run used %s, which is not here as it was; give it with --%s", was, name
            )
        return given or built_in


def _installed(kind: Kind, names: object) -> str:
    try:
        return ",".join(point.name for point in find_plugins(kind, str(names or "")))
    except InputError as error:
        log.warning("the replay has none of the run's %ss: %s", kind, error)
        return ""


def _first(*seeds: int | None) -> int | None:
    return next((seed for seed in seeds if seed is not None), None)
