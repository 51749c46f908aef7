"""Fitting a person's proportions to 2D landmarks, so that they pass for no expression or turn."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats, Indices, read_only
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.camera import Camera, unproject
from face_behaviour.face.pose_solver import USUAL, PoseSolver

# How faces differ, as standard deviations: as a whole, and from feature to feature.
_STRETCH = 0.05  # share of the depth, the width or the height
_SHIFT = 0.003  # metres
_REACH = 0.025  # metres of skin that shift together
_MODES = 45
# A long nose or a short chin looks like a nod of up to this many radians, however it is filmed.
_DOUBTFUL_PITCH = math.radians(6)

_VIEWS = 24  # frames that are looked at
# A tracker repeats its errors from frame to frame, so all of those count as only this many.
_INDEPENDENT_VIEWS = 4.0
_ROUNDS = 4
_HELD = 1e9  # mm²: the cost that keeps a weight at its bound


def sampled(frames: int) -> Indices:
    """Choose a few frames from all over a clip, the first among them."""
    return np.linspace(0, frames - 1, min(frames, _VIEWS)).astype(int)


def personalise(seen: Floats, shapes: Floats, camera: Camera) -> Floats:
    """Fit the resting face (68, 3) of a person in image points (frames, 68, 2), given shapes.

    The first frame must show them at rest. Smooth, symmetric changes to the built-in face are
    fitted together with the poses: a turn is not symmetric, and other views give the depth. What
    is still left in the first frame is then theirs too.
    """
    views, modes = seen[sampled(len(seen))], _modes()
    amounts = np.zeros(len(modes))
    for _ in range(_ROUNDS):
        face = anatomy.NEUTRAL + np.tensordot(amounts, modes, 1)
        normal, gradient = _evidence(face, shapes[:0], camera, views[:1])
        if len(views) > 1:
            more_normal, more_gradient = _evidence(face, shapes, camera, views[1:])
            share = min(1.0, _INDEPENDENT_VIEWS / (len(views) - 1))
            normal, gradient = normal + share * more_normal, gradient + share * more_gradient
        amounts += np.linalg.solve(normal + np.eye(len(modes)), gradient - amounts)
    face = anatomy.NEUTRAL + np.tensordot(amounts, modes, 1)
    rest = PoseSolver(face, shapes[:0], camera).solve(views[:1])
    own = unproject(camera.rays(views[:1]), face[None], rest.poses)[0]
    return _levelled(own, float(rest.head[0, 1]))


def _levelled(face: Floats, pitch: float) -> Floats:
    """Turn a face so that a small pitch at rest becomes its shape. One twice as large stays."""
    doubt = np.interp(abs(pitch), [_DOUBTFUL_PITCH, 2 * _DOUBTFUL_PITCH], [1.0, 0.0])
    levelled: Floats = Rotation.from_rotvec([0.0, doubt * pitch, 0.0]).apply(face)
    return levelled


def _evidence(face: Floats, shapes: Floats, camera: Camera, views: Floats) -> tuple[Floats, Floats]:
    """The normal equations (modes, modes) and (modes,) of what poses and weights cannot explain."""
    solver = PoseSolver(face, shapes, camera)
    solved = solver.solve(views)
    fit = solver.linearise(views, solved, np.concatenate([shapes, _modes()]))
    own = np.concatenate([fit.by_pose, fit.by_shape[..., : len(shapes)]], axis=-1)
    by_mode = fit.by_shape[..., len(shapes) :]
    free = (solved.weights > 0) & (solved.weights < 1)
    costs = np.hstack([np.ones_like(solved.poses), np.where(free, USUAL.ridge, _HELD)])
    normal = own.swapaxes(1, 2) @ own + costs[..., None] * np.eye(costs.shape[1])
    left = by_mode - own @ np.linalg.solve(normal, own.swapaxes(1, 2) @ by_mode)
    by_mode, left = by_mode.reshape(-1, _MODES), left.reshape(-1, _MODES)
    return by_mode.T @ left, by_mode.T @ fit.misfit.ravel()


@cache
def _modes() -> Floats:
    """The main symmetric ways (modes, 68, 3) in which faces differ, at one standard deviation."""
    points = anatomy.NEUTRAL - anatomy.NEUTRAL.mean(axis=0)
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    shifts = np.kron(_SHIFT**2 * np.exp(-0.5 * (apart / _REACH) ** 2), np.eye(3))
    stretches = (_STRETCH * points * np.eye(3)[:, None]).reshape(3, -1)
    mirror = np.kron(np.eye(ibug.COUNT)[ibug.MIRROR], np.diag([1.0, -1.0, 1.0]))
    symmetric = (np.eye(points.size) + mirror) / 2
    variances, modes = np.linalg.eigh(symmetric @ (shifts + stretches.T @ stretches) @ symmetric)
    largest: Floats = (modes[:, -_MODES:] * np.sqrt(variances[-_MODES:])).T
    return read_only(largest.reshape(_MODES, ibug.COUNT, 3))
