"""A style's description with a user's looks, resolved into a list of steps and a list of shapes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import yaml

from face_behaviour.avatars.drawing.formulas import Formulas, Scope, Step
from face_behaviour.avatars.drawing.looks import Looks
from face_behaviour.core.arrays import Floats
from face_behaviour.files.document import schema
from face_behaviour.files.shipped import shipped


class Part(NamedTuple):
    """A shape of the drawing. `outline`, `opacity` and `within` are indices of steps."""

    name: str
    colour: str
    outline: int
    opacity: int
    within: int | None


@dataclass(frozen=True, eq=False)
class Program:
    """A compiled drawing, which shapes.py and the web pages both run.

    Attributes:
        view: Left, top, width and height of what every picture must show.
        colours: The description's, by name, as `#rrggbb`.
        anchors: (n, 3) fixed points that follow the landmarks in `Pose.skin`.
        steps: Each a name and its arguments: a constant's value, a reading's indices, or an
            operation's earlier steps.
        sizes: How many numbers each step gives.
        parts: From back to front.
    """

    view: tuple[float, ...]
    background: str
    colours: Mapping[str, str]
    anchors: Floats
    steps: list[tuple[Any, ...]]
    sizes: list[int]
    parts: list[Part]


@lru_cache(maxsize=8)
def resolve(looks: Looks) -> Program:
    """The program that draws a face with those looks."""
    common, style = _description("common"), _description(looks.style)
    usual = dict.fromkeys(schema("looks")["properties"]["proportions"]["properties"], 1.0)
    definitions = common["define"] | style["define"] | usual | dict(looks.proportions)
    formulas = Formulas(definitions, style.get("anchors", {}))
    colours = _colours(style["colours"], dict(looks.colours))
    steps: list[tuple[Any, ...]] = []
    numbers: dict[Step, int] = {}

    def number(step: Step) -> int:
        if step not in numbers:
            arguments = [number(a) if isinstance(a, Step) else a for a in step.arguments]
            numbers[step] = len(steps)
            steps.append((step.name, *(arguments or [step.resting])))
        return numbers[step]

    shapes = list(_shapes(style["layers"]))
    placed = _placed(shapes, formulas)
    parts = [
        Part(
            shape["name"],
            colours[shape["colour"]],
            number(placed[shape["place"], scope.mirrored, shape["outline"]]),
            number(formulas.read(f"clamp({shape.get('opacity', 1)}, 0, 1)", scope)),
            number(placed[shape["place"], scope.mirrored, shape["within"]])
            if "within" in shape
            else None,
        )
        for shape, scope in shapes
    ]
    view = tuple(float(formulas.read(edge, Scope()).resting) for edge in style["view"])
    sizes = [np.size(step.resting) for step in numbers]
    return Program(
        view, colours[style["background"]], colours, formulas.anchors, steps, sizes, parts
    )


def _description(name: str) -> Any:
    return yaml.safe_load(shipped(f"drawings/{name}.yaml").read_text(encoding="utf-8"))


def _shapes(layers: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], Scope]]:
    """Each shape, with its layer's keys where it has none of its own, for each of its sides."""
    for layer in layers:
        for name, own in layer["shapes"].items():
            shape = layer | own | {"name": name}
            for mirrored in (False, True) if shape.get("both") else (False,):
                yield shape, Scope(mirrored)


def _placed(
    shapes: list[tuple[dict[str, Any], Scope]], formulas: Formulas
) -> dict[tuple[str, bool, str], Step]:
    """Each outline on the head, by its place, side and formula.

    Those with one place go there as one row of points, which takes far fewer steps.
    """
    groups: dict[tuple[str, bool], dict[str, Step]] = {}
    for shape, scope in shapes:
        group = groups.setdefault((shape["place"], scope.mirrored), {})
        group |= {
            shape[k]: formulas.read(shape[k], scope) for k in ("outline", "within") if k in shape
        }
    placed = {}
    for (place, mirrored), group in groups.items():
        row = formulas.apply("join", *group.values())
        row, end = formulas.read(f"{place}(row) * [side, 1]", Scope(mirrored, {"row": row})), 0
        for formula, step in group.items():
            start, end = end, end + len(step.resting)
            placed[place, mirrored, formula] = formulas.read(
                f"slice(row, {start}, {end})", Scope(arguments={"row": row})
            )
    return placed


def _colours(described: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, str]:
    colours: dict[str, str] = {}
    for name, colour in described.items():
        if isinstance(colour, str):
            colours[name] = chosen.get(name, colour)
        else:
            *mixed, share = colour
            one, other = (bytes.fromhex(colours.get(part, part)[1:]) for part in mixed)
            levels = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
            colours[name] = f"#{bytes(levels).hex()}"
    return colours
