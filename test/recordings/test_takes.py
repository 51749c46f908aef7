import io
import shutil
import zipfile

import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.formats import frames
from face_behaviour.recordings.read import read_recording

MOVIE = b"\0\0\0\x14ftypqt  \0\0\0\0"
LOG = "V,0,100000000000,1000000000,10:00:00:58.000\n"


def weights(jaw):
    return f"Timecode,BlendshapeCount,JawOpen\n10:00:00:58.000,61,0\n10:00:00:59.000,61,{jaw}\n"


def take(number=1, slate="Smile"):
    """The files of a calibrated take. Its jaw opens by a tenth of its number."""
    files = {
        f"{slate}_{number}_iPhone_cal.csv": weights(number / 10),
        f"{slate}_{number}_iPhone_raw.csv": weights(1),
        f"{slate}_{number}_iPhone_neutral.csv": weights(1),
        f"{slate}_{number}_iPhone.mov": MOVIE,
        f"._{slate}_{number}_iPhone_cal.csv": b"\0\5\x16\7",
        "take.json": '{"frames": 2}',
        "video_metadata.json": "{}",
        "frame_log.csv": LOG,
        "thumbnail.jpg": b"\xff\xd8\xff",
    }
    return {f"20250101_{slate}_{number}/{name}": content for name, content in files.items()}


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def jaws(clips):
    return [(*clip.labels, clip.recording.weights[-1, arkit.INDEX["jawOpen"]]) for clip in clips]


@pytest.fixture
def put(write, tmp_path):
    def put(folder, files):
        for name, content in files.items():
            write(f"{folder}/{name}", content)
        return tmp_path / folder

    return put


def test_live_link_face_s_takes_are_read_by_folder_and_by_label(data, caplog):
    folder = data / "cases" / "llf-take-folder" / "takes"
    for one in (folder / "happiness").iterdir():
        read = read_recording(one)
        assert (len(read.times), read.times[-1]) == (61, pytest.approx(1))
        assert read.weights[[0, -1], arkit.INDEX["mouthSmileLeft"]] == pytest.approx([0, 0.8])
    for place in (folder, folder / "happiness"):
        assert [clip.labels for clip in read_clips(place)] == [("happiness",)] * 2
    assert not caplog.text


def test_frames_that_were_converted_into_a_take_s_folder_are_not_a_second_take(put, caplog):
    folder = put("takes/happiness", take(3)) / "20250101_Smile_3"
    converted = as_frames(read_recording(folder))
    with (folder / "frames.csv").open("wb") as stream:
        frames.write(converted, stream)
    assert read_recording(folder).source.endswith("_cal.csv")
    assert jaws(read_clips(folder.parents[1])) == [("happiness", 0.3)]
    assert "frames.csv is left out" in caplog.text


def test_a_take_s_archive_may_have_backslashes_and_other_settings(write):
    files = {name.replace("/", "\\"): content for name, content in take(3).items()}
    read = read_recording(write("take.zip", zipped(files | {"notes.json": "{}"})))
    assert read.weights[-1, arkit.INDEX["jawOpen"]] == 0.3


def test_each_take_counts_once_however_it_was_unpacked(put, tmp_path, caplog):
    litter = {f"__MACOSX/{name}": "litter" for name in take(4)}
    put(
        "takes/wink",
        take(1) | litter | {"1.zip": zipped(take(1)), "4.zip": zipped(take(4) | litter)},
    )
    put("takes/wink/LiveLinkFace_20250101_Smile_2_iPhone", take(2))
    put("takes/wink", {name.split("/")[1]: content for name, content in take(3).items()})
    put("takes/fear", take(5))
    shutil.move(tmp_path / "takes/fear/20250101_Smile_5", tmp_path / "takes/fear/best")
    (tmp_path / "takes/fear/best/Smile_5_iPhone.mov").rename(tmp_path / "takes/fear/best/a.mov")
    winks = [("wink", jaw) for jaw in (0.1, 0.2, 0.3, 0.4)]
    assert sorted(jaws(read_clips(tmp_path / "takes"))) == [("fear", 0.5), *winks]
    assert not caplog.text


