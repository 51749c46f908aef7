import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from kit.disks import contents, full_disk, unprivileged
from kit.examples import ada

from face_behaviour import Character
from face_behaviour.core.errors import FileError
from face_behaviour.mind.database import Database
from face_behaviour.mind.person import Person

VERSION_1 = Path(__file__).parents[1] / "stored" / "memory_v1.db"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path / "memory.db"))


def remembered(path):
    with closing(Database(path)) as database:
        return dict(database.memory.people), dict(database.memory.labels)


def test_a_memory_of_schema_version_1_opens_whole(path):
    people, labels = remembered(path)
    assert labels == {"thunder": {"fear": 1.0}}
    assert (people["sam"].affection, people["sam"].familiarity) == ({"fear": 1.0}, 0.4)
    assert people["sam"].episodes[0].after == pytest.approx((-0.125, -0.15))


def test_all_that_was_learned_comes_back_also_under_another_character(tmp_path, built_in):
    file = tmp_path / "new.db"
    with Character(ada(learn=True, relationships=True), built_in, memory=file) as first:
        for source in ("b", "Zoë'; --", "a", "b"):
            first.perceive("boo", 1.8e9, source, weights={"fear": 0.5})
    with Character.load("grumpy", memory=file) as other:  # it has no fear
        other.perceive("gift", 0.0, "c")
    people, labels = remembered(file)
    assert list(people) == ["zoë'; --", "a", "b", "c"]
    assert people["b"] == first.mind.memory.people["b"]
    assert labels == {"boo": {"fear": 0.5}}
    assert file.stat().st_mode & 0o077 == 0


def test_someone_forgotten_is_nowhere_in_the_files(tmp_path, built_in):
    with Character(
        ada(learn=True, relationships=True), built_in, memory=tmp_path / "m.db"
    ) as character:
        for n in range(400):
            character.mind.memory.people.put(f"other{n}", Person({"fear": 1}, 1))
        character.perceive("gift", 0.0, "secret_name")
        character.forget("nobody")
        assert b"secret_name" in (tmp_path / "m.db").read_bytes()
        assert character.forget("Secret_Name")
        assert not any(b"secret_name" in file.read_bytes() for file in tmp_path.iterdir())
    assert len(remembered(tmp_path / "m.db")[0]) == 400


WRITER = """
import itertools, sys, time
from face_behaviour.mind.database import Database
from face_behaviour.mind.person import Person
people = Database(sys.argv[1]).memory.people
for n in itertools.count():
    people.put(str(n), Person({"fear": 1}, 1))
    time.sleep(0.001)
"""


def test_a_kill_in_mid_writing_keeps_all_that_was_stored_unasked(tmp_path):
    remembered(file := tmp_path / "m.db")  # makes the tables
    with (
        subprocess.Popen([sys.executable, "-c", WRITER, file]) as writer,
        closing(sqlite3.connect(file, timeout=40)) as reader,
    ):
        counts = {0}
        while len(counts) < 3 and writer.poll() is None:  # until it has written twice
            counts.add(len(reader.execute("SELECT name FROM people").fetchall()))
            time.sleep(0.02)
        writer.send_signal(signal.SIGKILL)
    people, _ = remembered(file)
    assert len(people) >= max(counts) > 0
    assert people.keys() == set(map(str, range(len(people))))


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_text("my notes"), "is corrupt, or is not a memory"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "is corrupt"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "is not a memory"),
        (lambda path: run_sql(path, "PRAGMA user_version = 2"), "schema version 2"),
        (lambda path: run_sql(path, "DROP TABLE labels"), "is corrupt"),
        (lambda path: run_sql(path, "UPDATE people SET affection = '[1'"), "is corrupt"),
        (lambda path: run_sql(path, """UPDATE labels SET weights = '{"a": NaN}'"""), "is corrupt"),
    ],
    ids=range(7),
)
def test_a_corrupt_foreign_or_newer_file_is_refused_and_left_untouched(path, harm, message):
    harm(path)
    before = path.read_bytes()
    with pytest.raises(FileError, match=message):
        Database(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_file_that_another_program_or_another_mind_holds_is_refused(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(FileError, match="is locked"):
            Database(path)
    with closing(Database(path)), pytest.raises(FileError, match="is locked"):
        Database(path)


def test_what_cannot_be_written_for_a_while_is_said_once_and_written_later(path):
    warnings = []
    with closing(Database(path, warnings.append)) as database:
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            database.memory.people.put("late", Person())
            for _ in range(2):
                with pytest.raises(FileError, match="cannot be written"):
                    database.scrub().result()
    assert len(warnings) == 1
    assert "late" in remembered(path)[0]


def test_numpys_numbers_are_stored_and_a_closed_memory_does_not_pretend_to_forget(
    tmp_path, built_in
):
    with Character(
        ada(learn=True, relationships=True), built_in, memory=tmp_path / "m.db"
    ) as character:
        character.perceive("boo", np.float32(1), "sam", np.float32(0.5), {"fear": np.float32(0.5)})
    assert [list(part) for part in remembered(tmp_path / "m.db")] == [["sam"], ["boo"]]
    with pytest.raises(FileError, match="is closed"):
        character.forget("sam")


def test_closing_while_locked_says_what_is_lost(path):
    warnings = []
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        with closing(Database(path, warnings.append)) as database:
            other.execute("BEGIN EXCLUSIVE")
            database.memory.people.put("late", Person())
    assert "the last changes are lost" in warnings[-1]


def test_on_a_full_disk_no_memory_is_begun_and_none_is_called_corrupt(tmp_path):
    with full_disk(100), pytest.raises(FileError, match="new.db: cannot be opened for writing"):
        Database(tmp_path / "new.db")
    assert not contents(tmp_path)


def test_a_disk_that_stays_full_loses_only_the_last_changes(path):
    before, warnings = remembered(path), []
    with full_disk(path.stat().st_size), closing(Database(path, warnings.append)) as database:
        for number in range(500):
            database.memory.people.put(f"visitor {number}", Person())
    assert "the last changes are lost" in warnings[-1]
    assert remembered(path) == before


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_memory_is_named_and_left_untouched(path, locked):
    (path if locked == "file" else path.parent).chmod(0o555)
    program = "import sys; from face_behaviour import Character"
    program += "\nwith Character.load(memory=sys.argv[1]) as milo: milo.perceive('gift', 0, 'kim')"
    command = unprivileged(sys.executable, "-c", program, path)
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert re.search("memory.db: cannot be (opened for writing|written) .*readonly", errors)
    assert contents(path.parent) == {path: VERSION_1.read_bytes()}
