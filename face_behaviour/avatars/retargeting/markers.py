"""Places a recording's landmarks or markers on a mesh, and scales their motion to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.meshes.landmark_file import load_places
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.meshes.placement import modelling_axes, place_landmarks, project_on_skin
from face_behaviour.face.meshes.rbf import Warp
from face_behaviour.face.meshes.surface import Surface
from face_behaviour.files.text import PathLike

FEWEST_PLACED, MOST_MARKERS = 3, 1000
SOFTNESS = 0.3  # of the markers' spread: proportions are followed over a brow, not over a lip
MARKER_DROP = 0.03  # metres at life size by which a marker may be off the skin, once warped


class MarkerFit:
    """Where a performer's markers are on a mesh.

    Args:
        mesh: The face to move.
        rest: (m, 3) the performer's markers at rest.
        names: The name of each.
        matches: For a marker, the iBUG landmark in the same place.
        landmarks: A landmark file, which may name both markers and iBUG landmarks.

    Attributes:
        places: (68,) the vertex of each iBUG landmark.
        markers: (m,) the vertex of each marker. One that is neither matched nor in the file goes
            where the others suggest.
        scale: The mesh's units in a metre of a life-size face.
    """

    def __init__(
        self,
        mesh: Mesh,
        rest: Floats,
        names: Sequence[str] = IBUG68.points,
        matches: Mapping[int, int] = IBUG68.matches,
        landmarks: PathLike | None = None,
    ) -> None:
        if len(names) > MOST_MARKERS:
            raise InputError(f"over {MOST_MARKERS} markers are too many; pick some with --regions")
        self.surface = Surface(mesh.vertices, mesh.triangles)
        choices = dict.fromkeys([*names, *IBUG68.points])
        named = load_places(landmarks, mesh, choices) if landmarks else {}
        placed = {marker: named[name] for marker, name in enumerate(names) if name in named}
        known = sorted({*placed, *matches})
        if len(np.unique(rest[known], axis=0)) < FEWEST_PLACED:
            raise InputError(
                f"say where {FEWEST_PLACED} or more of the markers are on the mesh, by --landmarks "
                f"or by the matches of --regions; they are: {', '.join(names)}"
            )
        given = {int(name): vertex for name, vertex in named.items() if name not in names}
        given |= {matches[marker]: vertex for marker, vertex in placed.items() if marker in matches}
        self.places = place_landmarks(mesh, self.surface, given)
        self.scale = Warp(anatomy.NEUTRAL, mesh.vertices[self.places]).scale
        vertices = [placed[n] if n in placed else self.places[matches[n]] for n in known]
        if np.ptp(mesh.vertices[vertices], axis=0).max() == 0:
            raise InputError("the markers are all on one vertex; mend the landmark file")
        self._rest, self._warp = rest, Warp(rest[known], mesh.vertices[vertices], SOFTNESS)
        self.markers = self._on_skin(self._warp(rest))
        self.markers[known] = vertices

    def displacements(self, faces: Floats) -> Floats:
        """How the markers move on the mesh (frames, m, 3), for the performer's (frames, m, 3)."""
        moved: Floats = np.array([self._warp(face) for face in faces]) - self._warp(self._rest)
        return moved

    def _on_skin(self, points: Floats) -> Indices:
        surface = self.surface
        skin = np.isin(surface.pieces, surface.pieces[self.places])
        if (modelling_axes(surface.vertices[self.places]) == np.eye(3)).all():
            points = project_on_skin(surface, points, skin, MARKER_DROP * self.scale)
        return surface.nearest(points, skin)
