import numpy as np
import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit, facs
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording

HEADER = "2.1 C:\\My Files\\take 25 2\n"


def frame(number, faps):
    mask = " ".join("1" if n in faps else "0" for n in range(1, 69))
    return f"{mask}\n{number} {' '.join(str(faps[n]) for n in sorted(faps))}\n"


FRAMES = frame(0, {19: 967, 21: 57}) + frame(2, {20: 484, 22: 28, 49: -5000})
WINKS = HEADER + FRAMES


@pytest.fixture
def read(write):
    return lambda content, **options: read_recording(
        write("a.txt", content), ReadOptions(**options)
    )


@pytest.mark.parametrize(
    "content",
    [
        WINKS,
        WINKS.replace("\n", " \r\n\r\n"),
        WINKS.replace(" ", "\t"),
        WINKS.encode("utf-16"),
        WINKS.replace("484", "484,0").replace("-", "\N{MINUS SIGN}"),
        f"Exported by hand\n# a comment\n{HEADER}# another\n{FRAMES}",
    ],
)
def test_a_fap_that_a_frame_does_not_set_is_zero_however_the_file_is_saved(read, content):
    winks = read(content)
    assert winks.times == pytest.approx([0, 0.08])
    expected = [arkit.vector({"eyeBlinkLeft": 1}), arkit.vector({"eyeBlinkRight": 0.5})]
    assert winks.weights == pytest.approx(np.array(expected), abs=0.05)
    assert winks.angles[:, 0] == pytest.approx([0, -0.05])


def test_fps_overrides_the_header_or_stands_in_for_it(read):
    assert read(WINKS, fps=50).times[1] == read(FRAMES, fps=50).times[1] == 0.04


def test_a_viseme_and_an_expression_are_stepped_over_with_a_warning(read, caplog):
    high_level = {1: "1 2 30 0", 2: "1 63 0 0 0 0", 49: 1000}
    assert read(HEADER + frame(0, high_level) + frame(1, {})).angles[0, 0] == pytest.approx(0.01)
    assert "FAPs 1 and 2" in caplog.text


def test_a_file_with_one_edge_of_the_lips_moves_both(read):
    inner, outer = {6: 100, 12: 300}, {53: 100, 59: 300}
    both, *others = (read(HEADER + frame(0, f)).weights[0] for f in (inner | outer, inner, outer))
    assert both[arkit.INDEX["mouthSmileLeft"]] > 0.3
    assert np.array(others) == pytest.approx(np.array([both, both]))


def test_closed_lips_never_exceed_the_open_jaw(read):
    weights = read(HEADER + frame(0, {5: 900, 10: 900, 11: 900})).weights[0]
    assert weights[arkit.INDEX["mouthClose"]] <= weights[arkit.INDEX["jawOpen"]]


def test_a_file_that_is_cut_short_is_read_with_a_warning(read, caplog):
    assert len(read(WINKS[:-30]).times) == 1
    assert "has 1 frames, but its header says 2" in caplog.text


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (HEADER, "has no frames"),
        (FRAMES, "give --fps"),
        (WINKS.replace(" 25 ", " 0 "), "give --fps"),
        (WINKS.replace("\n0 0 ", "\n0 ", 1), "a.txt:2: a frame must start with a line of 68"),
        (WINKS.replace(" 57", ""), "a.txt:3: the frame has 1 values, and its mask announces 2"),
        (WINKS.replace("484", "nan"), "a.txt:5: 'nan' is not a number"),
        (WINKS.replace("-5000", "-5,000"), "a.txt:5: '-5,000' is not a number"),
        (WINKS + frame(1, {}), "a.txt:7: time goes backwards"),
    ],
)
def test_a_broken_file_is_refused_at_its_line(read, content, problem):
    with pytest.raises(FileError, match=problem):
        read(content)


def test_each_real_sample_has_the_most_of_the_units_that_mark_its_expression(data):
    marks = {"joy": (6, 12), "anger": (4,), "disgust": (9, 17)}
    # The faces also speak, so the expression is what lasts.
    lasting = {
        name: np.median(
            facs.to_action_units(read_recording(data / "mpeg4-fap" / f"{name}.fap").weights), axis=0
        )
        for name in marks
    }
    for name, units in marks.items():
        for at in map(facs.UNITS.index, units):
            assert lasting[name][at] > 0.4
            assert all(
                lasting[name][at] > 2 * lasting[other][at] for other in marks if other != name
            )
