"""The steps of a drawing's program. static/face/drawn_operations.js has the same.

A value is a number or points (n, 2). Arithmetic acts on x and y alike, and repeats a number or a
single point as often as it takes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats

Value = Any  # a number, or Floats

_CAP = np.linspace(0, np.pi, 7)[1:-1, None]  # the angles round the end of a stroke
_ACROSS = np.array([-1.0, 1.0])


class Pose(NamedTuple):
    """The input of a program: one frame's skin points, weights (52,) and angles (5,).

    Attributes:
        skin: (landmarks and anchors, 3) millimetres, forward, left and up, with no head motion.
    """

    skin: Floats
    weights: Floats
    angles: Floats


def _coordinate(points: Floats, axis: int) -> Value:
    return points[0, axis] if len(points) == 1 else points[:, axis, None].repeat(2, axis=1)


def _point(x: Value, y: Value) -> Value:
    if isinstance(x, float) and isinstance(y, float):
        return np.array([[x, y]])
    return np.where([[True, False]], x, y)


def _rotate(points: Floats, angle: float) -> Value:
    return points * np.cos(angle) + points[:, ::-1] * _ACROSS * np.sin(angle)


def _stroke(line: Floats, first: float, middle: float, last: float) -> Floats:
    """The outline of a brush stroke with round ends, from its widths at three places."""
    along = np.concatenate([line[1:], line[-1:]]) - np.concatenate([line[:1], line[:-1]])
    along /= np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    t = np.linspace(0, 1, len(line))[:, None]
    width = first * (1 - t) * (1 - 2 * t) + middle * 4 * t * (1 - t) + last * t * (2 * t - 1)
    along *= np.maximum(width, 0) / 2
    aside = along[:, ::-1] * _ACROSS
    start, end = (aside[n] * np.cos(_CAP) + along[n] * np.sin(_CAP) for n in (0, -1))
    return np.concatenate([line + aside, line[-1] + end, (line - aside)[::-1], line[0] - start])


READINGS: dict[str, Callable[..., Value]] = {
    "weight": lambda pose, n: pose.weights[n],
    "angle": lambda pose, n: pose.angles[n],
    "landmark": lambda pose, n: pose.skin[n : n + 1, 1:] * [1.0, -1.0],
    "span": lambda pose, one, other: np.linalg.norm(pose.skin[one] - pose.skin[other]),
}

OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "power": lambda a, b: np.sign(a) * np.abs(a) ** b,
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.abs,
    "sin": np.sin,
    "x": lambda points: _coordinate(points, 0),
    "y": lambda points: _coordinate(points, 1),
    "point": _point,
    "join": lambda *parts: np.concatenate(parts),
    "slice": lambda points, start, end: points[int(start) : int(end)],
    "reverse": lambda points: points[::-1],
    "weigh": lambda matrix, points: matrix @ points,
    "rotate": _rotate,
    "stroke": _stroke,
}
