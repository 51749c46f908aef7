"""Curves as matrices (points, knots), so that an interpreter only has to multiply."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from face_behaviour.core.arrays import Floats

_FINENESS = 12  # points from one knot to the next; no corner shows on a screen 1080 pixels high
_SOFTNESS = 1.3  # points over which `soften` spreads a corner


def _curve(knots: int) -> Floats:
    from scipy.interpolate import CubicSpline  # noqa: PLC0415 - slow to import

    spline = CubicSpline(np.arange(knots), np.eye(knots))
    return np.asarray(spline(np.linspace(0, knots - 1, (knots - 1) * _FINENESS + 1)))


def _loop(knots: int) -> Floats:
    from scipy.interpolate import CubicSpline  # noqa: PLC0415 - slow to import

    closed = np.eye(knots)[[*range(knots), 0]]
    spline = CubicSpline(np.arange(knots + 1), closed, bc_type="periodic")
    return np.asarray(spline(np.arange(knots * _FINENESS) / _FINENESS))


def _bezier(knots: int) -> Floats:
    from scipy.interpolate import BPoly  # noqa: PLC0415 - slow to import

    count = (knots - 1) // 3
    controls = np.eye(knots)[np.arange(4)[:, None] + 3 * np.arange(count)]
    chain = BPoly(controls, np.arange(count + 1))
    return np.asarray(chain(np.linspace(0, count, 2 * count * _FINENESS + 1)))


def _soften(points: int) -> Floats:
    apart = np.abs(np.arange(points) - np.arange(points)[:, None])
    shares = np.exp(-0.5 * (np.minimum(apart, points - apart) / _SOFTNESS) ** 2).round(3)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


CURVES: dict[str, Callable[[int], Floats]] = {
    "curve": _curve,
    "loop": _loop,
    "bezier": _bezier,
    "soften": _soften,
}
