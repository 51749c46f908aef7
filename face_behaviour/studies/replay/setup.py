"""The files and seeds of a replay: the user's, else the bag's."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.random_streams import settle_seed
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import BUILT_IN, built_in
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
    plugins: bool = True


class ReplaySetup:
    """Everything that a replay needs besides its inputs, loaded and checked.

    A study must not change unasked, so it is an error if the run had something that is not here.

    Args:
        recorded: What the bag says of its run.
        overrides: What the user wants in place of that.
        perceives: Whether the raw inputs are perceived again. If not, perception needs nothing.

    Attributes:
        seeds: Of the mind and of the animator.
        files: By the parameter that would name each.
        plugins: By kind, the names of the run's, with commas between.
    """

    def __init__(self, recorded: RecordedRun, overrides: Overrides, perceives: bool) -> None:
        self.recorded, self.overrides = recorded, overrides
        mind, animator = recorded.of("mind"), recorded.of("animator")
        seed = settle_seed(_first(overrides.seed, mind.seed, animator.seed))
        self.seeds = seed, settle_seed(_first(overrides.seed, animator.seed, seed))
        rate = animator.parameters.get("rate")
        usable = isinstance(rate, int | float) and _FPS[0] <= rate <= _FPS[1]
        self.fps: float = overrides.fps or (float(rate or 0) if usable else USUAL_FPS)
        self._check_one_run(perceives)
        self.files: dict[str, File] = {}
        self.mind_map = self._mind_map()
        self._rules = recorded.rules(overrides.rules)
        path = overrides.rules or recorded.file("perception", "rules").path
        self.files["rules"] = File.of(self._rules.text, str(path))
        self.graph = MotionGraph.load(self._hashed("animator", "graph", overrides.graph))
        self.recogniser = Recogniser.load(
            self._hashed("perception", "recogniser", overrides.recogniser, perceives)
        )
        self.head = self._head()
        self.plugins: dict[Kind, str] = {
            "layer": self._installed("layer", "animator", "layers"),
            "appraiser": self._installed("appraiser", "perception", "appraiser", perceives),
        }
        if mind.parameters.get("memory"):
            log.warning("the recorded mind had a memory file, and this one starts with none")

    def rule_set(self) -> RuleSet:
        """Fresh rules, which have seen nothing."""
        return read_rules(self._rules)

    def require_unchanged(self, role: str, name: str, option: str) -> None:
        """Refuse a run in which a node took another file or plug-in, which `option` would set."""
        if (time := self.recorded.changed_at(role, name)) is not None:
            before = time // 10**7 / 100
            raise InputError(
                f"the run changed its {name} on the way; `replay` its parts with "
                f"--end {before:.2f} and --start {before + 0.01:.2f}, or give {option}"
            )

    def _check_one_run(self, perceives: bool) -> None:
        """A replay follows the mind to another character, but keeps its face and its perception."""
        given, recorded = self.overrides, self.recorded
        for role, name, option, from_bag in (
            ("animator", "graph", "--graph", not given.graph),
            ("animator", "layers", "--no-plugins", given.plugins),
            ("perception", "rules", "--rules", perceives and not given.rules),
            ("perception", "recogniser", "--recogniser", perceives and not given.recogniser),
            ("perception", "appraiser", "--no-plugins", perceives and given.plugins),
        ):
            if from_bag:
                self.require_unchanged(role, name, option)
        for name, known in (
            ("character", given.character or recorded.character or "mind" in recorded.nodes),
            ("graph", given.graph or "animator" in recorded.nodes),
        ):
            if recorded.acted and not known:
                told = "the bag does not say which %s the run had, so the built-in one plays"
                log.warning(f"{told}; give it with --%s", name, name)

    def _mind_map(self) -> MindMap:
        given, own = self.overrides.character, self.recorded.file("mind", "character")
        if (text := own.text or self.recorded.character) and not given:
            mind_map, path = parse_mind_map(text, "the bag's character"), own.path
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
        head = read_head(document, Path(), DESCRIPTION)
        rows = self.recorded.settled("servos").limits  # the URDF may have come after the start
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

    def _hashed(self, role: str, name: str, given: Path | None, needed: bool = True) -> Path | None:
        """A bag has only the hash of a large file, which must still be where and as it was."""
        own = self.recorded.of(role).files.get(name)
        if given or not own:
            path = None if str(given) == BUILT_IN else given
        elif own.path and _digest(Path(own.path)) == own.sha256:
            path = Path(own.path)
        elif own.sha256 == _digest(built_in(name)) or not needed:
            path = None
        else:
            was = own.path or f"the built-in {name} of version {self.recorded.of(role).version}"
            raise InputError(
                f"the run's {name}, {was}, is not here as it was; "
                f"give its path, or `{BUILT_IN}`, with --{name} (in a launch, {name}:=)"
            )
        self.files[name] = File.hashed(path, built_in(name))
        return path

    def _installed(self, kind: Kind, role: str, parameter: str, needed: bool = True) -> str:
        names = self.recorded.of(role).parameters.get(parameter) if self.overrides.plugins else ""
        try:
            return ",".join(point.name for point in find_plugins(kind, str(names or "")))
        except InputError as error:
            if not needed:
                return ""
            raise InputError(
                f"a plug-in of the run is missing ({error}); "
                "install it, or give --no-plugins (in a launch, plugins:=false)"
            ) from None


def _digest(path: Path) -> str | None:
    try:
        return File.hashed(path).sha256
    except FileError:
        return None


def _first(*seeds: int | None) -> int | None:
    return next((seed for seed in seeds if seed is not None), None)
