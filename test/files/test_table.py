import numpy as np
import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.files.table import Table
from face_behaviour.files.text import read_text

CLEAN = "time,Jaw Open\n0.0,1250.5\n0.5,-0.25\n1.0,\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def numbers(write):
    def numbers(content, decimal=None):
        path = write("t.csv", content)
        table = Table.find(path, read_text(path, 999), lambda keys: "jaw_open" in keys, decimal)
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
        SEMICOLONS.replace("-0,25", "-0.25"),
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


def test_a_last_row_that_was_cut_off_is_left_out_with_a_warning(numbers, caplog):
    assert len(numbers(CLEAN + "1.5")) == 3
    assert "t.csv:5: the row is cut short" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("-0.25", "wide"), ":3: column 'Jaw Open' has 'wide'"),
        (CLEAN.replace(".", ","), ":2: the row has 4 cells .* decimal commas"),
        (CLEAN.replace("0.5,-0.25", "0.5"), ":3: the row has 1 cells"),
        ("time,jaw_open\n", "has no rows"),
    ],
)
def test_a_wrong_table_is_refused_at_its_line(numbers, content, message):
    with pytest.raises(FileError, match=message):
        numbers(content)
