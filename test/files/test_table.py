import tracemalloc

import numpy as np
import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.files.table import Table
from face_behaviour.files.text import TextFile, read_text
from face_behaviour.recordings.read import read_recording

CLEAN = "time,Jaw Open\n0.0,1250.5\n0.5,-0.25\n1.0,\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def numbers(write):
    def numbers(content, decimal=None):
        path = write("t.csv", content)
        table = Table.find(path, TextFile(path, 999), lambda keys: "jaw_open" in keys, decimal)
        return table.numbers([table.column("time"), table.column("jaw_open")])

    return numbers


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        SEMICOLONS,
        SEMICOLONS.replace("\n", ";\n").replace("Open;", "Open;Notes, if any"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("Open\n", "Open\ns,(mm)\n"),
        CLEAN.replace("Open\n", "Open\ns,mm2\n"),
        CLEAN.replace("Open\n", "Open\n,-\n"),
        SEMICOLONS.replace("-0,25", "-0.250"),
        CLEAN.replace("-0.25", "-25%"),
        CLEAN.replace("\n", ",\n").replace("-0.25,", "-0.25,a blink"),
        "A test of jaw_open today\njaw_open\n" + CLEAN,
        CLEAN.replace("Open\n", "Open\ns,0-1\n").replace("0.5,", "time,Jaw Open\ns,0-1\n0.5,"),
        CLEAN.replace("Open\n", "Open\nZeit,Kiefer\ns,0-1\n"),
        f"```\n{CLEAN}```\n",
        CLEAN.replace("1.0,", "1.0"),
        CLEAN + "\0" * 99,
        CLEAN + "Exported today,\n",
        CLEAN + "Exported today\nby Sam,\n",
        CLEAN + ",1250.25\n",
        "time,jaw_open,\n0,1250.5,0\n0.5,-0.25,1\n1,,2\n",
        CLEAN + "Total,1250.25\nMean:,625.125\n",
        "time,jaw_open,time\n0,1250.5,0\n0.5,-0.25,0.5\n1,,1\n",
        "who,time,jaw_open\nMax,0,1250.5\nMax,0.5,-0.25\nMax,1,\n",
        "sep=;\n" + SEMICOLONS.replace("1250", "1.250"),
        CLEAN.upper().replace(",", " , "),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Take 1, by the window\nExported: today\n\n" + CLEAN,
        "# " + CLEAN + "# the end\n",
        CLEAN.replace("1250.5", '"1,250.5"').replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("0.5,", "time,Jaw Open\n0.5,").replace("1.0,", "1.0,NA"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(numbers, content):
    np.testing.assert_equal(numbers(content), [[0, 1250.5], [0.5, -0.25], [1, np.nan]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_letters_keep_their_accents_in_each_encoding_of_the_manual(write, encoding):
    assert read_text(write("t.csv", "olá,5 €\r\n".encode(encoding)), 99) == "olá,5 €\n"


def test_a_mark_that_could_be_either_is_settled_by_the_option(numbers):
    text = "time;jaw_open\n1;1,234\n"
    with pytest.raises(FileError, match=":2: 1,234 may have .* give --decimal"):
        numbers(text)
    assert (numbers(text, "comma")[0, 1], numbers(text, "point")[0, 1]) == (1.234, 1234)


@pytest.mark.parametrize("last", ["1.5", "1.5,2.5e-", "1.5\0\0\0"])
def test_a_last_row_that_was_cut_off_is_left_out_with_a_warning(numbers, caplog, last):
    assert len(numbers(CLEAN + last)) == 3
    assert "t.csv:5: the row is cut short" in caplog.text


@pytest.mark.parametrize(
    "unit",
    [
        *("0-1", "0..1", "[0,1]", '"[0, 1]"', "0 to 1", "0.0\N{EN DASH}1.0", "-1...1", "0-100 %"),
        *("1/s", "m/s2", "m/s²", "%", "x100", "10^-3 m", "1", "(1)", "30 fps", "a.u.", "°", "±1"),
    ],
)
def test_a_row_of_units_is_passed_over_in_silence(numbers, caplog, unit):
    np.testing.assert_equal(numbers(CLEAN.replace("Open\n", f"Open\ns,{unit}\n")), numbers(CLEAN))
    assert not caplog.text


@pytest.mark.parametrize("row", ["0.0x,12.5x", "#REF!,#REF!", "Sekunden,Anteil", "0.0s,0.5mm"])
def test_a_first_row_that_may_be_damaged_data_is_named(numbers, caplog, row):
    assert len(numbers(CLEAN.replace("Open\n", f"Open\n{row}\n"))) == 3
    assert "t.csv:2: the row has words for numbers" in caplog.text


def test_a_row_of_units_may_have_a_few_numbers(numbers, caplog):
    text = "time,count,jaw_open\nZeit,61,von 0 bis 1\n0,61,0.5\n1,61,0.25\n"
    assert numbers(text).tolist() == [[0, 0.5], [1, 0.25]]
    assert "t.csv:2: the row has words for numbers" in caplog.text


@pytest.mark.parametrize(
    ("jaws", "kept"),
    [([0.2, 0.3, 0.4, 0.3, 1.2], 4), ([0, 0.5, 0, 0.5], 4), ([0, 0, 0, 0, 0.001], 5)],
)
def test_sums_without_a_label_are_left_out_but_keyframes_that_add_up_are_not(numbers, jaws, kept):
    times = [*range(len(jaws) - 1), sum(range(len(jaws) - 1))]
    rows = "".join(f"{time},{jaw}\n" for time, jaw in zip(times, jaws, strict=True))
    assert numbers("time,jaw_open\n" + rows)[:, 1].tolist() == jaws[:kept]


@pytest.mark.parametrize(
    ("first", "kept"),
    [
        ("path,text,0-based frames", False),
        ("-,-,-", False),
        (",,(from 0)", False),
        ("s,s,emotion", False),
        ("take,happiness,", True),
        ("s.csv,x,frames", True),
        ("S005/001,fear,twenty", True),
    ],
)
def test_a_table_of_texts_loses_only_a_row_of_units(first, kept):
    table = Table.find(
        "t", f"file,label,peak\n{first}\nb.csv,fear,3\n", lambda keys: "file" in keys
    )
    assert [row.line for row in table.rows()] == [2, 3][not kept :]


def test_a_long_table_is_read_in_little_more_memory_than_its_numbers(write, monkeypatch):
    monkeypatch.setattr("face_behaviour.files.text._PIECE", 2**12)
    path = write(
        "t.csv", "Größe\r\n" + "a;" * 99 + "b\r\n" + ("-0,123456789;" * 99 + "1\r\n") * 500
    )
    TextFile(path, 2**20)  # imports its library
    tracemalloc.start()
    first = Table.find(path, TextFile(path, 2**20), lambda keys: "b" in keys).values("b")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first.tolist() == [1] * 500
    assert peak < 1.5 * 500 * 100 * 8


def test_a_first_row_without_a_face_may_stop_before_the_time(write):
    with pytest.raises(FileError, match=":2: the row has no time"):
        read_recording(write("t.csv", "frame,time,jawOpen\n0\n1,0.1,0.5\n"))


def test_live_links_rows_without_a_face_are_failed_tracking(write, caplog):
    rows = ["0:0:0:56,0", "0:0:0:57,2,0.5,0.1", "0:0:0:58,0,", "0:0:0:59,2,0.7,0", "0:0:1:00,0"]
    text = "\n".join(["Timecode,BlendShapeCount,JawOpen,HeadYaw", *rows, ""])
    weights = read_recording(write("t.csv", text)).weights
    assert np.isnan(weights).all(axis=1).tolist() == [True, False, True, False, True]
    assert not caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("-0.25", "wide"), ":3: column 'Jaw Open' has 'wide'"),
        (CLEAN.replace(".", ","), ":2: the row has 4 cells .* decimal commas"),
        ("time,jaw_open,b\n0,0,0\n1,0.5\n2,0,0\n", ":3: the row has 2 cells"),
        ("time,jaw_open,b\n0,0,0\n1,0.5\n2,0.5\n", ":3: the row has 2 cells"),
        (CLEAN.replace("0.5,-", '"0.5,-'), "unclosed quote"),
        (CLEAN.replace("1250.5", "0-1"), ":2: column 'Jaw Open' has '0-1'"),
        (CLEAN.replace("0.0,", "s,"), ":2: column 'time' has 's'"),
        (CLEAN.replace("-0.25", "#DIV/0!"), ":3: column 'Jaw Open' has '#DIV/0!'"),
        (CLEAN.replace("-0.25", '"0,250"'), ":3: column 'Jaw Open' has '0,250'"),
        ("time,jaw_open,Jaw Open\n0,0,0\n1,0.5,0.2\n", ":3: has the column 'jaw_open' twice"),
        ("time,jaw_open,,\n0,5,0,25\n", ":2: the row has 4 cells .* name each column"),
        ("time,jaw_open,\n1,0,0.5\n", ":2: the row has 3 cells .* name each column"),
        ("time,jaw_open\n", "has no rows"),
    ],
)
def test_a_wrong_table_is_refused_at_its_line(numbers, content, message):
    with pytest.raises(FileError, match=message):
        numbers(content)


def test_a_long_file_stays_utf_8_where_a_character_lies_across_the_end_of_its_start(write):
    line = "ãããããããããã\n"
    lines = list(TextFile(write("long.csv", "olá\n" + line * 200_000), 2**30))
    assert (4 * 2**20 - len("olá\n".encode())) % len(line.encode()) % 2 == 1
    assert (lines[0], lines[-1]) == ("olá\n", line)
