import json

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("mediapipe")

from kit import film

from face_behaviour.core.errors import FileError
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.photo import read_photo

ORIENTATION = 0x0112  # the EXIF tag


def portrait(**pose):
    return Image.fromarray(film.portrait(**pose)).resize((200, 200))


def test_a_photo_is_turned_as_its_exif_data_says(tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    portrait().rotate(90).save(tmp_path / "phone.jpg", exif=exif)
    (face,) = read_photo(tmp_path / "phone.jpg", ReadOptions()).landmarks
    _, left, up = face[27] - face[8]
    assert up > 10 * abs(left)


def test_a_grey_photo_of_16_bits_is_read_with_a_model_file(tmp_path):
    Image.fromarray(np.asarray(portrait().convert("L")).astype(np.uint16) * 256).save(
        tmp_path / "a.png"
    )
    options = ReadOptions(tracker_model=film.task_file(tmp_path / "model.task"))
    assert read_photo(tmp_path / "a.png", options).landmarks[0, 27, 1] == pytest.approx(100, abs=8)


def test_the_largest_of_five_small_faces_is_taken(data, caplog):
    read_photo(data / "footage" / "five_faces.jpg", ReadOptions())
    assert "5 faces, and the largest is taken, number 4" in caplog.text


def test_a_useless_photo_is_refused_with_its_cause(tmp_path, write):
    Image.new("RGB", (99, 99)).save(tmp_path / "wall.bmp")
    with pytest.raises(FileError, match="no face is found"):
        read_photo(tmp_path / "wall.bmp", ReadOptions())
    with pytest.raises(FileError, match="damaged"):
        read_photo(write("cut.bmp", (tmp_path / "wall.bmp").read_bytes()[:99]), ReadOptions())


def test_recognise_reads_a_photo_alone_or_beside_one_at_rest(run, tmp_path):
    portrait().save(tmp_path / "calm.webp")
    portrait(smile=1.0).save(tmp_path / "smile.tiff")
    status, output, errors = run("recognise", "calm.webp")
    assert (status, output.split()[0]) == (0, "neutral")
    assert "--rest" in errors
    result = json.loads(run("recognise", "smile.tiff", "--rest", "calm.webp", "--json")[1])
    assert (result["label"], result["mode"], result["frame"]) == ("happiness", "differential", 0)
    (tmp_path / "weights.csv").write_text("time,jawOpen\n0,0\n")
    assert "only one of them has" in run("recognise", "calm.webp", "--rest", "weights.csv")[2]
