"""A surface of cubic Bézier triangles through values at scattered sites."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import Delaunay

from face_behaviour.core.arrays import Floats, Indices


class BezierSurface:
    """Triangulates sites, and binds points to their place in a triangle.

    S(u) = Σ 3!/(i! j! k!) b_ijk u₁ⁱ u₂ʲ u₃ᵏ. The corners' control points are the sites' values, and
    those along the edges lie in the sites' tangent planes. So neighbouring triangles share their
    edge, and are smooth at the sites.

    Args:
        sites: (m, 2), all different.
        border: (k, 2) further sites, around them or among them, where the surface is 0 and level.
        points: (n, 2) where it is to be evaluated. Beyond the border it is 0.
    """

    def __init__(self, sites: Floats, border: Floats, points: Floats) -> None:
        self._sites, self._count = np.vstack([sites, border]), len(points)
        mesh = Delaunay(self._sites)
        found = mesh.find_simplex(points)
        self._inside = np.flatnonzero(found >= 0)
        self._corners: Indices = mesh.simplices[found[self._inside]]
        affine = mesh.transform[found[self._inside]]
        two = np.einsum("nij,nj->ni", affine[:, :2], points[self._inside] - affine[:, 2])
        self._shares = np.column_stack([two, 1 - two.sum(axis=1)])
        self._slopes = _slopes(mesh, len(sites))

    def __call__(self, values: Floats) -> Floats:
        """The surface (n, d) at the points, through values (m, d) at the sites."""
        values = np.pad(values, [(0, len(self._sites) - len(values)), (0, 0)])
        slopes = (self._slopes @ values).reshape(len(values), 2, -1)[self._corners]
        u, corner, at = self._shares[..., None], values[self._corners], self._sites[self._corners]
        surface, centre = (corner * u**3).sum(axis=1), -corner.mean(axis=1) / 2
        for step in (1, 2):
            towards = np.roll(at, step, axis=1) - at
            edge = corner + np.einsum("nci,ncid->ncd", towards, slopes) / 3
            surface += (3 * edge * u**2 * np.roll(u, step, axis=1)).sum(axis=1)
            centre += edge.sum(axis=1) / 4  # b_111, such that a quadratic stays one
        result = np.zeros((self._count, values.shape[1]))
        result[self._inside] = surface + 6 * centre * u.prod(axis=1)
        return result


def _slopes(mesh: Delaunay, count: int) -> csr_matrix:
    """The matrix (2 sites, sites) from values to the gradients at the first `count` sites.

    Each is the plane that best fits a site's neighbours. Far ones have the most say, so the steep
    step from a lid to its neighbour is not carried on across a forehead.
    """
    starts, neighbours = mesh.vertex_neighbor_vertices
    matrix = np.zeros((len(mesh.points), 2, len(mesh.points)))
    for site in range(count):
        around = neighbours[starts[site] : starts[site + 1]]
        fit = np.linalg.pinv(mesh.points[around] - mesh.points[site])
        matrix[site][:, around], matrix[site][:, site] = fit, -fit.sum(axis=1)
    return csr_matrix(matrix.reshape(-1, len(mesh.points)))