def test_a_manifest_names_a_take_by_its_folder_or_its_archive(put):
    rows = "file,label\n20250101_Smile_1,a\n2.zip,b\n"
    folder = put("takes", take(1) | {"2.zip": zipped(take(2)), "list.csv": rows})
    assert jaws(read_clips(folder / "list.csv")) == [("a", 0.1), ("b", 0.2)]


def test_audio2face_3d_s_output_folder(put, caplog):
    files = {
        "animation_frames.csv": ",timeCode,blendShapes.JawOpen\n0,0.0,0\n1,0.03,0.5\n",
        "a2f_3d_input_emotions.csv": '""\n',
        "a2f_3d_smoothed_emotion_output.csv": ",time_code,emotion_values.joy\n0,0.0,1\n",
        "out.wav": b"RIFF\0\0\0\0WAVE",
    }
    folder = put("takes/joy/output_000001", files)
    assert read_recording(folder).times[-1] == 0.03
    assert jaws(read_clips(folder.parent)) == jaws(read_clips(folder.parents[1])) == [("joy", 0.5)]
    assert not caplog.text


def test_a_take_without_weights_is_read_from_its_video(put):
    files = {"depth_data.bin": b"\0", "frame_log.csv": LOG, "take.json": "{}"}
    with pytest.raises(FileError, match="MetaHuman Animator take without its video"):
        read_recording(put("take", files))
    pytest.importorskip("mediapipe")
    with pytest.raises(FileError, match="Smile_1_iPhone.mov: is a broken video"):
        read_recording(put("take", {"Smile_1_iPhone.mov": MOVIE}))


def test_what_is_left_out_of_a_label_s_folder_is_named(put, caplog):
    others = {"settings.json": '{"a": 1}', "marks.csv": "a,b\n1,2\n", "old/1.csv": weights(1)}
    own = {"take.json": '{"exportFps": 30, "facsNames": ["jawOpen"], "weightMat": [[0.2]]}'}
    folder = put("takes/fear", others | own | {"3.xlsx": zipped({"xl/workbook.xml": ""})})
    assert jaws(read_clips(folder.parent)) == [("fear", 0.2)]
    for name in ("settings.json", "marks.csv", "old", "3.xlsx"):
        assert caplog.text.count(f"{name} is left out") == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", ""), ("a.csv", b"\1\0\2"), ("a.csv", weights("x")), ("a.json", '{"facsNames": [')],
)
def test_a_broken_recording_stops_the_reading(put, name, content):
    with pytest.raises(FileError, match=name):
        read_clips(put("takes/fear", take() | {name: content}).parent)


@pytest.mark.parametrize(
    ("name", "files", "message"),
    [
        ("takes", take(1) | take(2), "does not say what its recordings show"),
        ("monday", take(1) | take(2, "Frown"), "does not say what its recordings show"),
        ("stills", {"fear/1.jpg": b"\xff\xd8\xff"}, "fear is a folder of photos"),
        ("20250101_Smile_1", {"a.csv": weights(1)}, "is one recording"),
    ],
)
def test_a_folder_s_name_is_no_label_where_that_is_plain(put, name, files, message):
    with pytest.raises(FileError, match=message):
        read_clips(put(name, files))


def test_one_recording_is_asked_for_by_name(put):
    folder = put("takes", take(1) | take(2))
    with pytest.raises(
        FileError, match="2 recordings; name one: 20250101_Smile_1/Smile_1_iPhone_cal"
    ):
        read_recording(folder)
    with pytest.raises(FileError, match="side file .* name the take's folder"):
        read_recording(folder / "20250101_Smile_1" / "take.json")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\xff\xd8\xff\xe1", "a photo; only `recognise`"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "a photo"),
        (b"\0\0\0\x18ftypheic", "a HEIC"),
        (b"\0\0\0\x18ftypM4A ", "a sound file"),
        (b"RIFF\n\0\0\0WAVEfmt ", "a sound file"),
        (b"GIF89a", "a GIF"),
        (b"%PDF-1.7\n", "a PDF"),
        (zipped({"xl/workbook.xml": ""}), "an Excel workbook; save the table as CSV"),
        (zipped(take(1) | take(2)), "a zip archive; unpack it"),
        (zipped(take(1))[:200], "a zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_named_for_what_it_is(write, content, kind):
    for read in (read_recording, read_clips):
        with pytest.raises(FileError, match=f"take.csv: is {kind}"):
            read(write("take.csv", content))
