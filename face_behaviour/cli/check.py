"""`face-behaviour check`."""

from __future__ import annotations

import importlib.util
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import click

from face_behaviour.animation.repertoire import Repertoire, unplayable_warning
from face_behaviour.avatars.drawing import load_looks
from face_behaviour.cli import options
from face_behaviour.cli.main import MISTAKE
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.core.names import find
from face_behaviour.face.region_file import load_layout
from face_behaviour.files.document import Document, kind_of
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.review import review
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import Inspector, load_rules
from face_behaviour.runtime.scenario import Scenario
from face_behaviour.servos import load_head
from face_behaviour.servos.calibration_file import calibrate
from face_behaviour.studies.figures.expectations import load_expectations


@dataclass
class _Checker:
    """Each method checks one kind of file: it raises on an error, and returns any warnings."""

    graph_file: Path | None
    character_file: Path | None

    @cached_property
    def _graph(self) -> MotionGraph:
        return MotionGraph.load(self.graph_file)

    def character(self, path: Path) -> list[str]:
        mind_map = load_mind_map(path)
        warning = unplayable_warning(mind_map, Repertoire(self._graph.labels, mind_map.expressions))
        return [*filter(None, [warning]), *review(mind_map)]

    def scenario(self, path: Path) -> list[str]:
        Scenario(path).cast(self._graph, default=self.character_file)
        return []

    def rules(self, path: Path) -> list[str]:
        inspect: Inspector | None = None
        warnings = []
        if importlib.util.find_spec("rclpy"):
            from face_behaviour.nodes.message_types import check_field  # noqa: PLC0415 - needs ROS

            inspect = check_field
        else:
            warnings.append("without ROS, its message types and fields are not checked")
        rule_set, mind_map = load_rules(path, inspect), load_mind_map(self.character_file)
        labels = {
            label for rule in rule_set.rules if rule.output == "stimulus" for label in rule.labels
        }
        known = [*mind_map.stimuli, *(rule_set.weights if mind_map.learns_stimuli else ())]
        if strange := sorted(label for label in labels if not find(label, known)):
            warnings.append(f"the character does not know these labels: {', '.join(strange)}")
        return warnings

    def servos(self, path: Path) -> list[str]:
        if importlib.util.find_spec("rclpy"):
            from face_behaviour.nodes.joints.messages import check_output  # noqa: PLC0415 - needs ROS

            load_head(path, check_output)
            return []
        return (
            ["without ROS, its outputs' messages are not checked"]
            if load_head(path).outputs
            else []
        )

    def calibration(self, path: Path) -> list[str]:
        return calibrate(Document.load("calibration", path), self._graph).shortcomings

    def expectations(self, path: Path) -> list[str]:
        load_expectations(path)
        return []

    def regions(self, path: Path) -> list[str]:
        matched = load_layout(path).matches
        return [] if matched else ["it has no matches, so a graph's blendshapes will stay at 0"]

    def landmarks(self, path: Path) -> list[str]:
        Document.load("landmarks", path)
        return []

    def looks(self, path: Path) -> list[str]:
        load_looks(path)
        return []

    def graph(self, path: Path) -> list[str]:
        MotionGraph.load(path)
        return []

    def recogniser(self, path: Path) -> list[str]:
        Recogniser.load(path)
        return []


def _kind(file: str) -> str:
    if not file.lower().endswith(".npz"):
        return kind_of(file)
    with suppress(FaceBehaviourError):
        Recogniser.load(file)
        return "recogniser"
    return "graph"


@dataclass
class _Result:
    file: str
    kind: str | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except FaceBehaviourError as error:
            self.error = str(error)

    def print(self) -> None:
        for warning in self.warnings:
            click.echo(f"warning: {self.file}: {warning}", err=True)
        if self.error:
            click.echo(f"error: {self.error}", err=True)
        else:
            click.echo(f"{self.file}: a valid {self.kind} file")


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@options.together(options.graph, options.character, options.as_json)
def check(
    files: tuple[Path, ...], graph: Path | None, character: Path | None, as_json: bool
) -> int:
    """Validate FILES.

    They may be characters, servos, rules, scenarios, regions, landmarks, calibrations,
    expectations, looks, graphs or recognisers. Scenarios and rules are checked against
    --character, or else a character among FILES.
    """
    results = [_Result(str(path)) for path in files]
    for result in results:
        with result.catching():
            result.kind = _kind(result.file)
    characters = [Path(result.file) for result in results if result.kind == "character"]
    checker = _Checker(graph, character or (characters[0] if len(characters) == 1 else None))
    for result in results:
        if result.kind:
            with result.catching():
                result.warnings = getattr(checker, result.kind)(Path(result.file))
        if not as_json:
            result.print()
    ok = not any(result.error for result in results)
    if as_json:
        click.echo(json.dumps({"ok": ok, "files": [asdict(r) for r in results]}, indent=2))
    return 0 if ok else MISTAKE
