import io

import numpy as np
import pytest

from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy
from face_behaviour.face.frame import Frame
from face_behaviour.recordings.formats.frames import write as write_csv
from face_behaviour.recordings.read import read_recording


def frame(time, values):
    return Frame(time, values[:204].reshape(68, 3), values[204:256], values[256:])


def test_every_number_is_written_as_printf_would_with_six_decimals():
    rng, stream = np.random.default_rng(0), io.BytesIO()
    rows = rng.normal(size=(300, 261)) * 10.0 ** rng.integers(-7, 4, (300, 261))
    times = 1.8e9 * (np.arange(300) > 200) + np.arange(300) / 8
    assert write_csv(map(frame, times, rows), stream) == 300
    expected = [
        ",".join(f"{v:.6f}" for v in (t, *row)).replace("-0.000000", "0.000000")
        for t, row in zip(times, rows, strict=True)
    ]
    assert stream.getvalue().decode().splitlines()[1:] == expected


def test_a_number_that_is_not_finite_is_not_written():
    with pytest.raises(InputError, match="not finite"):
        write_csv([frame(0.0, np.full(261, np.nan))], io.BytesIO())


@pytest.mark.parametrize("kept", [205, 260])
def test_the_landmarks_keep_their_axes_when_later_columns_are_deleted(write, kept):
    values = np.concatenate([anatomy.NEUTRAL.ravel(), np.zeros(52), np.full(5, 0.1)])
    write_csv([frame(0.0, values)], stream := io.BytesIO())
    rows = [b",".join(line.split(b",")[:kept]) for line in stream.getvalue().splitlines()]
    recording = read_recording(write("cut.csv", b"\n".join(rows)))
    assert recording.landmarks[0] == pytest.approx(anatomy.NEUTRAL, abs=1e-6)
    assert recording.angles[0].tolist() == [0.1 * (kept > 205)] * 3 + [0, 0]


def test_an_images_landmarks_under_the_same_names_are_turned(write):
    names = [f"landmark_{point}_{axis}" for point in range(68) for axis in "xyz"]
    seen = 1000 * anatomy.NEUTRAL[:, [1, 2, 0]] * [1, -1, -1]
    text = f"{','.join(names)}\n{','.join(map(str, seen.ravel()))}\n"
    assert read_recording(write("a.csv", text)).landmarks[0] == pytest.approx(
        1000 * anatomy.NEUTRAL
    )
