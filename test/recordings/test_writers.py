"""The Live Link, FACS and FAP files, written and read again."""

import io

import numpy as np
import pytest
from kit.faces import from_units

from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit, facs
from face_behaviour.face.frame import Frame
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.formats.fap import write as write_fap
from face_behaviour.recordings.formats.live_link import write as write_live_link
from face_behaviour.recordings.formats.openface import write as write_facs
from face_behaviour.recordings.read import read_recording

RIG = Rig()
ANGLES = np.array([0.3, -0.2, 0.1, -0.25, 0.15])


def frames(times, weights, angles=ANGLES):
    weights = np.broadcast_to(weights, (len(times), arkit.COUNT))
    return [Frame(t, RIG.landmarks(w), w, angles) for t, w in zip(times, weights, strict=True)]


def text(writer, given):
    stream = io.BytesIO()
    writer(given, stream)
    return stream.getvalue().decode()


def cells(writer, given):
    header, row, *_ = text(writer, given).splitlines()
    return dict(zip(header.split(","), row.split(","), strict=True))


def faps(shapes, angles=(0, 0, 0, 0, 0)):
    _, mask, row = text(write_fap, frames([0], arkit.vector(shapes), np.array(angles))).splitlines()
    numbers = [n for n, bit in enumerate(mask.split(), 1) if bit == "1"]
    return {n: int(value) for n, value in zip(numbers, row.split()[1:], strict=True) if int(value)}


@pytest.fixture
def again(write):
    return lambda writer, given: read_recording(write("take", text(writer, given)))


@pytest.fixture(scope="module")
def performance(data):
    return list(as_frames(read_recording(data / "live-link-face" / "alex_rom_3.csv")))


@pytest.mark.parametrize("fps", [1, 2, 7, 24, 25, 29.97, 30, 50, 60, 120, 1000])
@pytest.mark.parametrize("count", [1, 2, 12, 130])
def test_a_live_link_file_of_any_rate_and_length_reads_back_with_no_option(again, fps, count):
    times, weights = np.arange(count) / fps, np.random.default_rng(0).random((count, 52))
    read = again(write_live_link, frames(5 + times, weights))
    assert read.times == pytest.approx(times, abs=1e-5)
    assert read.weights == pytest.approx(weights, abs=1e-6)
    assert read.angles[-1] == pytest.approx(ANGLES)


def test_a_live_link_timecode_counts_at_60_and_carries_into_the_hours():
    rows = text(write_live_link, frames([0, 0.9, 1.25, 3599.9999999, 3661.51], 0.0)).splitlines()
    assert [row.split(",")[0] for row in rows[1:]] == [
        "00:00:00:00.000",
        "00:00:00:54.000",
        "00:00:01:15.000",
        "01:00:00:00.000",
        "01:01:01:30.600",
    ]


def test_a_live_link_file_has_the_header_of_the_app(data, performance):
    theirs = (data / "live-link-face" / "alex_rom_3.csv").read_text().splitlines()[0]
    assert text(write_live_link, performance[:1]).splitlines()[0] == theirs


def test_live_link_columns_hold_their_own_side_and_both_eyes_the_gaze():
    row = cells(write_live_link, frames([0], arkit.vector({"mouthLeft": 0.7})))
    assert (row["MouthLeft"], row["MouthRight"]) == ("0.700000", "0.000000")
    assert row["LeftEyeYaw"] == row["RightEyeYaw"] == "0.250000"


def test_a_head_turned_left_raised_and_tilted_right_has_the_apps_signs():
    row = cells(write_live_link, frames([0], 0.0, np.array([0.3, -0.2, 0.1, 0.0, -0.15])))
    names = ("HeadYaw", "HeadPitch", "HeadRoll", "LeftEyePitch")
    assert [float(row[name]) for name in names] == [-0.3, 0.2, 0.1, -0.15]


def test_a_facs_file_scores_units_from_0_to_5():
    row = cells(write_facs, frames([0], 0.6 * facs.ACTION_UNITS[12], np.array([0, 0.2, 0, 0, 0])))
    assert {name: float(value) for name, value in row.items() if float(value)} == {
        "frame": 1,
        "AU12_r": 3.0,
        "pose_Rx": 0.2,
        "gaze_angle_y": 0.2,
    }


@pytest.mark.parametrize("strongest", [0.1, 0.6])
def test_a_facs_file_brings_back_any_face_that_units_can_make(again, strongest):
    weights = from_units(np.random.default_rng(0).uniform(0, strongest, (20, len(facs.UNITS))))
    read = again(write_facs, frames(np.arange(20) / 25, weights))
    assert read.times == pytest.approx(np.arange(20) / 25)
    assert read.weights == pytest.approx(weights, abs=1e-6)
    assert read.angles[-1] == pytest.approx(ANGLES, abs=1e-5)


def test_faps_have_the_standard_numbers_units_and_signs():
    # The lid falls 8.5 of the 9 mm between the lids, and the lower one rises by 0.5.
    assert faps({"eyeBlinkLeft": 1}) == {19: 967, 21: 57}
    assert faps({"eyeBlinkRight": 1}) == {20: 967, 22: 57}
    assert faps({}, [0.1, 0.2, 0.3, 0.04, 0.05]) == {
        49: 10000,
        48: 20000,
        50: 30000,
        **dict.fromkeys([23, 24], 4000),
        **dict.fromkeys([25, 26], 5000),
    }
    smile, jaw = faps({"mouthSmileRight": 1}), faps({"jawOpen": 1, "jawRight": 1})
    assert smile[54] == round(1024 * 8.5 / 52)
    assert smile[60] == round(1024 * 10 / 24.9)
    assert 59 not in smile
    assert jaw[3] > 0 > jaw[5]
    assert jaw[15] > 0


@pytest.mark.parametrize(
    "shape", [n for n in arkit.NAMES if not n.startswith(("eyeLook", "mouthClose"))]
)
def test_each_shape_comes_back_from_faps_within_a_millimetre(again, shape):
    given = frames([0], arkit.vector({shape: 0.8}))
    read = again(write_fap, given)
    assert np.linalg.norm(RIG.landmarks(read.weights[0]) - given[0].landmarks, axis=1).max() < 1e-3
    assert read.angles[0] == pytest.approx(ANGLES, abs=1e-5)


def test_a_real_performance_comes_back_from_faps_within_a_fifth_of_a_millimetre(again, performance):
    weights = np.array([frame.weights for frame in performance[::10]])
    weights[:, arkit.GAZE] = 0
    read = again(write_fap, frames(np.arange(len(weights)) / 30, weights))
    assert (
        np.linalg.norm(RIG.landmarks(read.weights) - RIG.landmarks(weights), axis=2).mean() < 2e-4
    )
    assert np.abs(read.weights - weights).mean() < 0.03


def test_uneven_frames_are_resampled_to_an_even_rate_for_faps(again):
    times = np.array([0, 0.04, 0.08, 0.2, 0.24])
    read = again(write_fap, frames(times, np.outer(3 * times, arkit.vector({"jawOpen": 1}))))
    assert read.times == pytest.approx(np.arange(7) / 25)
    assert read.weights[:, arkit.INDEX["jawOpen"]] == pytest.approx(3 * read.times, abs=0.005)


def test_a_gap_too_long_to_fill_with_faps_is_refused():
    with pytest.raises(InputError, match="shorten it"):
        text(write_fap, frames([0, 0.04, 0.08, 1e9], 0.0))


@pytest.mark.parametrize("writer", [write_live_link, write_facs, write_fap])
def test_no_frames_make_no_file(writer):
    with pytest.raises(InputError, match="no frames"):
        text(writer, [])
