"""Alignment: take out the head's motion, then the person's proportions (Serra 2017, 3.3.1)."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.layout import IBUG68, Layout

FEWEST_MATCHES = 3  # that fix a face's place, size and turn

# Holds a rotation at none where the points do not decide it: those on a line, or without depth.
_STIFFNESS = 1e-6
_REGION_STIFFNESS = 0.02
_MIRROR = np.array([1.0, 1.0, -1.0])
_MIRROR_GAIN = 0.6  # a mirror image is taken only if its misfit is under this share


def is_flat(landmarks: Floats) -> bool:
    """Whether landmarks (..., 3) have no depth."""
    return not (np.abs(landmarks[..., 0]) > 0).any()


def procrustes(points: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Find the rotations (..., 3, 3) and scales (...) that lay points (..., n, 3) on a target.

    Both are taken about their centres, and a rotation multiplies from the right.
    """
    centred = points - _centre(points)
    covariance = centred.swapaxes(-1, -2) @ target
    rotation = kabsch(covariance, flat=is_flat(points))
    spread = np.maximum((centred**2).sum(axis=(-2, -1)), 1e-300)
    return rotation, (covariance * rotation).sum(axis=(-2, -1)) / spread


def stabilise(landmarks: Floats, layout: Layout) -> Floats:
    """Take the head's motion out of landmarks (frames, n, 3), and set them upright at life size.

    Every frame is laid on the first by its anchors, scale included, since a person who
    leans towards the camera grows. The first frame is then laid on the built-in face.
    """
    anchors = list(layout.anchors)
    held = landmarks[:, anchors]
    still = _lay(landmarks, held, held[0]) if anchors else landmarks
    if len(layout.matches) < FEWEST_MATCHES:
        centred: Floats = still - still[0].mean(axis=0)
        return centred * (anatomy.WIDTH / max(float(np.ptp(still[0, :, 1])), 1e-9))
    upright = _upright(still, layout)
    return life_size(upright, upright[0]) if layout == IBUG68 else upright


def life_size(points: Floats, face: Floats) -> Floats:
    """Move and scale points so that a face (68, 3) has the built-in one's sellion and width."""
    scale = anatomy.WIDTH / float(np.linalg.norm(face[0] - face[16]))
    return np.asarray((points - face[ibug.SELLION]) * scale)


def with_depth(neutral: Floats, layout: Layout) -> Floats:
    """Give a flat resting face (n, 3) the built-in face's depth, so that it can be turned."""
    deep = neutral.copy()
    deep[list(layout.matches), 0] = anatomy.NEUTRAL[list(layout.matches.values()), 0]
    return deep


def align_regions(displacements: Floats, rest: Floats, neutral: Floats, layout: Layout) -> Floats:
    """Turn a person's displacements (frames, n, 3) from `rest` to suit `neutral`, by region."""
    flat, regions = is_flat(rest), [list(points) for points in layout.regions.values()]
    target = neutral * [not flat, 1, 1]
    covariances = np.array([(rest[r] - _centre(rest[r])).T @ target[r] for r in regions])
    rotations = np.empty((len(rest), 3, 3))
    for points, rotation in zip(regions, kabsch(covariances, _REGION_STIFFNESS, flat), strict=True):
        rotations[points] = rotation
    aligned: Floats = (displacements.swapaxes(0, 1) @ rotations).swapaxes(0, 1)
    return aligned


def _centre(points: Floats) -> Floats:
    count = points.shape[-2]
    centre: Floats = np.full((1, count), 1 / count) @ points
    return centre


def kabsch(covariance: Floats, stiffness: float = _STIFFNESS, flat: bool = False) -> Floats:
    """Find the best rotations (..., 3, 3) for cross-covariances (..., 3, 3), by Kabsch's method."""
    size = np.sqrt((covariance**2).sum(axis=(-2, -1), keepdims=True))
    # Without depth, x must stay x: turning a picture over is not a rotation of the head.
    prior = np.diag([2.0 if flat else stiffness, stiffness, stiffness])
    left, _, right = np.linalg.svd(covariance + size * prior)
    left[..., -1] *= np.sign(np.linalg.det(left @ right))[..., None]
    rotation: Floats = left @ right
    return rotation


def _lay(points: Floats, held: Floats, target: Floats) -> Floats:
    """Move `points` as the points `held` must move to lie on the target."""
    rotation, scale = procrustes(held, target)
    turn = rotation * scale[..., None, None]
    laid: Floats = points @ turn + (_centre(target) - _centre(held) @ turn)
    return laid


def _upright(still: Floats, layout: Layout) -> Floats:
    """Lay a clip on the built-in face, mirrored if its file's axes are left-handed."""
    handles, template = list(layout.matches), anatomy.NEUTRAL[list(layout.matches.values())]
    if is_flat(still):
        template = template * [0, 1, 1]
    face = still[0, handles]
    both = np.array([face, face * _MIRROR])
    direct, mirrored = np.linalg.norm(_lay(both, both, template) - template, axis=(1, 2))
    clip = still * _MIRROR if mirrored < _MIRROR_GAIN * direct else still
    return _lay(clip, clip[0, handles], template)
