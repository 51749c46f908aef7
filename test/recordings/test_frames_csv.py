import io

import numpy as np
import pytest

from face_behaviour.core.errors import InputError
from face_behaviour.face.frame import Frame
from face_behaviour.recordings.formats.frames import write as write_csv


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
