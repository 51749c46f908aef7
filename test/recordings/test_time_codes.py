import numpy as np
import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording

COUNT = 70


@pytest.fixture
def times(write):
    def times(name, stamps, **options):
        content = f"{name},jawOpen\n" + "".join(f"{stamp},0.5\n" for stamp in stamps)
        return read_recording(write("take.csv", content), ReadOptions(**options)).times

    return times


def test_audio2face_3d_s_csv(data):
    take = read_recording(data / "cases" / "a2f3d-csv" / "animation_frames.csv")
    assert take.times == pytest.approx(np.arange(31) / 30)
    assert take.weights[::15, arkit.INDEX["jawOpen"]] == pytest.approx([0, 0.6, 0])
    assert take.weights[:, arkit.INDEX["mouthSmileLeft"]] == pytest.approx(0.25)


def test_audio2face_3d_s_unclamped_weights_are_clamped_and_its_eyes_give_the_gaze(write):
    names = ["JawOpen", "EyeLookUpLeft", "EyeLookUpRight", "TongueTipUp", "HeadYaw"]
    header = ",timeCode," + ",".join(f"blendShapes.{name}" for name in names)
    take = read_recording(write("a.csv", f"{header}\n0,0.0,1.8,0.5,0.5,1,0\n1,0.02,0.4,0,0,0,0\n"))
    assert take.weights[:, arkit.INDEX["jawOpen"]].tolist() == [1, 0.4]
    assert next(as_frames(take)).angles[4] < -0.1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("timeCode", lambda n: n / 25),
        ("Timecode", lambda n: f"10:00:{n / 25:06.3f}"),
        ("Timecode", lambda n: f'"0:{n // 25:02},{n % 25 * 40:03}"'),
        ("Timecode", lambda n: f"10:00:{n // 25:02}:{n % 25 * 40:03}"),
        ("Timecode", lambda n: f"10:00:{n // 25:02}.{n % 25:02}"),
        ("Timecode", lambda n: f"10:00:{n // 25:02}.{n % 25 * 4:02}"),
        ("Timecode (ms)", lambda n: n * 40),
        ("Time [sec]", lambda n: n / 25),
        ("t (s)", lambda n: n / 25),
        ("Timecode,Time", lambda n: f"{n},{n / 25}"),
        ("elapsed_us", lambda n: n * 40_000),
        ("time", lambda n: f"00:00:{n // 25:02}:{n % 25:02}"),
        ("timestamp", lambda n: f"2025-01-01T10:00:{n / 25:06.3f}+01:00"),
        ("timestamp", lambda n: f"23:59:{59 + n / 25:.2f}" if n < 25 else f"0:0:{n / 25 - 1:.2f}"),
    ],
)
def test_a_time_that_shows_its_unit_needs_no_option(times, caplog, name, written):
    assert times(name, map(written, range(COUNT))) == pytest.approx(np.arange(COUNT) / 25)
    assert not caplog.text


def test_a_time_code_in_frames_keeps_its_gaps_and_says_what_rate_is_assumed(times, caplog):
    assert times("timeCode", [100, 101, 102, 106], fps=50) == pytest.approx([0, 0.02, 0.04, 0.12])
    assert not caplog.text
    assert times("timeCode", [0.0, 1.0, 2.0]) == pytest.approx(np.arange(3) / 30)
    assert "counts frames, so 30 frames a second are assumed" in caplog.text


@pytest.mark.parametrize("step", [5, 2.001])
def test_a_time_code_in_frames_may_skip_some_or_have_subframes(times, step):
    frames = step * np.arange(COUNT)
    assert times("Timecode", frames, fps=60) == pytest.approx(frames / 60)


@pytest.mark.parametrize(("unit", "end"), [("ms", 0.02), ("[frames]", 2 / 3)])
def test_a_row_of_units_gives_the_time_s_unit(write, caplog, unit, end):
    take = read_recording(write("t.csv", f"time,jawOpen\n{unit},0-1\n0,0\n10,0\n20,1\n"))
    assert take.times[-1] == pytest.approx(end)
    assert "milliseconds" not in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "Timecode (s),JawOpen (0-1),HeadRoll [deg]",
        "Timecode,JawOpen,HeadRoll\ns,0-1,\N{DEGREE SIGN}",
    ],
)
def test_units_may_be_in_the_names_or_under_them_and_angles_in_degrees(write, header):
    take = read_recording(write("t.csv", f"{header}\n0,0,0\n0.1,0.5,30\n"))
    assert take.weights[1, arkit.INDEX["jawOpen"]] == 0.5
    assert take.angles[1, 2] == pytest.approx(np.pi / 6)


def test_many_rows_a_whole_second_apart_may_be_frames(times, caplog):
    assert times("time", range(3))[-1] == 2
    assert not caplog.text
    times("time", range(COUNT))
    assert "if 'time' counts frames, give --fps" in caplog.text


@pytest.mark.parametrize(
    ("codes", "rate"),
    [
        (["00:00:59;28", "00:00:59;29", "00:01:00;02", "00:01:00;03"], 30000 / 1001),
        (["00;09;59;28", "00;09;59;29", "00;10;00;00", "00;10;00;01"], 30000 / 1001),
        (["01:01:59;58", "01:01:59;59", "01:02:00;04", "01:02:00;05"], 60000 / 1001),
        (["00:00:59;28", "00:00:59;29", "00:01:00;00", "00:01:00;01"], 30),
    ],
)
def test_drop_frame_skips_numbers_and_no_time(times, codes, rate):
    for fps in (None, round(rate), round(rate, 2)):
        assert times("Timecode", codes, fps=fps) == pytest.approx(np.arange(4) / rate)


def test_a_timecode_without_drops_may_run_at_ntsc_s_rate(times):
    assert times("Timecode", ["0:0:0:00", "0:10:0:00"], fps=29.97)[1] == pytest.approx(600.6, 1e-5)


def test_a_wrong_time_is_quoted_at_its_line(times):
    with pytest.raises(FileError, match=":3: the time '0:0x' is not"):
        times("time", ["0:00", "0:0x"])
