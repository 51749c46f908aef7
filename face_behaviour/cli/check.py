"""`face-behaviour check`."""

from __future__ import annotations

import importlib.util
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path

import click

from face_behaviour.animation.directing.prompt import tag_prompt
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
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.scenario import Scenario
from face_behaviour.servos import load_head
from face_behaviour.servos.calibration_file import calibrate
from face_behaviour.studies.figures.expectations import load_expectations

_LazyGraph = Callable[[], MotionGraph]  # loaded once, and only if some file needs it

# The kinds of file that are valid if they load.
_LOADERS: dict[str, Callable[[Path], object]] = {
    "expectations": load_expectations,
    "landmarks": partial(Document.load, "landmarks"),
    "looks": load_looks,
    "graph": MotionGraph.load,
    "recogniser": Recogniser.load,
}


def _warnings(kind: str, path: Path, graph: _LazyGraph, character: Path | None) -> Iterator[str]:
    """Check one file: raise its first error, or yield its warnings."""
    match kind:
        case "character":
            mind_map = load_mind_map(path)
            repertoire = Repertoire(graph().labels, mind_map.expressions)
            yield from filter(None, [unplayable_warning(mind_map, repertoire), *review(mind_map)])
        case "scenario":
            Scenario(path).characters(graph(), default=character)
        case "rules":
            yield from _rule_warnings(path, character)
        case "servos" if importlib.util.find_spec("rclpy"):
            from face_behaviour.nodes.joints.messages import check_output  # noqa: PLC0415 - needs ROS

            load_head(path, check_output)
        case "servos":
            if load_head(path).outputs:
                yield "without ROS, its outputs' messages are not checked"
        case "calibration":
            yield from calibrate(Document.load(kind, path), graph()).shortcomings
        case "regions":
            if not load_layout(path).matches:
                yield "it has no matches, so a graph's blendshapes will stay at 0"
        case _:
            _LOADERS[kind](path)


def _rule_warnings(path: Path, character: Path | None) -> Iterator[str]:
    if importlib.util.find_spec("rclpy"):
        from face_behaviour.nodes.hosting.message_types import check_field  # noqa: PLC0415 - needs ROS

        rule_set = load_rules(path, check_field)
    else:
        rule_set = load_rules(path)
        yield "without ROS, its message types and fields are not checked"
    mind_map = load_mind_map(character)
    labels = {label for r in rule_set.rules if r.output == "stimulus" for label in r.labels}
    known = [*mind_map.stimuli, *(rule_set.weights if mind_map.learns_stimuli else ())]
    if strange := sorted(label for label in labels if not find(label, known)):
        yield f"the character does not know these labels: {', '.join(strange)}"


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
@click.argument("files", nargs=-1, type=options.FILE)
@click.option(
    "--prompt", is_flag=True, help="Print the lines that tell a language model a character's tags."
)
@options.together(options.graph, options.character, options.as_json)
def check(
    files: tuple[Path, ...], prompt: bool, graph: Path | None, character: Path | None, as_json: bool
) -> int:
    """Validate FILES.

    They may be characters, servos, rules, scenarios, regions, landmarks, calibrations,
    expectations, looks, graphs or recognisers. Scenarios and rules are checked against
    --character, or else a character among FILES.

    With --prompt, the one character is FILES or --character, or else the built-in one.
    """
    if prompt:
        if len(given := [*files, *filter(None, [character])]) > 1:
            raise click.UsageError("--prompt takes one character")
        lines = tag_prompt(
            load_mind_map(given[0] if given else None), MotionGraph.load(graph).labels
        )
        click.echo(json.dumps({"prompt": lines}, indent=2) if as_json else lines)
        return 0
    if not files:
        raise click.UsageError("Missing argument 'FILES...'.")
    results = [_Result(str(path)) for path in files]
    for result in results:
        with result.catching():
            result.kind = _kind(result.file)
    characters = [Path(result.file) for result in results if result.kind == "character"]
    character = character or (characters[0] if len(characters) == 1 else None)
    lazy = cache(partial(MotionGraph.load, graph))
    for result in results:
        if result.kind:
            with result.catching():
                result.warnings = list(_warnings(result.kind, Path(result.file), lazy, character))
        if not as_json:
            result.print()
    ok = not any(result.error for result in results)
    if as_json:
        click.echo(json.dumps({"ok": ok, "files": [asdict(r) for r in results]}, indent=2))
    return 0 if ok else MISTAKE
