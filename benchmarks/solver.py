"""Landmarks to blendshapes, beside scipy's bounded least squares on the same problems.

Usage: solver.py DATA, the folder of real files that the tests read.
"""

from __future__ import annotations

import sys
from pathlib import Path

import harness
import numpy as np
from scipy.optimize import lsq_linear

from face_behaviour.face.anatomy import MILLIMETRE
from face_behaviour.face.camera import Camera
from face_behaviour.face.pose_solver import PoseSolver
from face_behaviour.face.solver import Solver

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from kit import scan

SPEED_UP = 10
EXCESS = 0.01  # share by which any frame's residual may pass scipy's
NOISE = 0.0005  # metres
BLOCK = 200  # frames; the solvers take turns, so that a busy machine slows all alike
PICTURED = 1000  # frames


def against_scipy(shapes: np.ndarray, targets: np.ndarray) -> None:
    """Time every frame three ways. The batch pays for its factorisation in every block."""
    basis = shapes.reshape(len(shapes), -1)
    used = basis.any(axis=1)  # scipy is spared the shapes that move nothing
    matrix, live = basis[used].T / MILLIMETRE, Solver(shapes)

    def bvls(block: np.ndarray) -> np.ndarray:
        weights = np.zeros((len(block), len(shapes)))
        weights[:, used] = [lsq_linear(matrix, b / MILLIMETRE, (0, 1), "bvls").x for b in block]
        return weights

    ways = {
        "scipy's bvls": bvls,
        "batch": lambda block: Solver(shapes).solve(block),
        "live, warm-started": lambda block: np.array([live.follow(frame) for frame in block]),
    }
    runs = [
        [harness.timed(lambda way=way, block=block: way(block)) for way in ways.values()]
        for block in np.array_split(targets, len(targets) // BLOCK)
    ]
    costs, residuals = [], []
    for blocks in zip(*runs, strict=True):
        seconds, weights = zip(*blocks, strict=True)
        costs.append(1000 * sum(seconds) / len(targets))
        residuals.append(np.linalg.norm(np.concatenate(weights) @ basis - targets, axis=1))
    harness.row("scipy's bvls", f"{costs[0]:.3f} ms a frame")
    for name, cost, residual in list(zip(ways, costs, residuals, strict=True))[1:]:
        faster, excess = costs[0] / cost, (residual / residuals[0]).max() - 1
        harness.row(
            name, f"{cost:.3f} ms, {faster:.0f} times faster", f"{SPEED_UP}×", faster >= SPEED_UP
        )
        harness.row("  worst residual", f"{excess:+.3%}", f"{EXCESS:.0%}", excess <= EXCESS)


def from_pictures(
    neutral: np.ndarray, shapes: np.ndarray, times: np.ndarray, weights: np.ndarray
) -> None:
    """Time pose and weights together, under a turning head and a pixel of noise."""
    angles = scan.turning(times)
    seen = scan.photographed(neutral + np.tensordot(weights, shapes, 1), angles, noise=1.0)
    solver = PoseSolver(neutral, shapes, Camera.of_image(scan.WIDTH, scan.HEIGHT, scan.FOV))
    ways = {
        "2D, batch": lambda: solver.solve(seen, times).head,
        "2D, live": lambda: [solver.follow(*frame).head for frame in zip(seen, times, strict=True)],
    }
    for name, way in ways.items():
        seconds, head = harness.timed(way)
        worst = np.degrees(np.abs(head - angles).max())
        figure = f"{1000 * seconds / len(times):.2f} ms, worst angle {worst:.2f}°"
        harness.row(name, figure, "3°", worst <= 3)


def main() -> None:
    """Run it."""
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    harness.machine()
    data = Path(sys.argv[1])
    (neutral, shapes), acted = scan.head(data), scan.performance(data)
    clean = acted.weights @ shapes.reshape(len(shapes), -1)
    harness.row("frames", f"{len(clean)}, with {NOISE / MILLIMETRE} mm of noise")
    against_scipy(shapes, clean + np.random.default_rng(0).normal(0, NOISE, clean.shape))
    from_pictures(neutral, shapes, acted.times[:PICTURED], acted.weights[:PICTURED])


if __name__ == "__main__":
    main()
