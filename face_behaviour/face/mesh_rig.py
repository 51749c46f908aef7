"""Reading a glTF head as a rig: its 68 landmarks, and how its blendshapes move them."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.meshes.landmark_file import load_places
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.meshes.placement import modelling_axes, place_landmarks
from face_behaviour.face.meshes.surface import Surface
from face_behaviour.files.text import PathLike

LIFE_SIZE = (0.5, 2.0)  # of the built-in face's width: any other head is not modelled in metres


def load_landmark_basis(head: PathLike, landmarks: PathLike | None = None) -> tuple[Floats, Floats]:
    """Read a head's resting landmarks (68, 3), and how its ARKit shapes move them (52, 68, 3).

    Both are along the face's axes, in metres from the sellion. A head that is far from life size
    is scaled to the built-in face's width. A shape that the head lacks is all zeros.

    Args:
        head: A `.glb` or `.gltf` file.
        landmarks: A landmark file. Without it they are placed automatically, with a warning.
    """
    mesh = Mesh(head)
    mesh.require_shapes()
    named = load_places(landmarks, mesh, IBUG68.points) if landmarks else {}
    given = {int(name): vertex for name, vertex in named.items()}
    places = place_landmarks(mesh, Surface(mesh.vertices, mesh.triangles), given)
    neutral = mesh.vertices[places] - mesh.vertices[places[ibug.SELLION]]
    shapes = np.array([mesh.shape(index)[places] for index in range(arkit.COUNT)])
    size = float(np.linalg.norm(neutral[0] - neutral[16])) / anatomy.WIDTH
    if not size:
        raise FileError(landmarks or head, "the landmarks 0 and 16 are one vertex; part them")
    scale = 1.0 if LIFE_SIZE[0] < size < LIFE_SIZE[1] else 1 / size
    turn = scale * modelling_axes(neutral).T
    return neutral @ turn, shapes @ turn
