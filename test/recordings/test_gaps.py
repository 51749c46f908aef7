import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from kit import faces

from face_behaviour.face import arkit
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.conversion.gaps import Gaps
from face_behaviour.recordings.conversion.head_solve import solve_for_head
from face_behaviour.recordings.formats import fap, live_link, openface
from face_behaviour.recordings.formats import frames as own
from face_behaviour.recordings.read import read_recording

TIMES = np.arange(61) / 10
JAW = arkit.INDEX["jawOpen"]
SHORT, LONG = [15, 16], [*range(8), *range(25, 40), *range(52, 61)]
SPANS = np.array([(0, 0.8), (2.4, 4), (5.1, 6)])


def opening(landmarks=False, lost=SHORT + LONG):
    """A jaw that opens evenly over six seconds, as weights or as landmarks."""
    recording = Recording("take", TIMES, weights=np.outer(TIMES / 10, arkit.vector({"jawOpen": 1})))
    if landmarks:
        recording = faces.filmed(recording)
    (recording.landmarks if landmarks else recording.weights)[lost] = np.nan
    return recording


def written(module, frames):
    module.write(frames, stream := io.BytesIO())
    return stream.getvalue()


def cells(content):
    rows = list(csv.DictReader(io.StringIO(content.decode())))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


@pytest.mark.parametrize(
    ("landmarks", "convert"),
    [(False, as_frames), (True, as_frames), (True, solve_for_head)],
)
def test_the_csv_has_no_values_in_long_gaps_and_marks_short_ones_too(landmarks, convert):
    made = convert(opening(landmarks))
    table = cells(written(own, made.frames))
    assert made.gaps.spans == pytest.approx(SPANS)
    assert table.pop("timestamp") == pytest.approx(TIMES)
    assert np.flatnonzero(table.pop("measured") == 0).tolist() == sorted(SHORT + LONG)
    assert all(np.flatnonzero(np.isnan(values)).tolist() == LONG for values in table.values())
    assert (np.diff(table["jawOpen"][14:18]) > 0).all()


@pytest.mark.parametrize("module", [own, live_link, openface])
def test_an_output_that_is_read_again_has_the_same_gaps(write, module):
    path = write("out.csv", written(module, as_frames(opening())))
    again = read_recording(path)
    assert np.flatnonzero(np.isnan(again.weights).any(axis=1)).tolist() == sorted(SHORT + LONG)
    assert Gaps(again).spans == pytest.approx(SPANS, abs=1e-4)


def test_a_recording_without_gaps_has_only_the_documented_columns():
    assert list(cells(written(own, as_frames(opening(lost=[])))))[-1] == "gaze_pitch"


@pytest.mark.parametrize("missing", ["values", "rows"])
def test_a_format_without_gaps_holds_the_face_and_then_jumps(write, missing):
    recording = opening(lost=list(range(25, 40)))
    if missing == "rows":
        recording = recording.cut(np.r_[:25, 40:61])
    frames, gaps = as_frames(recording), Gaps(recording)
    jaw = read_recording(write("a.fap", written(fap, gaps.without_glides(frames)))).weights[:, JAW]
    assert gaps.spans == [(2.4, 4)]
    assert jaw[24:41] == pytest.approx([0.24] * 16 + [0.4], abs=0.02)


@pytest.mark.parametrize("times", [[0, 1, 2, 3.5], [0, 0.2, 0.4, 1.2], [0, 2], [0]])
def test_slow_or_uneven_rows_are_no_gap(times):
    assert not Gaps(Recording("", np.array(times), weights=np.zeros((len(times), 52)))).spans


def test_a_marker_that_is_lost_for_long_leaves_the_others_their_values(write):
    recording = opening(landmarks=True, lost=[])
    recording.landmarks[25:40, 8, 1] = np.nan
    content = written(own, as_frames(recording))
    table = cells(content)
    lacking = [name for name, values in table.items() if np.isnan(values).any()]
    assert lacking == ["landmark_8_x", "landmark_8_y", "landmark_8_z"]
    assert np.flatnonzero(table["measured"] == 0).tolist() == list(range(25, 40))
    assert np.isnan(read_recording(write("a.csv", content)).landmarks).sum() == 15 * 3


def test_the_angles_of_a_frame_without_a_face_are_not_believed():
    angles = np.full((len(TIMES), 5), 0.3)
    angles[SHORT] = 0
    frames = as_frames(replace(opening(lost=SHORT), angles=angles))
    assert np.array([frame.angles for frame in frames]) == pytest.approx(0.3)


def test_a_joint_stays_text_in_a_spreadsheet_and_is_no_blendshape(write):
    frames, stream = list(as_frames(opening())), io.BytesIO()
    own.write(frames, stream, ["=1+1", "jawOpen"], lambda frame: np.array([1, frame.weights[JAW]]))
    table = cells(stream.getvalue())
    assert list(table)[-3:] == ["joint_=1+1", "joint_jawOpen", "measured"]
    assert table["joint_jawOpen"][24:41].tolist() == [0.24] * 16 + [0.4]
    assert read_recording(write("a.csv", stream.getvalue())).weights[10, JAW] == 0.1


def test_a_take_is_trained_from_where_its_face_first_appears(write):
    jaws = [""] * 10 + ["0", "0", "0.3", "0.6", "0.6"]
    rows = "".join(f"{frame / 10},{jaw}\n" for frame, jaw in enumerate(jaws))
    take = write("takes/surprise/1.csv", "time,jawOpen\n" + rows)
    (found,) = read_clips(take.parents[1])
    (listed,) = read_clips(write("list.csv", f"file,label,peak_frame\n{take},surprise,13\n"))
    (spanned,) = read_clips(take, labels=write("labels.csv", "0.8,1.4,surprise\n"))
    for clip in (found, listed, spanned):
        assert clip.recording.times.tolist() == [1, 1.1, 1.2, 1.3, 1.4]
    assert (listed.peaks, spanned.spans) == ((3,), ((0, 4),))
