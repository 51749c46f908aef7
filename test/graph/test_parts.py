"""The small numeric pieces, each against an independent calculation."""

import numpy as np
import pytest
from kit import faces
from scipy.signal import savgol_filter

from face_behaviour.face import alignment, anatomy
from face_behaviour.face.layout import IBUG68
from face_behaviour.graph.model import RegionGraph
from face_behaviour.graph.reconstruct import NodeTable, bend, savitzky_golay
from face_behaviour.graph.sigmoid import FASTEST, SigmoidFit
from face_behaviour.graph.similarity import directions, similarity
from face_behaviour.graph.training.build import MergeCandidates


@pytest.mark.parametrize(
    ("velocity", "expected"),
    [((9, 0), 5), ((-2, 0), 5), ((0, 1), 10), ((1, 3**0.5), 7.5), ((0, 0), 5)],
    ids=["same way", "opposite", "at right angles", "at 60 degrees", "at rest"],
)
def test_eq_3_3_weighs_each_distance_by_the_angle_between_the_velocities(velocity, expected):
    one, other = np.array([[0.0, 0], [1, 1]]), np.array([[3.0, 4], [1, 1]])
    headings = directions(np.array([[[1.0, 0], [0, 1]], [velocity, [1, 0]]]))
    assert similarity(one, headings[0], other, headings[1]) == pytest.approx(expected)


def test_an_item_joins_the_most_similar_node_within_the_threshold():
    places = np.array([0.0, 1.0, 3.0, 2.2, 9.0])
    earlier = np.tri(5, k=-1, dtype=bool)
    values = np.where(earlier, np.abs(places[:, None] - places), np.inf)
    choices = MergeCandidates(np.tile(np.arange(5), (5, 1)), values)
    assert choices.merge(2.5) == [0, 0, 2, 2, 4]
    assert [len(set(choices.merge_to(n, 0))) for n in (5, 4, 3, 2, 1)] == [5, 4, 3, 2, 1]


def test_a_sigmoid_is_recovered_from_noise_with_its_ends_exact():
    rng, times = np.random.default_rng(0), np.sort(np.random.default_rng(1).uniform(0, 2, 60))
    times[[0, -1]] = 0, 2
    truth = rng.normal(size=20) / (1 + np.exp(-rng.uniform(3, 9, 20) * (times[:, None] - 0.9)))
    noisy = truth + rng.normal(0, 0.03, truth.shape)
    fitted = SigmoidFit(times / 2)(noisy, truth[0], truth[-1], 2.0).at(times)
    assert fitted[[0, -1]] == pytest.approx(truth[[0, -1]])
    assert np.abs(fitted - truth).mean() < np.abs(noisy - truth).mean() / 2


def test_a_trackers_step_is_not_followed_faster_than_a_face_moves():
    shares = np.linspace(0, 1, 31)
    motion = SigmoidFit(shares)((shares[:, None] > 0.5) * 1.0, np.zeros(1), np.ones(1), 1.0)
    assert 0.8 * FASTEST < np.diff(motion.at(shares), axis=0).max() * 30 <= FASTEST


def test_the_filter_is_savitzky_and_golays():
    values = np.random.default_rng(0).random(32)
    assert savitzky_golay(32) @ values == pytest.approx(savgol_filter(values, 5, 2))


def test_a_node_unfolds_along_its_velocity_but_not_past_its_neighbours():
    poses, velocities = (
        np.array([[0.0, 0], [4, 1], [8, 1.1]]),
        np.array([[0.0, 0], [-4, -4], [0, 0]]),
    )
    region = RegionGraph(poses, velocities, np.ones(3), np.zeros((0, 2)), np.zeros((0, 3)))
    poses, counts = NodeTable([region]).unfold([(0, [0, 1, 2]), (0, [2, 1])])
    assert poses[1:5].tolist() == [[0, 0], [3, 0], [5, 1.1], [8, 1.1]]
    assert poses[6:].tolist() == [[8, 1.1], [8, 1.1], [4, 1], [4, 1]]
    assert counts.tolist() == [6, 4]


def test_a_path_bends_by_its_distance_from_the_straight_line():
    path = np.array([[0.0, 0], [1, 2], [0.5, 9], [4, 0]])  # the third pose goes backwards
    loop = np.array([[1.0, 1], [3, 5], [1, 1]])  # has no line to stray from
    progress = np.tile([0, 0.125, 0.25, 0.625, 1], (3, 1))
    strayed = bend(np.vstack([path, loop, -path]), np.array([4, 3, 4]), progress)
    assert strayed[0].tolist() == (-strayed[2]).tolist() == [[0, 0], [0, 1], [0, 2], [0, 1], [0, 0]]
    assert not strayed[1].any()


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("axes", [(1, 1, 1), (1, 1, -1), (-1, 1, 1)], ids=["as is", "y up", "z in"])
def test_alignment_takes_out_head_motion_size_and_handedness(flat, axes):
    acted = faces.acted((0, faces.REST), (2, faces.GASP))
    still = alignment.stabilise(faces.filmed(acted, turn=0.4, flat=flat).landmarks * axes, IBUG68)
    assert still == pytest.approx(faces.RIG.landmarks(acted.weights) * [not flat, 1, 1], abs=1e-5)


def test_a_slanted_mouth_is_turned_level_and_the_other_regions_are_left():
    mouth, (cos, sin) = list(IBUG68.regions["mouth"]), (np.cos(0.2), np.sin(0.2))
    slant = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    rest, truth = anatomy.NEUTRAL.copy(), np.tile([0.0, 0.01, 0.0], (1, 68, 1))
    moved = truth.copy()
    rest[mouth], moved[:, mouth] = rest[mouth] @ slant, moved[:, mouth] @ slant
    assert alignment.align_regions(moved, rest, anatomy.NEUTRAL, IBUG68) == pytest.approx(
        truth, abs=2e-4
    )
