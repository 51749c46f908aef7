from contextlib import closing

import numpy as np
import pytest

pytest.importorskip("mediapipe")

import cv2
import mediapipe
from kit import film

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face import anatomy, ibug
from face_behaviour.tracking import mesh
from face_behaviour.tracking.detector import open_detector
from face_behaviour.tracking.skin import ZONE_RADIUS
from face_behaviour.tracking.tracker import LONGEST_BRIDGE, LONGEST_LOSS, Tracker

STEP = 0.05
CHEEK = mesh.SKIN_POINTS.index("cheek_left")


class Blinkered:
    """The real detector, which misses everything while `blind`."""

    def __init__(self, detector):
        self.detector, self.blind = detector, False

    def detect(self, image):
        return [] if self.blind else self.detector.detect(image)


class Still:
    """A detector that always finds the same mesh, so that only the flow can see a change."""

    def __init__(self, points):
        self.points = points

    def detect(self, image):
        return [self.points]


@pytest.fixture
def detector():
    with closing(open_detector()) as real:
        yield Blinkered(real)


@pytest.fixture(scope="module")
def resting():
    with closing(open_detector()) as real:
        return real.detect(film.portrait(size=400))[0]


def one(left, top=40, **pose):
    return film.scene((film.portrait(**pose), left, top))


def test_the_mesh_s_points_are_where_ibug_has_them(data):
    lines = (data / "mediapipe" / "canonical_face_model.obj").read_text().splitlines()
    vertices = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float) / 100
    points = vertices[list(mesh.IBUG_VERTICES)][:, [2, 0, 1]]
    assert points[ibug.MIRROR] * [1, -1, 1] == pytest.approx(points)
    apart = np.linalg.norm((points - points[ibug.SELLION] - anatomy.NEUTRAL)[:, 1:], axis=1)
    assert apart[list(ibug.EYES)].max() < 0.007
    for edge in (ibug.UPPER_LIP_OUTER, ibug.LOWER_LIP_OUTER, ibug.LOWER_LIP_INNER):
        assert (np.diff(points[list(edge), 1]) > 0).all()  # from the face's right to its left
    for name, vertex in mesh.SKIN_VERTICES.items():
        assert np.sign(vertices[vertex, 0]) == name.endswith("left") - name.endswith("right")


@pytest.mark.parametrize("interface", ["solutions", "tasks"])
def test_it_follows_a_known_animation(interface, tmp_path):
    truth = film.performance()
    model = film.task_file(tmp_path / "face.task") if interface == "tasks" else None
    with closing(open_detector(model)) as detector:
        tracker = Tracker(detector)
        faces = [tracker.track(image, n * STEP) for n, image in enumerate(film.render(truth))]
    assert {tuple(face.id for face in found) for found in faces} == {("1",)}
    points = np.array([face.landmarks for (face,) in faces])
    eyes = points[:, 45] - points[:, 36]

    def apart(a, b):
        return np.linalg.norm(points[:, a] - points[:, b], axis=1) / np.linalg.norm(eyes, axis=1)

    measured = {
        "jaw": apart(62, 66),
        "smile": apart(48, 54),
        "brows": apart(19, 36) + apart(24, 45),
        "yaw": eyes[:, 2],
        "roll": -eyes[:, 1],
        "left": points[:, ibug.SELLION, 0],
        "top": points[:, ibug.SELLION, 1],
    }
    scores = {name: np.corrcoef(truth[name], values)[0, 1] for name, values in measured.items()}
    if model:
        del scores["brows"]  # the older mesh in that bundle does not see a cartoon's brows
    assert min(scores.values()) > 0.85, scores


def test_each_face_keeps_its_id_across_a_short_loss_and_no_id_comes_back(detector):
    tracker, picture = Tracker(detector, "p"), film.portrait()

    def ids(start, *lefts):
        """From left to right, once the faces have been there for ten images."""
        image = film.scene(*((picture, left, 40) for left in lefts))
        for n in range(10):
            faces = tracker.track(image, start + n * STEP)
        return [face.id for face in sorted(faces, key=lambda face: face.landmarks[0, 0])]

    assert ids(0.0, 240) == ["p1"]
    assert ids(0.5, 0, 240) == ["p2", "p1"]
    assert ids(1.0, 10) == ["p2"]
    assert ids(1.5, 0, 230) == ["p2", "p1"]
    assert ids(2.0) == []
    assert ids(2.5 + LONGEST_LOSS, 230) == ["p3"]


