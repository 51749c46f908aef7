"""Finding the nose, mouth, chin and eyes of an upright head that looks along x."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.meshes.surface import Surface

CHIN, NOSE_BASE, UPPER_SEAM, LOWER_SEAM = 8, 33, 62, 66

_HEAD_HEIGHT = 1.6  # head widths, a little more than crown to chin: what lies lower is a body
_SMALLEST_HEAD = 0.05  # of the mesh's height
_PROFILE_STEPS = 600
_FLATTEST_NOSE = 0.05  # the dip at the sellion, as a share of the nose's length

# Where to look, in nose lengths (sellion to tip) below the tip. The built-in face has its mouth
# at 1.0 and its chin at 2.2.
_MOUTH_BAND, _CREASE = (0.65, 1.6), 0.1
_CHIN_BAND = (0.3, 0.85)  # below the mouth, as a share of the way from the sellion to the mouth
_UNDER_CHIN = np.array([0.5, 0.0, -1.0])  # the outline of a face passes low on its chin
_SEAM_BAND = 0.25  # nose lengths by which the lips' seam may rise or fall from its middle
_SEAM = ((61, 67), (63, 65), (60,), (64,))
_LID_EDGE = 0.8  # of a blink's largest movement: what moves more is the edge of the upper lid


def find_features(mesh: Mesh, surface: Surface) -> dict[int, Floats]:
    """Find positions (3,) for a few iBUG landmarks, from the profile and any ARKit shapes."""
    head = _head(mesh.vertices)
    line = _profile(surface, head)
    tip = int(line[:, 0].argmax()) if len(line) else 0
    dips = _dips(line[: tip + 1]) if tip else np.zeros(1)
    sellion = int(dips.argmax())
    nose = line[sellion, 2] - line[tip, 2] if tip else 0.0
    band = np.flatnonzero(_between(line[tip : tip + 1, 2] - line[:, 2], _MOUTH_BAND, nose))
    if dips[sellion] <= _FLATTEST_NOSE * nose or len(band) < 2:
        problem = "no face was found on it, looking along +z with y up"
        raise FileError(mesh.source, f"{problem}; say where it is with --landmarks")
    mouth, lips = _mouth(mesh, surface, line, band, nose)
    found = {ibug.SELLION: line[sellion], ibug.NOSE_TIP: line[tip]}
    found[UPPER_SEAM] = found[LOWER_SEAM] = lips
    jaw = line[_between(lips[2] - line[:, 2], _CHIN_BAND, line[sellion, 2] - lips[2])]
    if len(jaw):
        found[CHIN] = jaw[(jaw @ _UNDER_CHIN).argmax()]
    upper_lip = line[tip : (tip + 2 * mouth) // 3 + 1]
    found[NOSE_BASE] = upper_lip[_dips(upper_lip).argmax()]
    size = (line[sellion, 2] - lips[2]) / -anatomy.NEUTRAL[UPPER_SEAM, 2]
    return found | _seam(mesh, surface, line, lips, nose, size) | _eyes(mesh, size)


def _between(values: Floats, band: tuple[float, float], unit: float) -> Mask:
    return (values > band[0] * unit) & (values < band[1] * unit)


def _head(vertices: Floats) -> Mask:
    """The vertices (n,) above the depth at which the mesh has become taller than a head."""
    order = np.argsort(-vertices[:, 2])
    across, down = vertices[order, 1], vertices[order[0], 2] - vertices[order, 2]
    widths = np.maximum.accumulate(across) - np.minimum.accumulate(across)
    tall = (2 * down > _HEAD_HEIGHT * widths) & (2 * down > _SMALLEST_HEAD * down[-1])
    height = 2 * down[tall.argmax()] if tall.any() else down[-1]
    return np.asarray(vertices[:, 2] >= vertices[order[0], 2] - height)


def _profile(surface: Surface, head: Mask) -> Floats:
    """Points (k, 3) down the front of the midline."""
    low, high = surface.vertices[head].min(axis=0), surface.vertices[head].max(axis=0)
    line = np.zeros((_PROFILE_STEPS, 3))
    line[:, 1], line[:, 2] = (low[1] + high[1]) / 2, np.linspace(high[2], low[2], _PROFILE_STEPS)
    line[:, 0] = surface.front(line, np.ones_like(head))
    return np.asarray(line[np.isfinite(line[:, 0])], dtype=float)


def _dips(line: Floats) -> Floats:
    """How far each point (k,) of a profile lies behind a string that is stretched over it."""
    depth, down = line[:, 0], -line[:, 2]
    touched = [0]
    while (last := touched[-1]) < len(line) - 1:
        slopes = (depth[last + 1 :] - depth[last]) / (down[last + 1 :] - down[last])
        touched.append(last + 1 + int(slopes.argmax()))
    dips: Floats = np.interp(down, down[touched], depth[touched]) - depth
    return dips


def _mouth(
    mesh: Mesh, surface: Surface, line: Floats, band: Indices, nose: float
) -> tuple[int, Floats]:
    """Find where the lips meet: where `jawOpen` parts the profile, or else its sharpest crease."""
    down, reach = -line[:, 2], _CREASE * nose
    beside = np.interp(down[band] + [[-reach], [reach]], down, line[:, 0]).mean(axis=0)
    score = beside - line[band, 0]
    opening = mesh.shape(arkit.INDEX["jawOpen"])[:, 2]
    if opening.any():
        under = surface.nearest(line[band], np.ones(len(opening), dtype=bool))
        score = -np.diff(opening[under], append=opening[under[-1]])
    best = int(score.argmax())
    # Between parted lips the profile is that of the teeth, or of the throat.
    depth = max(line[band[best], 0], beside[best] - reach)
    return int(band[best]), np.array([depth, *line[band[best], 1:]])


def _seam(
    mesh: Mesh, surface: Surface, middle: Floats, lips: Floats, nose: float, size: float
) -> dict[int, Floats]:
    """Find where the lips meet to either side, by profiles beside the middle one."""
    found: dict[int, Floats] = {}
    for pair in _SEAM:
        line = middle[np.abs(middle[:, 2] - lips[2]) < (_SEAM_BAND + _CREASE) * nose]
        line[:, 1] += size * anatomy.NEUTRAL[pair[0], 1]
        line[:, 0] = surface.front(line, np.ones(len(mesh.vertices), dtype=bool))
        line = line[np.isfinite(line[:, 0])]
        band = np.flatnonzero(np.abs(line[:, 2] - lips[2]) < _SEAM_BAND * nose)
        if len(band):
            found |= dict.fromkeys(pair, _mouth(mesh, surface, line, band, nose)[1])
    return found


def _eyes(mesh: Mesh, size: float) -> dict[int, Floats]:
    """Find the upper lids, where the blinks move the mesh most."""
    found: dict[int, Floats] = {}
    for name, lid in (("eyeBlinkRight", [37, 38]), ("eyeBlinkLeft", [43, 44])):
        moved = np.linalg.norm(mesh.shape(arkit.INDEX[name]), axis=1)
        if moved.any():
            middle = mesh.vertices[moved > _LID_EDGE * moved.max()].mean(axis=0)
            offsets = anatomy.NEUTRAL[lid] - anatomy.NEUTRAL[lid].mean(axis=0)
            found |= dict(zip(lid, middle + size * offsets, strict=True))
    return found
