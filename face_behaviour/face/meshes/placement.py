"""The vertices of a mesh at which the 68 landmarks lie."""

from __future__ import annotations

import logging
from collections.abc import Mapping

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.meshes.features import find_features
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.meshes.rbf import Warp
from face_behaviour.face.meshes.surface import Surface

log = logging.getLogger(__name__)

ENOUGH_GIVEN = 6  # landmarks that place the rest with no search for the face
LONGEST_DROP = 0.012  # metres at life size: a ray that goes further has passed through an opening

UPPER_LIP = [*ibug.UPPER_LIP_OUTER[1:-1], *ibug.UPPER_LIP]
LOWER_LIP = [*ibug.LOWER_LIP_OUTER[1:-1], *ibug.LOWER_LIP]

_SQUARE = 0.5 / np.cos(np.radians(30))  # rounds a turn within 30° of the scene's axes to them
_SMALLEST_FACE = 1e-4  # of the mesh's size
_UPPER_MIDDLE, _LOWER_MIDDLE = [50, 51, 52], [56, 57, 58]


def place_landmarks(mesh: Mesh, surface: Surface, given: Mapping[int, int]) -> Indices:
    """Find the vertex (68,) of each landmark: as given, or else where the built-in face has it.

    That face is warped through the known landmarks, and dropped on the skin.
    """
    known = {landmark: mesh.vertices[vertex] for landmark, vertex in given.items()}
    if len(known) < ENOUGH_GIVEN:
        known = find_features(mesh, surface) | known
        log.warning(
            "%s: its landmarks were placed automatically, and may be off; --landmarks places them",
            mesh.source,
        )
    targets = np.array(list(known.values()))
    if np.ptp(targets, axis=0).max() <= _SMALLEST_FACE * np.ptp(mesh.vertices, axis=0).max():
        raise FileError(mesh.source, "its landmarks are all in one place; mend the landmark file")
    warp = Warp(anatomy.NEUTRAL[list(known)], targets)
    points = warp(anatomy.NEUTRAL)
    nose = surface.nearest(points[[ibug.NOSE_TIP]], np.ones(len(mesh.vertices), dtype=bool))
    skin = np.isin(surface.pieces, surface.pieces[[*nose, *given.values()]])
    # The jaw's outline is seen edge on, and lids and inner lips border on openings.
    fronting = [*ibug.BROWS, *ibug.NOSE, *range(49, 54), *range(55, 60)]
    if (modelling_axes(points) == np.eye(3)).all():
        reach = LONGEST_DROP * warp.scale
        points[fronting] = project_on_skin(surface, points[fronting], skin, reach)
    places = surface.nearest(points, skin)
    places[list(given)] = list(given.values())
    upper = above_mouth(surface, places)
    for lip, side in ((UPPER_LIP, upper & skin), (LOWER_LIP, ~upper & skin)):
        if side.any():
            places[lip] = surface.nearest(points[lip], side)
    places[list(given)] = list(given.values())
    return places


def modelling_axes(landmarks: Floats) -> Floats:
    """Find the axes (3, 3), as rows, along which a head with landmarks (68, 3) was modelled.

    They are the scene's own unless it lies on its back, or looks aside or backwards.
    """
    turn = Warp(anatomy.NEUTRAL, landmarks).rotation
    squared: Floats = np.round(turn * _SQUARE)
    return squared if np.allclose(squared @ squared.T, np.eye(3)) else turn


def above_mouth(surface: Surface, places: Indices) -> Mask:
    """Which vertices (n,) go with the upper lip rather than the lower."""
    return surface.nearer(places[_UPPER_MIDDLE], places[_LOWER_MIDDLE])


def project_on_skin(surface: Surface, points: Floats, skin: Mask, reach: float) -> Floats:
    """Move points (k, 3) forward or back on to the skin, where it is within reach."""
    depths = surface.front(points, skin)
    reached = np.abs(depths - points[:, 0]) < reach
    return np.column_stack([np.where(reached, depths, points[:, 0]), points[:, 1:]])