def test_flow_bridges_dropped_detections_for_a_limited_time(detector):
    tracker = Tracker(detector)
    tracker.track(one(100), -STEP)
    (start,) = tracker.track(one(100), 0.0)
    detector.blind = True
    for n in range(1, 10):
        (face,) = tracker.track(one(100 + 6 * n, 40 - 2 * n), n * STEP)
        assert (face.id, face.bridged) == (start.id, True)
        assert np.abs(face.landmarks - start.landmarks - [6 * n, -2 * n, 0]).max() < 2
    assert tracker.track(one(154, 22), LONGEST_BRIDGE + STEP) == []
    detector.blind = False
    faces = [tracker.track(one(154, 22), LONGEST_BRIDGE + n * STEP) for n in (2, 3)][-1]
    assert [(face.id, face.bridged) for face in faces] == [(start.id, False)]


@pytest.mark.parametrize("grain", [0, 256])
def test_a_face_that_has_gone_is_not_bridged(detector, grain):
    tracker = Tracker(detector)
    assert tracker.track(one(100), 0.0)
    wall = np.random.default_rng(0).integers(0, grain + 1, (320, 480, 3)).astype(np.uint8)
    assert tracker.track(wall, STEP) == []


def cheek_path(resting, shifts, noise=0.0):
    """How far each skin point has moved (images, 7, 2), as textured skin on one cheek slides."""
    rng, tracker = np.random.default_rng(0), Tracker(Still(resting), skin_points=True)
    skin = cv2.GaussianBlur(rng.normal(150, 150, (400, 400)), (0, 0), 3)
    x, y = resting[ibug.COUNT + CHEEK, :2].astype(int)
    patch, path = np.s_[max(y - 70, 0) : y + 70, x - 40 : x + 70], []
    for n, shift in enumerate(shifts):
        image = skin + rng.normal(0, noise, skin.shape)
        image[patch] += (np.roll(skin, shift[::-1], (0, 1)) - skin)[patch]
        grey = image.clip(0, 255).astype(np.uint8)
        path.append(tracker.track(np.dstack([grey] * 3), n / 30)[0].skin)
    return np.array(path) - path[0]


def test_skin_points_are_not_followed_unless_asked_for(resting, monkeypatch):
    monkeypatch.delattr(cv2, "calcOpticalFlowPyrLK")
    tracker, image = Tracker(Still(resting)), film.portrait(size=400)
    assert [tracker.track(image, n * STEP)[0].skin.shape for n in range(2)] == [(0, 2)] * 2


def test_a_cheek_that_moves_is_seen_though_no_landmark_does(resting):
    path = cheek_path(resting, [(0, 0)] * 3 + [(n, -n) for n in range(1, 7)])
    assert path[-1, CHEEK] == pytest.approx([6, -6], abs=1)
    assert np.abs(path[:, mesh.SKIN_POINTS.index("cheek_right")]).max() < 0.1


def test_a_sensor_s_noise_is_within_the_baseline_and_moves_nothing(resting):
    steps = np.linalg.norm(np.diff(cheek_path(resting, [(0, 0)] * 25, noise=4), axis=0), axis=2)
    assert np.mean(steps > 0.01) < 0.15


def test_a_point_that_is_dragged_away_stays_in_its_zone(resting):
    path = cheek_path(resting, [(2 * n, 0) for n in range(20)])
    limit = ZONE_RADIUS * np.linalg.norm((resting[45] - resting[36])[:2])
    assert np.linalg.norm(path[:, CHEEK], axis=1).max() == pytest.approx(limit)


def test_a_cheek_point_that_passes_the_eye_starts_again(resting):
    high = resting.copy()
    high[ibug.COUNT + CHEEK, 1] = high[46, 1] + 8
    rises = -cheek_path(high, [(0, -2 * n) for n in range(8)])[:, CHEEK, 1]
    assert 5 < rises.max() < 9
    assert rises[rises.argmax() + 1] == pytest.approx(0, abs=1e-6)


def test_a_missing_or_wrong_model_says_what_to_do(write, monkeypatch):
    empty_archive = b"PK\x05\x06" + bytes(18)
    for content in (b"<html>", empty_archive):
        with pytest.raises(FaceBehaviourError, match="is not a model"):
            open_detector(write("wrong.task", content))
    monkeypatch.delattr(mediapipe, "solutions")
    with pytest.raises(FaceBehaviourError, match=r"download \S+/face_landmarker.task"):
        open_detector()
