"""The cartoon of a frame, as a list of filled outlines that any painter can draw.

Coordinates are millimetres as a viewer sees them: x to the right, y down, the sellion at 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

from face_behaviour.arrays import Floats
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.frame import Frame
from face_behaviour.face.rig import Rig

VIEW = (-124.0, -92.0, 248.0)  # left, top and side of the square that holds the face

BACKGROUND = "#e8f0f2"
SKIN, SHADE, CREASE, BLUSH = "#f4c9a3", "#e5b088", "#c68a64", "#ee8f7f"
HAIR, LASH, SHIRT = "#46302a", "#33221e", "#3f7f93"
WHITE, IRIS, PUPIL = "#ffffff", "#3d7f8c", "#182226"
LIP, THROAT, TONGUE = "#cf6f68", "#4d1c22", "#dd6a70"

EYE_SIZE = np.array([1.06, 1.85])  # cartoon eyes are wider and much taller than real ones
IRIS_RADIUS = 8.4
EYEBALL_RADIUS = 14.0  # how far a radian of gaze moves the iris
_TURN_ABOUT = np.array([-65.0, 0.0, -45.0])  # (forward, left, up): where the neck meets the head
_DEPTH = 0.55  # at full depth, a turned head's features would slide off its flat outline
_CURVE_POINTS = 41


@dataclass(frozen=True, eq=False)
class Shape:
    """A filled outline (points, 2), shown only inside another outline if `within` is given."""

    outline: Floats
    colour: str
    opacity: float = 1.0
    within: Floats | None = None


def draw(frame: Frame) -> list[Shape]:
    """The shapes of a frame, from back to front.

    Landmarks other than iBUG's have no outlines, so the built-in face acts their weights out.
    """
    landmarks = (
        frame.landmarks if len(frame.landmarks) == ibug.COUNT else Rig().landmarks(frame.weights)
    )
    points = _project(landmarks / anatomy.MILLIMETRE, frame.head)
    rest = _project(anatomy.NEUTRAL / anatomy.MILLIMETRE, frame.head)
    roll = float(frame.head[2])
    across = np.array([np.cos(roll), -np.sin(roll)])
    axes = np.array([across, [-across[1], across[0]]])  # the head's own right and down
    # Features are drawn on an upright head, which is then rolled as a whole.
    points, rest = points @ axes.T, rest @ axes.T
    features = [
        *_head(points),
        *_creases(points, rest, frame),
        *_nose(points),
        *_mouth(points, frame),
        *_eye(points, ibug.RIGHT_UPPER_LID, ibug.RIGHT_LOWER_LID, frame),
        *_eye(points, ibug.LEFT_UPPER_LID, ibug.LEFT_LOWER_LID, frame),
        *_brows(points),
    ]
    return [*_body(), *(_rolled(shape, axes) for shape in features)]


def _project(landmarks: Floats, head: Floats) -> Floats:
    flattened = (landmarks - _TURN_ABOUT) * [_DEPTH, 1.0, 1.0]
    turned = Rotation.from_euler("ZYX", head).apply(flattened) + _TURN_ABOUT
    seen: Floats = turned[:, 1:] * [1.0, -1.0]
    return seen


def _rolled(shape: Shape, axes: Floats) -> Shape:
    within = None if shape.within is None else shape.within @ axes
    return Shape(shape.outline @ axes, shape.colour, shape.opacity, within)


def _body() -> Iterator[Shape]:
    yield Shape(_ellipse((0, 166), 104, 48), SHIRT)
    yield Shape(_curve([(-31, 70), (-30, 118), (0, 137), (30, 118), (31, 70)]), SHADE)


def _head(points: Floats) -> Iterator[Shape]:
    jaw = points[list(ibug.JAW)]
    centre, half = (jaw[0] + jaw[-1]) / 2, (jaw[-1, 0] - jaw[0, 0]) / 2
    top = centre + np.array([0.0, -8.0])
    for ear, outwards in ((jaw[0], -1), (jaw[-1], 1)):
        yield Shape(_ellipse(ear + np.array([outwards * 3, 16]), 10, 16), SKIN)
        yield Shape(_ellipse(ear + np.array([outwards * 3, 16]), 5, 10), SHADE)
    yield Shape(_ellipse(top - [0, 12], half + 9, 66), HAIR)
    forehead = [(1, -22), (0.86, -46), (0.45, -58), (-0.2, -56), (-0.75, -50), (-0.98, -24)]
    hairline = centre + np.array(forehead) * [half, 1]
    yield Shape(_curve(np.concatenate([jaw[::2], hairline, jaw[:1]])), SKIN)
    fringe = centre + np.array([(0.62, -64), (0.3, -50), (-0.35, -45), (-0.98, -40)]) * [half, 1]
    yield Shape(np.concatenate([_curve(fringe), centre + np.array([[-0.5 * half, -70]])]), HAIR)


def _creases(points: Floats, rest: Floats, frame: Frame) -> Iterator[Shape]:
    """Folds and flush, which carry much of an expression and which no landmark marks."""
    shapes = frame.blendshapes
    for side, out, wing, corner, lid, brow in (
        ("Right", -1, 31, 48, 41, 21),
        ("Left", 1, 35, 54, 46, 22),
    ):
        flip = np.array([out, 1.0])
        smile, sneer = shapes[f"mouthSmile{side}"], shapes[f"noseSneer{side}"]
        cheek = points[lid] + flip * [7, 27 - 6 * smile]
        yield Shape(_ellipse(cheek, 13, 8.5), BLUSH, 0.22 + 0.3 * smile)
        start, end = points[wing] + flip * [4, -3], points[corner] + flip * [6, 1]
        depth = max(smile * 0.8, sneer, shapes[f"mouthUpperUp{side}"])
        yield _line([start, (start + end) / 2 + flip * [3, -2], end], 1.5, CREASE, depth)
        dimple = points[corner] + flip * np.array([(2, -4), (4.2, -1), (3.6, 3)])
        yield _line(dimple, 1.3, CREASE, shapes[f"mouthDimple{side}"])
        furrow = points[brow] + flip * np.array([(-2.5, -9), (-4, -3), (-3.5, 4)])
        yield _line(furrow, 1.3, CREASE, shapes[f"browDown{side}"])
        for drop in (9, 14):
            wrinkle = points[ibug.SELLION] + flip * np.array([(2, 0), (6, 0.8), (10, 3.5)])
            yield _line(wrinkle + np.array([0, drop]), 1.2, CREASE, sneer)
    outer = (shapes["browOuterUpLeft"] + shapes["browOuterUpRight"]) / 2
    for height, half in ((17, 19 + 14 * outer), (23, 13 + 12 * outer)):
        middle = (rest[21] + rest[22]) / 2 - [0, height]
        line = middle + np.array([(-half, 1.5), (0, -1), (half, 1.5)])
        yield _line(line, 1.1, CREASE, 0.7 * shapes["browInnerUp"])


def _nose(points: Floats) -> Iterator[Shape]:
    base = points[31:36].copy()
    base[2] = (base[2] * 3 + points[ibug.NOSE_TIP]) / 4 + [0, 3]
    wings = np.array([(-1.0, -5.0), (1.0, -5.0)])
    yield _line([base[0] + wings[0], base[0], base[2], base[4], base[4] + wings[1]], 2.2, CREASE)


def _mouth(points: Floats, frame: Frame) -> Iterator[Shape]:
    top, bottom = (_curve(points[list(e)]) for e in (ibug.UPPER_LIP_INNER, ibug.LOWER_LIP_INNER))
    edges = [_curve(points[list(e)]) for e in (ibug.UPPER_LIP_OUTER, ibug.LOWER_LIP_OUTER)]
    opening = _between(top, bottom)
    yield Shape(_between(*edges), LIP)
    yield Shape(opening, THROAT)
    # Teeth sit in bone: the upper row hangs from the nose, the lower stands on the chin.
    upper_edge = points[62] + [0, 4.5 + 2.5 * frame.blendshapes["mouthUpperUpLeft"]]
    lower_edge = np.array([points[66, 0], max(points[8, 1] - 39.5, upper_edge[1] + 0.8)])
    yield Shape(_ellipse(points[66] + [0, 3], 15, 9), TONGUE, within=opening)
    if lower_edge[1] < points[66, 1] - 1.5:
        yield Shape(_ellipse(lower_edge + np.array([0, 9]), 30, 9), WHITE, within=opening)
    yield Shape(_ellipse(upper_edge - [0, 14], 36, 14), WHITE, within=opening)
    yield Shape(_stroke(top, np.full(len(top), 1.2)), THROAT)


def _eye(
    points: Floats, upper: Sequence[int], lower: Sequence[int], frame: Frame
) -> Iterator[Shape]:
    centre = (points[upper[0]] + points[upper[-1]]) / 2
    top, bottom = (
        _curve((points[list(lid)] - centre) * EYE_SIZE + centre) for lid in (upper, lower)
    )
    opening = _between(top, bottom)
    iris = centre + np.sin(frame.gaze) * EYEBALL_RADIUS + [0, -1.0]
    yield Shape(opening, WHITE)
    yield Shape(_ellipse(iris, IRIS_RADIUS, IRIS_RADIUS), IRIS, within=opening)
    yield Shape(_ellipse(iris, 4.8, 4.8), PUPIL, within=opening)
    yield Shape(_ellipse(iris + np.array([2.6, -2.4]), 1.8, 1.8), WHITE, within=opening)
    yield Shape(_stroke(bottom, _taper(1.0)), CREASE)
    yield Shape(_stroke(top, _taper(1.4) + np.linspace(0.6, 1.4, _CURVE_POINTS)), LASH)


def _brows(points: Floats) -> Iterator[Shape]:
    for brow in (ibug.RIGHT_BROW, ibug.LEFT_BROW):
        line = _curve(points[list(brow)] - [0, 2])
        yield Shape(_stroke(line, np.linspace(6.0, 2.6, _CURVE_POINTS)), HAIR)
        yield Shape(_ellipse(line[0], 3.0, 3.0), HAIR)
        yield Shape(_ellipse(line[-1], 1.3, 1.3), HAIR)


@cache
def _spline(knots: int, points: int) -> Floats:
    """The matrix (points, knots) that passes a smooth curve through any knots."""
    spline = CubicSpline(np.linspace(0, 1, knots), np.eye(knots), bc_type="natural")
    return np.asarray(spline(np.linspace(0, 1, points)))


def _curve(knots: Floats | Sequence[Floats] | Sequence[tuple[float, float]]) -> Floats:
    points = _CURVE_POINTS if len(knots) < 10 else 3 * _CURVE_POINTS
    return np.asarray(_spline(len(knots), points) @ np.asarray(knots, dtype=float))


def _between(one: Floats, other: Floats) -> Floats:
    return np.concatenate([one, other[::-1]])


def _ellipse(centre: Floats | tuple[float, float], across: float, down: float) -> Floats:
    angle = np.linspace(0, 2 * np.pi, 72)
    return np.asarray(np.column_stack([across * np.cos(angle), down * np.sin(angle)]) + centre)


def _taper(width: float) -> Floats:
    return np.asarray(
        width * np.sqrt(np.abs(np.sin(np.linspace(0, np.pi, _CURVE_POINTS)))), dtype=float
    )


def _stroke(line: Floats, widths: Floats) -> Floats:
    """The outline of a brush stroke whose width varies along a line."""
    along = np.gradient(line, axis=0)
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
    aside = along[:, ::-1] * [-1, 1] * widths[:, None] / 2
    return _between(line + aside, line - aside)


def _line(
    knots: Floats | Sequence[Floats], width: float, colour: str, opacity: float = 1.0
) -> Shape:
    return Shape(_stroke(_curve(knots), _taper(width)), colour, min(opacity, 1.0))
