from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import faces
from kit.faces import FROWN, GASP, SMILE
from scipy.spatial.distance import cdist, pdist

from face_behaviour.face import arkit
from face_behaviour.graph.idle import hop
from face_behaviour.graph.model import REST
from face_behaviour.graph.sigmoid import FASTEST
from face_behaviour.graph.synthesise import AT_REST, Synthesiser
from face_behaviour.graph.training.train import Compression, train
from face_behaviour.mind.mind_map import EMOTIONS
from face_behaviour.studies.figures.graph import variety


@pytest.fixture(scope="module", params=["built_in", "tracked", "real"])
def synthesiser(request):
    return Synthesiser(request.getfixturevalue(request.param))


def reach(synthesiser, blend, rng, start=None, origin=AT_REST, **options):
    goal = synthesiser.choose(blend, rng, after=origin, **options)
    start = np.zeros(synthesiser.graph.space.size) if start is None else start
    return goal, synthesiser.move(start, origin, goal, rng)


def poses(motion, count=41):
    return motion.at(np.linspace(0, motion.duration, count))


def test_paths_follow_edges_and_cross_from_one_clips_nodes_to_anothers(synthesiser):
    graph, crossing = synthesiser.graph, 0
    for index, finder in enumerate(synthesiser.finders):
        edges = {frozenset(edge) for edge in finder.region.edges.tolist()}
        nodes, owners, _ = finder.region.members.T
        for number, peak in enumerate(graph.peaks):
            path = finder.path(REST, peak.nodes[index], frozenset([peak.label]))
            assert all({a, b} in edges for a, b in zip(path, path[1:], strict=False))  # noqa: RUF007
            crossing += bool(set(path) - set(nodes[owners == number]))
    assert crossing > 0.15 * len(graph.peaks) * len(graph.regions)


def test_the_path_shapes_the_motion():
    """The jaw drops before the cheeks puff. Both are one region, so only the nodes can know."""
    jaw, cheeks = arkit.vector({"jawOpen": 0.8}), arkit.vector({"cheekPuff": 0.8})
    graph = train([faces.clip("odd", (0, faces.REST), (1, jaw), (2, jaw + cheeks), peaks=(60,))])
    made = Synthesiser(graph)
    halfway = made.move(faces.REST, AT_REST, made.exactly(graph.peaks[0])).at(np.ones(1))[0]
    assert halfway == pytest.approx(jaw, abs=0.1)


def test_one_peak_gives_way_to_another_without_rest_or_a_third_expression(synthesiser):
    graph, rng = synthesiser.graph, np.random.default_rng(0)
    means = {
        label: np.mean([graph.pose(p) for p in graph.peaks if p.label == label], axis=0)
        for label in graph.labels[1:]
    }
    for one, other in permutations(means, 2):
        origin, first = reach(synthesiser, {one: 1.0}, rng)
        _, second = reach(synthesiser, {other: 1.0}, rng, first.end, origin)
        course, line = poses(second), np.linspace(first.end, second.end, 41)
        # It is no nearer to rest, nor to any other expression, than the direct way must be.
        landmarks = np.array(
            [np.zeros(graph.space.size), *(means[k] for k in means if k not in (one, other))]
        )
        assert (
            cdist(landmarks, course).min(axis=1) > 0.7 * cdist(landmarks, line).min(axis=1)
        ).all()


def test_a_recorded_transition_keeps_its_own_pace():
    clips = [
        faces.clip("happiness anger", (0, faces.REST), (0.5, SMILE), (2.5, FROWN), peaks=(15, 75)),
        faces.clip("anger", (0, faces.REST), (0.5, FROWN), peaks=(15,)),
        faces.clip("surprise", (0, faces.REST), (0.5, GASP), peaks=(15,)),
    ]
    made, rng = Synthesiser(train(clips)), np.random.default_rng(0)
    durations = {}
    for before in ("happiness", "surprise"):
        origin, first = reach(made, {before: 1.0}, rng)
        durations[before] = [
            reach(made, {"anger": 1.0}, rng, first.end, origin)[1].duration for _ in range(20)
        ]
    assert min(durations["happiness"]) > 0.9 > max(durations["surprise"])


