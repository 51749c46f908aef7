"""The landmark file: where landmarks and markers are on a mesh."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from face_behaviour.core.arrays import Mask
from face_behaviour.core.errors import unknown
from face_behaviour.core.names import find
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike

FARTHEST = 0.1  # of the mesh's size: a position further from it is in other axes or another unit


def load_places(path: PathLike, mesh: Mesh, names: Collection[str]) -> dict[str, int]:
    """The vertex of each of `names` that the file places. Markers that are not asked for pass.

    Raises:
        FileError: If it places none of them, or one is not on the mesh.
    """
    document = Document.load("landmarks", path)
    rows = np.flatnonzero(_chosen(document, mesh))
    vertices, places = mesh.vertices[rows], {}
    for name, place in document.data["landmarks"].items():
        keys = ("landmarks", name)
        if isinstance(place, list):
            distances = np.linalg.norm(vertices - TO_GLTF @ place, axis=1)
            if distances.min() > FARTHEST * np.ptp(vertices, axis=0).max():
                problem = f"is {distances.min():.3g} from the mesh"
                raise document.error(keys, f"{problem}; use the scene's unit, y up and z forward")
            place = distances.argmin()  # noqa: PLW2901
        elif place >= len(rows):
            raise document.error(keys, f"the mesh has only the vertices 0 to {len(rows) - 1}")
        if name.isdecimal() or find(name, names):
            places[document.choose(keys, "landmark", name, names)] = int(rows[int(place)])
    if not places:
        first = next(iter(document.data["landmarks"]))
        raise document.error(("landmarks", first), unknown("landmark", first, names))
    return places


def _chosen(document: Document, mesh: Mesh) -> Mask:
    """The vertices (n,) of the node or mesh that the file names, or else all."""
    chosen = np.full(len(mesh.vertices), "mesh" not in document.data)
    if "mesh" in document.data:
        known = dict.fromkeys(name for part in mesh.parts for name in mesh.names(part))
        name = document.choose(("mesh",), "mesh", document.data["mesh"], known)
        for part in mesh.parts:
            chosen[part.rows] = name in mesh.names(part)
    return chosen
