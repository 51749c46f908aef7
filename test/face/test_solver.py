import numpy as np
import pytest
from kit import scan
from kit.faces import RIG, SMILE
from scipy.optimize import lsq_linear

from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy
from face_behaviour.face.solver import Solver, Tuning


def batch(shapes, targets):
    return Solver(shapes).solve(targets)


def live(shapes, targets):
    solver = Solver(shapes)
    return np.array([solver.follow(target) for target in targets])


@pytest.mark.parametrize("way", [batch, live])
def test_a_real_performance_on_a_scanned_head_comes_back_within_a_two_thousandth_of_its_width(
    data, way
):
    neutral, shapes = scan.head(data)
    truth, basis = scan.performance(data).weights, shapes.reshape(52, -1)
    errors = ((way(shapes, truth @ basis) - truth) @ basis).reshape(-1, 68, 3)
    assert np.linalg.norm(errors, axis=2).max() < 0.0005 * np.linalg.norm(neutral[0] - neutral[16])


@pytest.mark.parametrize("way", [batch, live])
@pytest.mark.parametrize("noise", [0.0002, 0.001])
def test_with_tracker_noise_the_residual_is_within_one_percent_of_the_optimum(data, way, noise):
    _, shapes = scan.head(data)
    basis = shapes.reshape(52, -1)
    targets = scan.performance(data).weights @ basis
    targets += np.random.default_rng(0).normal(0, noise, targets.shape)
    weights = way(shapes, targets)
    assert 0 <= weights.min() <= weights.max() <= 1
    for target, found in zip(targets[::50], weights[::50], strict=True):
        best = lsq_linear(1000 * basis.T, 1000 * target, (0, 1), method="bvls").fun / 1000
        assert np.linalg.norm(found @ basis - target) < 1.01 * np.linalg.norm(best)


def test_any_basis_gets_the_bounded_minimum_of_the_stated_cost():
    rng = np.random.default_rng(1)
    shapes, trust = rng.normal(0, 0.002, (7, 10, 3)), np.array([0.25, 1.0, 1.0])
    target = rng.uniform(-0.5, 1.5, 7) @ shapes.reshape(7, -1)
    # The costs are rows of their own: |3w + 2/3|² is 9w² + 2·2w, and a constant.
    scale = 1000 * np.tile(trust, 10)
    matrix = np.vstack([(shapes.reshape(7, -1) * scale).T, 3 * np.eye(7)])
    best = lsq_linear(matrix, np.r_[target * scale, np.full(7, -2 / 3)], (0, 1), method="bvls").x
    found = Solver(shapes, Tuning(ridge=9, sparsity=2, steps=600), trust).solve(target)
    assert found == pytest.approx(best, abs=1e-6)
    assert best.min() == 0


def test_live_frames_go_on_from_the_last_and_a_lost_one_repeats_it():
    solver, target = Solver(anatomy.SHAPES, Tuning(steps=3, warm_steps=3)), SMILE @ RIG.shapes
    found = [solver.follow(target) for _ in range(10)]
    assert found[-1] == pytest.approx(Solver(anatomy.SHAPES, Tuning(steps=30)).solve(target))
    assert solver.follow(np.full(204, np.nan)) == pytest.approx(found[-1])
    assert np.isfinite(solver.follow(target)).all()


def test_arrays_of_the_wrong_shape_are_refused():
    with pytest.raises(InputError, match="shapes, landmarks, 3"):
        Solver(RIG.shapes)
    with pytest.raises(InputError, match="row of 204 numbers"):
        Solver(anatomy.SHAPES).solve(anatomy.NEUTRAL)
