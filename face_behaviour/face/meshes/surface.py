"""Geometric queries on a mesh: connected pieces, nearest vertices, ray casts and normals."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from face_behaviour.core.arrays import Floats, Indices, Mask

_WELD = 1e-6  # of the mesh's size: vertices this close are one, split for a texture's seam
_DETOUR = 2.0  # a way this much longer than the straight line has gone round an opening
_EDGE = 1e-9  # a ray this far outside a triangle, as a share of it, still hits


class Surface:
    """Vertices (n, 3) and triangles (m, 3), joined across the seams that exporters cut.

    Attributes:
        welded: (n,) the same number for vertices in the same place.
        pieces: (n,) the same number for vertices that edges connect.
    """

    def __init__(self, vertices: Floats, triangles: Indices) -> None:
        self.vertices, self.triangles = vertices, triangles
        cells = np.round(vertices / (_WELD * (float(np.ptp(vertices, axis=0).max()) or 1.0)))
        self.welded: Indices = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
        pieces = connected_components(self._graph(1.0), directed=False)[1]
        self.pieces: Indices = pieces[: len(vertices)]

    def nearest(self, points: Floats, among: Mask) -> Indices:
        """Find the nearest vertex (k,) to each point (k, 3), of those that `among` (n,) marks."""
        found: Indices = np.flatnonzero(among)[KDTree(self.vertices[among]).query(points)[1]]
        return found

    def nearer(self, these: Indices, those: Indices) -> Mask:
        """Mark the vertices (n,) that are nearer to `these` than to `those`, along the surface.

        Lips that touch are far apart this way. If they are not, their edges may share a place and
        so look like a seam, and then seams are made costly to cross.
        """
        apart = float(np.linalg.norm(self.vertices[these].mean(0) - self.vertices[those].mean(0)))
        for toll in (_WELD * apart, apart):
            graph = self._graph(toll)
            one, other = (
                dijkstra(graph, directed=False, indices=seeds, min_only=True)[: len(self.vertices)]
                for seeds in (these, those)
            )
            if one[those].min() > _DETOUR * apart:
                break
        return np.asarray(one < other)

    def front(self, points: Floats, among: Mask) -> Floats:
        """Cast a ray along x through each point (k, 3), and return the foremost x (k,), or NaN."""
        corners = self.vertices[self.triangles[among[self.triangles].all(axis=1)]]
        low, high = corners.min(axis=1)[:, 1:], corners.max(axis=1)[:, 1:]
        near = ((low <= points[:, 1:].max(axis=0)) & (high >= points[:, 1:].min(axis=0))).all(1)
        corners, low, high = corners[near], low[near], high[near]
        depths = np.full(len(points), np.nan)
        for row, point in enumerate(points[:, 1:]):
            boxed = corners[((low <= point) & (point <= high)).all(axis=1)]
            y, z = (boxed[..., 1:] - point).transpose(2, 0, 1)
            areas = np.roll(y, 1, 1) * np.roll(z, 2, 1) - np.roll(y, 2, 1) * np.roll(z, 1, 1)
            whole = areas.sum(axis=1, keepdims=True)
            shares = np.divide(areas, whole, out=np.full_like(areas, -1.0), where=whole != 0)
            if (hit := (shares >= -_EDGE).all(axis=1)).any():
                depths[row] = (shares * boxed[..., 0]).sum(axis=1)[hit].max()
        return depths

    def normals(self, vertices: Floats) -> Floats:
        """Return the unit normals (n, 3) of the surface, with its vertices at positions (n, 3)."""
        a, b, c = vertices[self.triangles].swapaxes(0, 1)
        facing, at = np.repeat(np.cross(b - a, c - a), 3, axis=0), self.welded[self.triangles]
        sums = np.column_stack([np.bincount(at.ravel(), f, len(vertices)) for f in facing.T])
        unit: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300)
        return unit[self.welded]

    def _graph(self, toll: float) -> csr_matrix:
        """The edges' lengths. After the vertices comes a node for each place, which joins them."""
        count = len(self.vertices)
        ends = self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        one, other = np.divmod(np.unique(ends[:, 0] * count + ends[:, 1]), count)
        lengths = np.linalg.norm(self.vertices[one] - self.vertices[other], axis=1)
        links = (np.r_[one, np.arange(count)], np.r_[other, count + self.welded])
        size = count + self.welded.max() + 1
        return csr_matrix((np.r_[lengths, np.full(count, toll / 2)], links), shape=(size, size))
