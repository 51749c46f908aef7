import numpy as np
import pytest
from kit import faces, scan

from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.camera import Camera, linearise
from face_behaviour.face.pose_solver import PoseSolver
from face_behaviour.face.rig import distinct

CAMERA = Camera.of_image(scan.WIDTH, scan.HEIGHT, scan.FOV)


@pytest.fixture
def solver():
    return PoseSolver(anatomy.NEUTRAL, distinct(anatomy.SHAPES), CAMERA)


def test_the_derivatives_are_those_of_the_projection():
    rng = np.random.default_rng(0)
    start = np.r_[0.4, -0.3, 0.2, -0.5, 0.1, -0.05, rng.random(52)]

    def rays(values):
        face = faces.RIG.landmarks(values[None, 6:])
        return CAMERA.rays(scan.photographed(face, values[None, :3], values[3:6]))

    face = faces.RIG.landmarks(start[None, 6:])
    found = linearise(rays(start), face, start[None, :6], anatomy.SHAPES, np.ones(68))
    slopes = np.array([(rays(start + h) - rays(start - h)).ravel() for h in 1e-6 * np.eye(58)]).T
    ours = np.concatenate([found.by_pose[0], found.by_shape[0]], axis=1)
    assert found.misfit == pytest.approx(0, abs=1e-12)
    assert ours / ours[0, 4] == pytest.approx(slopes / slopes[0, 4], abs=1e-6)


@pytest.mark.parametrize("live", [False, True])
def test_a_scanned_head_that_turns_while_it_acts_gives_its_angles_within_three_degrees(data, live):
    (neutral, shapes), acted = scan.head(data), scan.performance(data).cut(slice(900, 1700))
    angles = scan.turning(acted.times)
    seen = scan.photographed(neutral + np.tensordot(acted.weights, shapes, 1), angles, noise=1.0)
    solver = PoseSolver(neutral, shapes, CAMERA)
    if live:
        head = [solver.follow(*frame).head for frame in zip(seen, acted.times, strict=True)]
    else:
        head = solver.solve(seen, acted.times).head
    assert np.degrees(np.abs(head - angles).max()) < 3


def test_times_steady_the_weights_and_leave_a_blink_sharp(solver):
    times, weights = np.arange(60) / 30, np.tile(0.5 * faces.SMILE, (60, 1))
    blink, smile = arkit.INDEX["eyeBlinkLeft"], arkit.INDEX["mouthSmileLeft"]
    weights[28:33, blink] = [0.3, 0.8, 1.0, 0.8, 0.3]
    seen = scan.photographed(faces.RIG.landmarks(weights), np.zeros((60, 3)), noise=1.0)
    alone, smooth = solver.solve(seen).weights, solver.solve(seen, times).weights
    assert np.diff(smooth[:25], axis=0).std() < 0.7 * np.diff(alone[:25], axis=0).std()
    assert (smooth[:, blink].argmax(), smooth[:, blink].max()) == (30, pytest.approx(1, abs=0.15))
    assert smooth[:, smile].mean() == pytest.approx(0.45, abs=0.1)


def test_a_face_that_is_lost_and_found_again_is_solved_afresh(solver):
    angles = np.radians([[40, 10, 0], [-45, -20, 170]])
    seen = scan.photographed(np.array([anatomy.NEUTRAL] * 2), angles)
    assert solver.follow(seen[0], 0.0).head == pytest.approx(angles[0], abs=0.01)
    assert solver.follow(seen[0] * np.nan, 0.5) is None
    found = solver.follow(seen[1], 1.0)
    assert found.poses[3:] == pytest.approx([-0.6, 0.05, 0.04], abs=0.003)
    assert found.head == pytest.approx(angles[1], abs=0.01)


def test_what_cannot_be_solved_is_refused(solver):
    with pytest.raises(InputError, match="must be .68, 2."):
        solver.solve(anatomy.NEUTRAL[None])
    with pytest.raises(InputError, match="bridge"):
        solver.solve(np.full((1, 68, 2), np.nan))
    with pytest.raises(InputError, match="field of view"):
        Camera.of_image(640, 480, fov=60)
