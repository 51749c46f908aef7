import numpy as np
import pytest
from kit.faces import RIG
from scipy.optimize import lsq_linear

from face_behaviour.face import anatomy, arkit, ibug, rig
from face_behaviour.face.gaze import gaze_angles, look_weights, look_weights_of


def moved(name):
    return RIG.landmarks(arkit.vector({name: 1.0})) - anatomy.NEUTRAL


def test_the_names_are_in_the_order_of_unreal_and_audio2face():
    places = {
        0: "eyeBlinkLeft",
        7: "eyeBlinkRight",
        17: "jawOpen",
        23: "mouthSmileLeft",
        51: "tongueOut",
    }
    assert len(set(arkit.NAMES)) == 52
    assert {place: arkit.NAMES[place] for place in places} == places


def test_left_is_the_faces_own_left():
    assert (moved("mouthLeft")[list(ibug.MOUTH), 1] > 0).all()
    assert anatomy.NEUTRAL[54, 1] > 0
    assert moved("mouthSmileLeft")[54, 2] > 100 * moved("mouthSmileLeft")[48, 2]


@pytest.mark.parametrize("name", [name for name in arkit.NAMES if not name.endswith("Right")])
def test_each_shape_is_the_mirror_of_its_twin(name):
    twin = moved(name.replace("Left", "Right"))
    assert moved(name)[ibug.MIRROR] * [1, -1, 1] == pytest.approx(twin)


def test_a_blink_just_closes_any_eye():
    wide = anatomy.NEUTRAL.copy()
    wide[list(ibug.UPPER_LIDS), 2] += 0.004
    shut = rig.Rig(wide).landmarks(arkit.vector({"eyeBlinkLeft": 1, "eyeBlinkRight": 1}))
    assert shut[list(ibug.UPPER_LIDS), 2] == pytest.approx(shut[list(ibug.LOWER_LIDS), 2])


def test_solved_weights_fit_about_as_well_as_a_general_solvers():
    rng = np.random.default_rng(0)
    usable = [
        i for i, name in enumerate(arkit.NAMES) if "Look" not in name and name != "mouthClose"
    ]
    truth = np.zeros((20, 52))
    truth[:, usable] = rng.random((20, len(usable))) * (rng.random((20, len(usable))) < 0.2)
    targets = truth @ RIG.shapes + rng.normal(0, 0.0005, (20, 204))
    for target, weights in zip(targets, RIG.solve(targets), strict=True):
        best = (
            lsq_linear(RIG.shapes[usable].T, target, (0, 1), method="bvls").x @ RIG.shapes[usable]
        )
        assert 0 <= weights.min() <= weights.max() <= 1
        assert np.linalg.norm(weights @ RIG.shapes - target) < 1.35 * np.linalg.norm(best - target)


def test_looking_left_turns_the_left_eye_out_and_the_right_eye_in():
    weights = np.zeros(52)
    weights[arkit.GAZE] = look_weights(np.array([0.305, -0.061]))
    expected = {
        "eyeLookOutLeft": 0.5,
        "eyeLookInRight": 0.5,
        "eyeLookUpLeft": 0.1,
        "eyeLookUpRight": 0.1,
    }
    assert weights == pytest.approx(arkit.vector(expected))
    assert gaze_angles(weights) == pytest.approx([0.305, -0.061])


def test_the_shapes_move_the_landmarks_as_a_scanned_head_does(data):
    scan = np.load(data / "ict-facekit" / "ict_landmarks68.npz")
    theirs = {}
    for name, delta in zip(scan["names"], scan["deltas"][..., [2, 0, 1]], strict=True):
        sided = name.replace("_L", "Left").replace("_R", "Right")
        ours = sided if sided in arkit.INDEX else name[:-2]
        theirs[ours] = theirs.get(ours, 0) + delta
    cosines = [
        (delta * moved(name)).sum() / np.linalg.norm(delta) / np.linalg.norm(moved(name))
        for name, delta in theirs.items()
    ]
    assert np.median(cosines) >= 0.8
    assert min(cosines) > 0.5


def test_one_frames_look_weights_are_those_of_a_clip():
    for gaze in np.random.default_rng(0).uniform(-1, 1, (20, 2)):
        assert look_weights_of(*gaze) == pytest.approx(look_weights(gaze))
