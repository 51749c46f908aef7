"""Head pose and blendshape weights together, from landmarks in a picture (Serra 2017, A.2)."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import ibug
from face_behaviour.face.anatomy import MILLIMETRE
from face_behaviour.face.camera import Camera, Linearised, facing, linearise
from face_behaviour.face.solver import BoundedProblem, Tuning, bounded

USUAL_NOISE = 0.0005  # metres at the face: a pixel, on a face 300 pixels wide
USUAL = Tuning.for_noise(USUAL_NOISE)
JAW_TRUST = 0.4  # trackers follow the outline, which slides over the jaw as the head turns

# Each frame is drawn towards those near it in time. A blink moves the landmarks far more than
# these costs resist, so it stays sharp, while what the picture barely shows is held steady.
SMOOTHING = 0.04  # seconds: the standard deviation of what counts as near
_STEADY_ANGLE = 1e4  # mm² for a radian, squared
_STEADY_WEIGHT = 40.0  # mm² for a weight of 1, squared
_MOST_NEIGHBOURS = 30  # frames on each side

_DAMPING = 1.0  # mm² for a step of a radian or a metre, squared
_LONGEST_TURN = 0.5  # radians in one step; the linear model is no good beyond
_RIGID_ROUNDS, _JOINT_ROUNDS, _LIVE_ROUNDS = 3, 4, 2  # of Gauss-Newton
_STEPS_A_ROUND = 15  # of ADMM, which goes on from round to round
_CHUNK = 64  # frames whose derivatives are in memory at once
_FORGET = 0.25  # seconds without a face, after which the last pose is no guide


class PoseFit:
    """The result for a clip. That for one frame lacks the first axis.

    Args:
        estimate: (frames, 6 + k) each frame's pose, then the state of its `BoundedProblem`.

    Attributes:
        poses: (frames, 6) yaw, pitch and roll in radians, then the head's place in metres.
        head: (frames, 3) the same angles, each within ±π.
        weights: (frames, k) in 0..1.
    """

    def __init__(self, estimate: Floats) -> None:
        self.poses, self.weights = estimate[..., :6].copy(), bounded(estimate[..., 6:])
        self.head: Floats = (self.poses[..., :3] + math.pi) % math.tau - math.pi


class PoseSolver:
    """Fits a head to what a camera saw of it. For someone else's face, `personalise` it first.

    Args:
        neutral: (n, 3) metres.
        shapes: (k, n, 3) metres at a weight of 1.
    """

    def __init__(
        self, neutral: Floats, shapes: Floats, camera: Camera, tuning: Tuning = USUAL
    ) -> None:
        if neutral.ndim != 2 or neutral.shape[1] != 3 or shapes.shape[1:] != neutral.shape:
            raise InputError(
                f"a face must be (landmarks, 3) and its shapes (shapes, landmarks, 3), "
                f"not {neutral.shape} and {shapes.shape}"
            )
        self._neutral, self._shapes, self.camera = neutral, shapes, camera
        self._tuning = replace(tuning, warm_steps=_STEPS_A_ROUND)
        self._gain = np.full(len(neutral), 1.0 / MILLIMETRE)
        if len(neutral) == ibug.COUNT:
            self._gain[list(ibug.JAW)] *= JAW_TRUST
        self._last: tuple[float, Floats] | None = None

    def solve(self, seen: Floats, times: Floats | None = None) -> PoseFit:
        """Solve a clip's landmarks (frames, n, 2). Given times, it is smoothed, with no lag."""
        rays = self._rays(seen)
        if not np.isfinite(rays).all():
            raise InputError("some landmarks are not numbers; bridge the clip's gaps first")
        return PoseFit(self._cold(rays, times))

    def follow(self, seen: Floats, now: float) -> PoseFit | None:
        """Solve a live frame (n, 2), starting from the last. Return None if a landmark is lost."""
        rays = self._rays(seen[None])
        if not np.isfinite(rays).all():
            return None
        if self._last is None or not 0 <= now - self._last[0] <= _FORGET:
            estimate = self._cold(rays, None)
        else:
            then, estimate = self._last
            guide, hold = _within_bounds(estimate), _nearness(np.array([now - then]))
            for _ in range(_LIVE_ROUNDS):
                estimate = self._round(rays, estimate, guide, hold)
        self._last = now, estimate
        return PoseFit(estimate[0])

    def faces(self, weights: Floats) -> Floats:
        """Return the landmarks (..., n, 3) that weights (..., k) make, without head motion."""
        return self._neutral + np.tensordot(weights, self._shapes, 1)

    def linearise(self, seen: Floats, solved: PoseFit, shapes: Floats) -> Linearised:
        """Return the misfit to landmarks (frames, n, 2) and its derivatives, in millimetres."""
        faces = self.faces(solved.weights)
        return linearise(self._rays(seen), faces, solved.poses, shapes, self._gain)

    def _rays(self, seen: Floats) -> Floats:
        if seen.shape[1:] != (len(self._neutral), 2):
            raise InputError(f"a frame must be ({len(self._neutral)}, 2), not {seen.shape[1:]}")
        return self.camera.rays(seen)

    def _cold(self, rays: Floats, times: Floats | None) -> Floats:
        """Estimate poses and states (frames, 6 + k) with no earlier estimate to start from."""
        chunks = [slice(start, start + _CHUNK) for start in range(0, len(rays), _CHUNK)]
        poses, estimate = facing(rays, self._neutral), np.zeros((len(rays), 6 + len(self._shapes)))
        for part in chunks:
            estimate[part, :6] = self._rigid(rays[part], poses[part])
        for done in range(_JOINT_ROUNDS):
            guide = _within_bounds(estimate)
            hold: Floats = np.zeros(len(rays))
            if times is not None and done:
                guide, hold = _neighbours(times, guide)
            for part in chunks:
                estimate[part] = self._round(rays[part], estimate[part], guide[part], hold[part])
        return estimate

    def _rigid(self, rays: Floats, poses: Floats) -> Floats:
        for _ in range(_RIGID_ROUNDS):
            misfit, by_pose, _ = linearise(rays, self._neutral, poses, self._shapes[:0], self._gain)
            normal = by_pose.swapaxes(1, 2) @ by_pose + _DAMPING * np.eye(6)
            poses = _stepped(poses, np.linalg.solve(normal, by_pose.swapaxes(1, 2) @ misfit))
        return poses

    def _round(self, rays: Floats, estimate: Floats, guide: Floats, hold: Floats) -> Floats:
        """One step of Gauss-Newton, drawn to the guide by `hold` (frames,) from 0 to 1.

        The pose has no bounds, so it is eliminated, which leaves the problem of A.1.
        """
        poses, weights = estimate[:, :6], bounded(estimate[:, 6:])
        misfit, by_pose, by_shape = linearise(
            rays, self.faces(weights), poses, self._shapes, self._gain
        )
        slopes = np.concatenate([by_pose, by_shape], axis=-1)
        costs = np.repeat([_STEADY_ANGLE, 0.0, _STEADY_WEIGHT], [3, 3, len(self._shapes)])
        steady = np.outer(hold, costs)
        normal = slopes.swapaxes(1, 2) @ slopes + steady[..., None] * np.eye(len(costs))
        gradient = slopes.swapaxes(1, 2) @ (misfit + by_shape @ weights[..., None])
        gradient[..., 0] += steady * np.hstack([guide[:, :6] - poses, guide[:, 6:]])

        inverse = np.linalg.inv(normal[:, :6, :6] + _DAMPING * np.eye(6))
        shared = normal[:, 6:, :6] @ inverse
        problem = BoundedProblem(normal[:, 6:, 6:] - shared @ normal[:, :6, 6:], self._tuning)
        reduced = gradient[:, 6:] - shared @ gradient[:, :6]
        states = problem.descend(reduced.swapaxes(1, 2), estimate[:, None, 6:])[:, 0]
        step = inverse @ (gradient[:, :6] - normal[:, :6, 6:] @ bounded(states)[..., None])
        return np.hstack([_stepped(poses, step), states])


def _within_bounds(estimate: Floats) -> Floats:
    """Replace the states in an estimate (frames, 6 + k) with their weights."""
    return np.hstack([estimate[:, :6], bounded(estimate[:, 6:])])


def _stepped(poses: Floats, steps: Floats) -> Floats:
    """Add steps (frames, 6, 1) to poses (frames, 6), each cut to the longest turn."""
    turn = np.abs(steps[:, :3]).max(axis=1)
    stepped: Floats = poses + steps[..., 0] * _LONGEST_TURN / np.maximum(turn, _LONGEST_TURN)
    return stepped


def _nearness(seconds: Floats) -> Floats:
    return np.asarray(np.exp(-0.5 * (seconds / SMOOTHING) ** 2), dtype=float)


def _neighbours(times: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The moving average of values (frames, size), and the neighbours' share (frames,) of it."""
    total, count = values.copy(), np.ones(len(times))
    for apart in range(1, min(len(times), _MOST_NEIGHBOURS + 1)):
        near = _nearness(times[apart:] - times[:-apart])
        total[apart:] += near[:, None] * values[:-apart]
        total[:-apart] += near[:, None] * values[apart:]
        count[apart:] += near
        count[:-apart] += near
    return total / count[:, None], 1.0 - 1.0 / count
