"""Bones that follow landmarks: the geometric mapping of Miranda and Orvalho."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.face import ibug
from face_behaviour.face.meshes.features import CHIN
from face_behaviour.face.meshes.mesh import Mesh

LEAST_WEIGHT = 0.2  # of a main bone at its landmark: a weaker one would have to fly off the face

_MOST = 0.5  # a bone that carries more of both the sellion and the chin is the head, or the neck
_ALIKE = 1  # decimals to which two weights tie; the landmark that moves more then has the bone
_INDEPENDENT = 0.05  # bones whose weights differ by less share their landmarks' movement


def map_bones(
    mesh: Mesh, places: Indices, markers: Indices, displacements: Floats
) -> dict[int, Floats]:
    """How far each facial bone moves (frames, 3) from where its parent carries it.

    A landmark's main bone is the one that weighs most on its vertex, and moves by
    B = (L − Li) / W_main, with W the summed weights of a bone and its children there. Where main
    bones weigh on each other's landmarks, as a jaw does on a lip, those equations are solved
    together. Any other bone at that vertex is secondary, and moves by B · W_sec.

    Args:
        mesh: With no facial bones, the result is empty.
        places: (68,) the vertex of each iBUG landmark.
        markers: (m,) the vertex of each marker.
        displacements: (frames, m, 3) of the markers, on this mesh.
    """
    bones, summed = _facial(mesh, places, markers)
    own = np.array([mesh.carried_by(bone, children=False)[markers] for bone in bones])
    mains = _mains(own, np.linalg.norm(displacements, axis=2).max(axis=0)) if bones else {}
    if not mains:
        return {}
    rows, landmarks = list(mains), list(mains.values())
    share = np.linalg.pinv(summed[np.ix_(rows, landmarks)].T, _INDEPENDENT)
    moves = (share @ displacements[:, landmarks]).swapaxes(0, 1)
    result = {bones[row]: move for row, move in zip(rows, moves, strict=True)}
    carried = {node for bone in result for node in mesh.gltf.family(bone)}
    for row, bone in enumerate(bones):
        if carried.isdisjoint(mesh.gltf.family(bone)) and own[row, landmarks].any():
            main = int(summed[row, landmarks].argmax())
            result[bone] = moves[main] * summed[row, landmarks[main]]
    return result


def _facial(mesh: Mesh, places: Indices, markers: Indices) -> tuple[list[int], Floats]:
    """The bones that move a part of the face, and their summed weights (bones, m)."""
    found = {}
    for bone in sorted(mesh.bones & set(mesh.gltf.parents)):
        carried = mesh.carried_by(bone)
        if carried[markers].any() and carried[places[[ibug.SELLION, CHIN]]].min() <= _MOST:
            found[bone] = carried[markers]
    return list(found), np.array(list(found.values()))


def _mains(own: Floats, travel: Floats) -> dict[int, int]:
    """The landmark of each main bone, from the weights (bones, m) and each one's travel (m,)."""
    heaviest, weights = own.argmax(axis=0), own.max(axis=0)
    best_last = np.lexsort([travel, weights.round(_ALIKE)])
    return {int(heaviest[n]): int(n) for n in best_last if weights[n] >= LEAST_WEIGHT}
