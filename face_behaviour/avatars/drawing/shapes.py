"""The interpreter, which runs a program on a frame. static/face/drawn_shapes.js is its twin."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from face_behaviour.avatars.drawing.looks import Looks
from face_behaviour.avatars.drawing.operations import OPERATIONS, READINGS, Pose, Value
from face_behaviour.avatars.drawing.program import resolve
from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.frame import Frame
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig

_RIG = Rig()


@dataclass(frozen=True, eq=False)
class Shape:
    """A filled outline (points, 2), shown only inside another outline if `within` is given."""

    outline: Floats
    colour: str
    opacity: float = 1.0
    within: Floats | None = None
    name: str = ""


def draw(frame: Frame, looks: Looks | None = None, rest: Floats = anatomy.NEUTRAL) -> list[Shape]:
    """The shapes of a frame, from back to front.

    The drawing moves as far as the landmarks are from `rest`, whoever's face that is. Landmarks
    other than iBUG's have no outlines, so the built-in face acts their weights out.
    """
    program = resolve(looks or Looks())
    if len(frame.landmarks) == ibug.COUNT:
        landmarks = frame.landmarks - rest + anatomy.NEUTRAL
    else:
        landmarks = _RIG.landmarks(frame.weights)
    skin = np.concatenate([landmarks / anatomy.MILLIMETRE, program.anchors])
    pose, values = Pose(skin, frame.weights, frame.angles), list[Value]()
    for name, *arguments in program.steps:
        if name in OPERATIONS:
            values.append(OPERATIONS[name](*[values[n] for n in arguments]))
        else:
            values.append(READINGS[name](pose, *arguments) if name in READINGS else arguments[0])
    return [
        Shape(
            values[part.outline],
            part.colour,
            float(values[part.opacity]),
            None if part.within is None else values[part.within],
            part.name,
        )
        for part in program.parts
    ]


def rest_of(frame: Frame) -> Floats:
    """Estimate a frame's landmarks (68, 3) at rest, by undoing what its weights do."""
    if len(frame.landmarks) != ibug.COUNT:
        return anatomy.NEUTRAL
    return frame.landmarks - _RIG.landmarks(frame.weights) + anatomy.NEUTRAL


def describe(looks: Looks, rig: Rig) -> dict[str, Any]:
    """What a page needs to draw the frames of a rig, as JSON's types. Lengths are millimetres."""
    program = resolve(looks)

    def flat(metres: Floats) -> Any:
        return (metres / anatomy.MILLIMETRE).round(6).ravel().tolist()

    return {
        "style": looks.style,
        "view": program.view,
        "background": program.background,
        "steps": [[np.asarray(word).tolist() for word in step] for step in program.steps],
        "sizes": program.sizes,
        "parts": [part._asdict() for part in program.parts],
        "skin": flat(anatomy.NEUTRAL) + program.anchors.ravel().tolist(),
        "rest": flat(rig.neutral if rig.layout == IBUG68 else anatomy.NEUTRAL),
        "layout": IBUG68.name,
        "pulls": [flat(shape) for shape in _RIG.shapes],
    }