@pytest.mark.parametrize(("keys", "seconds"), [([(1.0, SMILE), (3.0, faces.REST)], 2.0), ([], 0.5)])
def test_the_way_back_is_the_recorded_offset_or_else_the_onset_reversed(keys, seconds):
    graph = train([faces.clip("happiness", (0, faces.REST), (0.5, SMILE), *keys, peaks=(15,))])
    made = Synthesiser(graph)
    back = made.move(SMILE, made.exactly(graph.peaks[0]), AT_REST)
    assert back.duration == pytest.approx(seconds, rel=0.15)
    assert not back.end.any()


@given(
    st.integers(0, 9999),
    st.lists(
        st.tuples(st.sampled_from(EMOTIONS[:7]), st.floats(0, 1), st.floats(0, 1)),
        min_size=1,
        max_size=4,
    ),
)
def test_from_any_moment_of_any_motion_the_next_is_finite_continuous_and_ends_where_asked(
    synthesiser, seed, moves
):
    graph, rng = synthesiser.graph, np.random.default_rng(seed)
    pose, origin = np.zeros(graph.space.size), AT_REST
    for label, intensity, moment in moves:
        origin, motion = reach(synthesiser, {label: intensity}, rng, pose, origin)
        course, wanted = poses(motion, 101), np.zeros_like(pose)
        for peak, weights in origin.peaks:
            for columns, weight in zip(graph.space.regions.values(), weights, strict=True):
                wanted[columns] += weight * graph.pose(peak)[columns]
        assert np.isfinite(course).all()
        assert course[0] == pytest.approx(pose)
        assert course[-1] == pytest.approx(np.minimum(wanted, 1))
        assert {peak.label for peak, _ in origin.peaks} <= {label}
        fastest = 1.01 * FASTEST * motion.duration / 100 * np.abs(course[-1] - course[0])
        assert (np.abs(np.diff(course, axis=0)) <= fastest + 1e-12).all()
        pose = motion.at(np.array([moment * motion.duration]))[0]


def test_intensity_scales_an_expression_and_a_blend_adds_two(built_in):
    def end(blend):
        return reach(Synthesiser(built_in), blend, np.random.default_rng(1))[1].end

    assert end({"anger": 0.25}) == pytest.approx(end({"anger": 0.5}) / 2)
    assert not end({"anger": 0.0}).any()
    both = end({"surprise": 0.6, "happiness": 0.4})
    assert both[arkit.INDEX["mouthSmileLeft"]] == pytest.approx(0.36, abs=0.1)
    assert both[arkit.INDEX["eyeWideLeft"]] == pytest.approx(0.5, abs=0.15)


def test_noise_varies_the_duration_and_the_path_to_one_and_the_same_peak(synthesiser):
    goal, rng = synthesiser.exactly(synthesiser.graph.peaks[0]), np.random.default_rng(0)
    motions = [
        synthesiser.move(np.zeros(synthesiser.graph.space.size), AT_REST, goal, rng)
        for _ in range(10)
    ]
    assert len({motion.duration for motion in motions}) > 5
    assert np.median(pdist([poses(motion).ravel() for motion in motions])) > 0


def test_a_single_clip_still_never_plays_the_same_way_twice():
    made = Synthesiser(train([faces.clip("happiness", (0, faces.REST), (1, SMILE * 0.8))]))
    rng = np.random.default_rng(0)
    assert pdist([reach(made, {"happiness": 1}, rng)[1].end for _ in range(10)]).min() > 0


@pytest.mark.parametrize("compression", [0.3, 0.99])
def test_idle_hops_vary_around_every_peak_however_poorly_it_is_connected(compression):
    graph = train(faces.filmed_clips(actors=1), Compression(compression))
    made, rng = Synthesiser(graph), np.random.default_rng(0)
    for peak in graph.peaks:
        hops = np.array(
            [
                hop(made, graph.pose(peak), frozenset([peak.label]), np.full(5, 0.0005), rng)
                for _ in range(5)
            ]
        )
        assert np.abs(hops).max(axis=1) == pytest.approx(0.0005)
        assert pdist(hops).max() > 0.0005


def test_real_expressions_vary_like_the_people_are_no_replays_and_keep_their_label(real):
    for label, figures in variety(real, np.random.default_rng(0)).items():
        assert 0.6 <= figures["spread"] <= 1.3, label
        assert figures["novelty"] >= 0.2, label
        assert figures["recognised"] >= 0.9, label
