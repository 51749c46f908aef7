"""Compiles a drawing's formulas to steps. config/drawings/common.yaml lists their words.

Formulas have Python's syntax, but are only parsed, never run. Names, functions, mirroring and all
that no frame changes are settled here, which keeps both interpreters small.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from face_behaviour.avatars.drawing.operations import OPERATIONS, READINGS, Pose, Value
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import UnknownNameError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.frame import ANGLES

_SIGNS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
}
_SIDEWAYS = ("head_yaw", "head_roll", "gaze_yaw")  # the angles that a mirror reverses
_DECIMALS = 6  # of a constant, to keep a page's download short
_CURVES = ("curve", "loop", "bezier", "soften")
_FINENESS = 12  # points from one knot to the next; no corner shows on a screen 1080 pixels high
_SOFTNESS = 1.3  # points over which `soften` spreads a corner


@dataclass(frozen=True, eq=False)
class Step:
    """An operation on earlier steps, a reading or a constant, and its value at rest."""

    name: str
    arguments: tuple[Any, ...]
    resting: Value


@dataclass(frozen=True)
class Scope:
    """Which side a formula is read for, and the arguments of the function that it is in."""

    mirrored: bool = False
    arguments: Mapping[str, Step] = field(default_factory=dict)


class Formulas:
    """Compiles formulas, and shares the steps that several have in common.

    Args:
        definitions: A formula for each `name` and each `function(of, these)`.
        anchors: Where skin is tied to bone on the face's left: millimetres forward, left and up.
    """

    def __init__(
        self, definitions: Mapping[str, Any], anchors: Mapping[str, Sequence[float]]
    ) -> None:
        self._definitions = {}
        for key, formula in definitions.items():
            name, _, parameters = key.rstrip(")").partition("(")
            self._definitions[name] = (parameters.replace(",", " ").split(), formula)
        for number, name in enumerate(anchors):
            self._definitions[name] = ([], ibug.COUNT + 2 * number)
        both = [(f, side * left, up) for f, left, up in anchors.values() for side in (1, -1)]
        self.anchors = np.array(both, dtype=float).reshape(-1, 3)
        skin = np.concatenate([anatomy.NEUTRAL / anatomy.MILLIMETRE, self.anchors])
        self._rest = Pose(skin, np.zeros(arkit.COUNT), np.zeros(len(ANGLES)))
        self._steps: dict[tuple[Any, ...], Step] = {}
        self._named: dict[tuple[str, bool], Step] = {}

    def read(self, formula: object, scope: Scope) -> Step:
        """Compile a formula, and return the step that gives its value."""
        return self._read(ast.parse(f"({formula})", mode="eval").body, scope)

    def _flip(self, points: Step) -> Step:
        return self.apply("multiply", points, self._constant([[-1.0, 1.0]]))

    def _read(self, node: ast.expr, scope: Scope) -> Step:
        match node:
            case ast.Constant(value):
                return self._constant(value)
            case ast.Name(name):
                return scope.arguments.get(name) or self._name(name, scope.mirrored)
            case ast.List([x, y]):
                return self.apply("point", self._read(x, scope), self._read(y, scope))
            case ast.UnaryOp(ast.USub(), operand):
                return self.apply("multiply", self._constant(-1), self._read(operand, scope))
            case ast.BinOp(left, sign, right):
                sides = (self._read(side, scope) for side in (left, right))
                return self.apply(_SIGNS[type(sign)], *sides)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments, scope)
        raise SyntaxError(f"not a formula: {ast.unparse(node)}")

    def _name(self, name: str, mirrored: bool) -> Step:
        if name in self._definitions:
            if (name, mirrored) not in self._named:
                self._named[name, mirrored] = self.read(self._definitions[name][1], Scope(mirrored))
            return self._named[name, mirrored]
        if name == "side":
            return self._constant(-1 if mirrored else 1)
        if name in ANGLES:
            sign = self._constant(-1 if mirrored and name in _SIDEWAYS else 1)
            return self.apply("multiply", self._reading("angle", ANGLES.index(name)), sign)
        for shape in (name, name + arkit.SIDES[mirrored]):
            if shape in arkit.INDEX:
                return self._reading("weight", arkit.INDEX[shape])
        raise UnknownNameError("name", name, self._definitions)

    def _call(self, name: str, nodes: list[ast.expr], scope: Scope) -> Step:
        """Compile a call. The first few functions take their arguments unevaluated."""
        if name in ("landmark", "span"):
            step = self._reading(name, *(self._place(node, scope) for node in nodes))
            return self._flip(step) if name == "landmark" and scope.mirrored else step
        if name == "other":
            return self._read(nodes[0], replace(scope, mirrored=not scope.mirrored))
        steps = [self._read(node, scope) for node in nodes]
        if name == "rest":
            return self._constant(steps[0].resting)
        if name == "ramp":
            return self._constant(np.linspace([0, 0], [1, 1], int(steps[0].resting)))
        if name in _CURVES:
            knots = self.apply("join", *steps)
            return self.apply("weigh", self._constant(_curve(name, len(knots.resting))), knots)
        if name in OPERATIONS:
            return self.apply(name, *steps)
        parameters, formula = self._definitions[name]
        return self.read(formula, Scope(scope.mirrored, dict(zip(parameters, steps, strict=True))))

    def _place(self, node: ast.expr, scope: Scope) -> int:
        """A row of `Pose.skin`. An anchor counts as the number of its row."""
        number = int(self._read(node, scope).resting)
        if not scope.mirrored:
            return number
        return int(ibug.MIRROR[number]) if number < ibug.COUNT else number + 1

    def _constant(self, value: Any) -> Step:
        array = np.asarray(value, dtype=float).round(_DECIMALS)
        step = Step("constant", (), array if array.ndim else float(array))
        return self._steps.setdefault((array.shape, array.tobytes()), step)

    def _reading(self, name: str, *numbers: int) -> Step:
        step = Step(name, numbers, READINGS[name](self._rest, *numbers))
        return self._steps.setdefault((name, *numbers), step)

    def apply(self, name: str, *steps: Step) -> Step:
        """The step that applies an operation to other steps. Constants are folded."""
        resting = OPERATIONS[name](*(step.resting for step in steps))
        if all(step.name == "constant" for step in steps):
            return self._constant(resting)
        return self._steps.setdefault((name, *steps), Step(name, steps, resting))


def _curve(kind: str, knots: int) -> Floats:
    """One of `_CURVES` as a matrix (points, knots), so that an interpreter only has to multiply."""
    from scipy.interpolate import BPoly, CubicSpline  # noqa: PLC0415 - slow to import

    if kind == "curve":
        spline = CubicSpline(np.arange(knots), np.eye(knots))
        return np.asarray(spline(np.linspace(0, knots - 1, (knots - 1) * _FINENESS + 1)))
    if kind == "loop":
        closed = np.eye(knots)[[*range(knots), 0]]
        spline = CubicSpline(np.arange(knots + 1), closed, bc_type="periodic")
        return np.asarray(spline(np.arange(knots * _FINENESS) / _FINENESS))
    if kind == "bezier":
        count = (knots - 1) // 3
        controls = np.eye(knots)[np.arange(4)[:, None] + 3 * np.arange(count)]
        chain = BPoly(controls, np.arange(count + 1))
        return np.asarray(chain(np.linspace(0, count, 2 * count * _FINENESS + 1)))
    apart = np.abs(np.arange(knots) - np.arange(knots)[:, None])
    shares = np.exp(-0.5 * (np.minimum(apart, knots - apart) / _SOFTNESS) ** 2).round(3)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
