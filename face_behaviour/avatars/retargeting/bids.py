"""BIDS: skin that is bound to a surface of Bézier triangles through the markers.

After Maddock, Edge and Sanchez, section 3. Lengths here are metres on a face of life size.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from face_behaviour.avatars.retargeting.bezier import BezierSurface
from face_behaviour.core.arrays import Floats, Indices, Mask, smoothstep
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.meshes.features import CHIN, NOSE_BASE, UPPER_SEAM
from face_behaviour.face.meshes.placement import above_mouth, modelling_axes
from face_behaviour.face.meshes.rbf import Warp
from face_behaviour.face.meshes.surface import Surface

RADIUS = 0.09  # from the lips back to the upright axis about which the face is unrolled
BORDER = 0.045  # beyond the outermost markers, where the skin has come to rest
EYE_REACH = 0.015  # a lid with no marker this near is held still, so that it stays on its eyeball
TOOTH = 0.01  # a piece that reaches further both above and below the lips spans both jaws
PARTING = 0.012  # by which the chart draws each lip away from the other
LIP_HEIGHT = 0.015  # this near the mouth, a vertex's lip is told along the surface
SKIN_DEPTH = 0.005  # a loose piece that lies deeper under the face is an eyeball or a tooth
BONE_DEPTH = 0.02  # this far under the upper face is the skull, such as the back of an eye socket

_BORDER_POINTS = 24
_SAME_SITE = 4  # decimals: markers within a tenth of a millimetre are one
_UPPER_EDGE, _LOWER_EDGE = list(ibug.UPPER_LIP_INNER), list(ibug.LOWER_LIP_INNER)


class Bids:
    """Binds each vertex to the point of the control surface that lies over it.

    The face is charted on a plane, where the markers and a still border are triangulated. A
    vertex keeps its place in its triangle and its offset from the surface, so it moves as that
    point does.

    Loose pieces on the skin, such as brows, move with it. Of those under it, what belongs to the
    lower jaw follows the chin, and the rest stay. So does what lines the skull.

    Args:
        surface: The mesh.
        places: (68,) the vertex of each iBUG landmark, which say where its face and mouth are.
        markers: (m,) the vertex of each marker.
    """

    def __init__(self, surface: Surface, places: Indices, markers: Indices) -> None:
        face = surface.vertices[places]
        points = (surface.vertices - face[UPPER_SEAM]) @ modelling_axes(face).T
        points = points / Warp(anatomy.NEUTRAL, face).scale + [RADIUS, 0.0, 0.0]
        chart = _chart(points)
        skin = np.isin(surface.pieces, surface.pieces[[*places, *markers]])
        depths = _depths(points, chart, np.union1d(places, markers))
        inner = ~skin & (_by_piece(depths, surface.pieces) > SKIN_DEPTH)
        self._jaw = inner & _lower_jaw(points, surface.pieces, places)
        self._chin, self._bound = places[CHIN], ~inner * _softness(points, depths, places)
        chart = _part_lips(chart, places, above_mouth(surface, places), skin)
        _, first, site = np.unique(
            chart[markers].round(_SAME_SITE), axis=0, return_index=True, return_inverse=True
        )
        sites = chart[markers[first]]
        at_site = np.arange(len(sites))[:, None] == site.ravel()
        self._merge = at_site / at_site.sum(axis=1, keepdims=True)
        self._surface = BezierSurface(sites, _still(sites, chart[places[list(ibug.EYES)]]), chart)

    def move(self, displacements: Floats) -> Floats:
        """How the vertices move (n, 3) when the markers do (m, 3). It is linear in them."""
        moved: Floats = self._surface(self._merge @ displacements) * self._bound[:, None]
        moved[self._jaw] = moved[self._chin]
        return moved


def _chart(points: Floats) -> Floats:
    """Points (n, 3) unrolled (n, 2) from a cylinder about the z axis."""
    return np.column_stack([RADIUS * np.arctan2(points[:, 1], points[:, 0]), points[:, 2]])


def _part_lips(chart: Floats, places: Indices, upper: Mask, skin: Mask) -> Floats:
    """The chart (n, 2) with the mouth drawn open, so that no lip lies in the other's triangles."""
    seam = (chart[places[_UPPER_EDGE]] + chart[places[_LOWER_EDGE]]) / 2
    seam = seam[np.argsort(seam[:, 0])]
    across, half = chart[:, 0] - seam[[0, -1], 0].mean(), max(np.ptp(seam[:, 0]) / 2, 1e-9)
    opening = PARTING * np.sqrt(np.maximum(1 - (across / half) ** 2, 0.0))
    level = np.interp(chart[:, 0], *seam.T)
    height = chart[:, 1] - level
    on_lips = skin & (opening > 0) & (np.abs(height) < LIP_HEIGHT)
    side = np.where(np.where(on_lips, upper, height > 0), 1.0, -1.0)
    away = np.maximum(side * height, 0.0)
    parted = away + opening * np.exp(-away / (2 * PARTING))
    return np.column_stack([chart[:, 0], level + side * parted])


def _still(sites: Floats, lids: Floats) -> Floats:
    """Points (k, 2) that do not move: all round the sites (m, 2), and on lids without a marker."""
    angles = np.linspace(0, 2 * np.pi, _BORDER_POINTS, endpoint=False)
    outwards = np.column_stack([np.cos(angles), np.sin(angles)])
    border = sites[(outwards @ sites.T).argmax(axis=1)] + BORDER * outwards
    return np.vstack([border, lids[cdist(lids, sites).min(axis=1) > EYE_REACH]])


def _by_piece(values: Floats, pieces: Indices) -> Floats:
    """For each vertex (n,), the mean of the values (n,) over its piece."""
    means: Floats = (np.bincount(pieces, values) / np.bincount(pieces))[pieces]
    return means


def _depths(points: Floats, chart: Floats, outer: Indices) -> Floats:
    """How far each vertex (n,) lies under the face that the outer vertices span (Shepard's)."""
    radii = np.linalg.norm(points[:, :2], axis=1)
    summed, total = np.zeros((2, len(points)))
    for vertex in outer:
        nearness = (((chart - chart[vertex]) ** 2).sum(axis=1) + 1e-12) ** -2
        summed, total = summed + nearness * radii[vertex], total + nearness
    depths: Floats = summed / total - radii
    return depths


def _softness(points: Floats, depths: Floats, places: Indices) -> Floats:
    """The share (n,) of the skin's movement that reaches each vertex. In the mouth it is all."""
    nose = np.sort(points[places[[NOSE_BASE, ibug.NOSE_TIP]], 2])
    upper_face = smoothstep(np.interp(points[:, 2], nose, [0.0, 1.0]))
    share: Floats = 1 - upper_face * smoothstep(np.interp(depths, [SKIN_DEPTH, BONE_DEPTH], [0, 1]))
    return share


def _lower_jaw(points: Floats, pieces: Indices, places: Indices) -> Mask:
    """The vertices (n,) between the lips' level and the chin's. A tooth goes as a whole."""
    lips = points[places[[*_UPPER_EDGE, *_LOWER_EDGE]], 2].mean()
    heights = points[:, 2] - lips
    above, below = (_by_piece(1.0 * (side * heights > TOOTH), pieces) > 0 for side in (1, -1))
    middles = _by_piece(heights, pieces)
    lower = np.where(above & below, heights, middles) < 0
    return np.asarray(lower & (middles > heights[places[CHIN]]))
