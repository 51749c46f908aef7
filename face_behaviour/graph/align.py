"""Alignment: take out the head's motion, then the person's proportions (Serra 2017, 3.3.1)."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.layout import IBUG68, Layout

FEWEST_MATCHES = 3  # that fix a face's place, size and turn

# Holds a rotation at none where the points do not decide it: those on a line, or without depth.
_STIFFNESS = 1e-6
_REGION_STIFFNESS = 0.02
_MIRROR_GAIN = 0.6  # a mirror image is taken only if its misfit is under this share


def is_flat(landmarks: Floats) -> bool:
    """Whether landmarks (..., 3) have no depth."""
    return not np.nan_to_num(landmarks[..., 0]).any()


def procrustes(
    points: Floats, target: Floats, stiffness: float = _STIFFNESS
) -> tuple[Floats, Floats]:
    """The rotations (..., 3, 3) and scales (...) that lay points (..., n, 3) on a target (n, 3).

    Both are taken about their centres, and a rotation multiplies from the right.
    """
    centred, goal = points - points.mean(axis=-2, keepdims=True), target - target.mean(axis=0)
    covariance = centred.swapaxes(-1, -2) @ goal
    size = np.linalg.norm(covariance, axis=(-2, -1), keepdims=True)
    # Without depth, x must stay x: turning a picture over is not a rotation of the head.
    prior = np.diag([2.0, stiffness, stiffness]) if is_flat(points) else stiffness * np.eye(3)
    left, _, right = np.linalg.svd(covariance + size * prior)
    left[..., -1] *= np.sign(np.linalg.det(left @ right))[..., None]
    rotation = left @ right
    spread = np.maximum((centred**2).sum(axis=(-2, -1)), np.finfo(float).tiny)
    return rotation, (covariance * rotation).sum(axis=(-2, -1)) / spread


def stabilise(landmarks: Floats, layout: Layout, reference: int = 0) -> Floats:
    """Tracked landmarks (frames, n, 3) with the head held still, upright and at life size.

    Every frame is laid on the reference frame by its anchors, scale included, since a person who
    leans towards the camera grows. The reference frame is then laid on the built-in face.
    """
    anchors = list(layout.anchors)
    still = (
        _lay(landmarks, anchors, landmarks[reference, anchors], landmarks) if anchors else landmarks
    )
    if len(layout.matches) < FEWEST_MATCHES:
        centred: Floats = still - still[reference].mean(axis=0)
        return centred * (anatomy.WIDTH / np.ptp(still[reference, :, 1]))
    upright = _upright(still, layout, reference)
    if layout == IBUG68:
        face = upright[reference]
        upright = (upright - face[ibug.SELLION]) * (
            anatomy.WIDTH / np.linalg.norm(face[0] - face[16])
        )
    return upright


def with_depth(neutral: Floats, layout: Layout) -> Floats:
    """A resting face (n, 3) without depth, given the built-in face's so that it can turn."""
    deep = neutral.copy()
    deep[list(layout.matches), 0] = anatomy.NEUTRAL[list(layout.matches.values()), 0]
    return deep


def align_regions(displacements: Floats, rest: Floats, neutral: Floats, layout: Layout) -> Floats:
    """One person's displacements (frames, n, 3) from `rest`, as they would be on `neutral`."""
    target = neutral * [0, 1, 1] if is_flat(rest) else neutral
    aligned = np.empty_like(displacements)
    for points in map(list, layout.regions.values()):
        rotation, _ = procrustes(rest[points], target[points], _REGION_STIFFNESS)
        aligned[:, points] = displacements[:, points] @ rotation
    return aligned


def _lay(points: Floats, handles: list[int], target: Floats, measured: Floats) -> Floats:
    """Move `points` as `measured` must move for its handles to lie on the target."""
    held = measured[..., handles, :]
    rotation, scale = procrustes(held, target)
    centred = points - held.mean(axis=-2, keepdims=True)
    laid: Floats = centred @ (rotation * scale[..., None, None]) + target.mean(axis=0)
    return laid


def _upright(still: Floats, layout: Layout, reference: int) -> Floats:
    """Lay a clip on the built-in face, mirrored if its file's axes are left-handed."""
    handles, template = list(layout.matches), anatomy.NEUTRAL[list(layout.matches.values())]
    if is_flat(still):
        template = template * [0, 1, 1]
    direct, mirrored = (
        _lay(clip, handles, template, clip[reference]) for clip in (still, still * [1, 1, -1])
    )
    misfits = [np.linalg.norm(clip[reference, handles] - template) for clip in (direct, mirrored)]
    return mirrored if misfits[1] < _MIRROR_GAIN * misfits[0] else direct
