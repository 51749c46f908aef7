import json
import shutil
from pathlib import Path

import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.servos.handover import Handover, digest, read_state

STORED = Path(__file__).parents[1] / "stored" / "handover_v1.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return tmp_path / "face_behaviour" / "servos"


def left(*outputs):
    handover = Handover(outputs)
    handover.close()
    return handover.held, handover.positions


def test_the_next_node_gets_the_last_commands_and_the_hold_of_the_outputs_that_it_shares():
    first = Handover(["/jaw", "/neck"])
    first.record("/jaw", {"jaw": 0.123456789})
    first.record("/neck", {"neck": -0.5})
    first.record("/jaw", {"jaw": 0.25})
    first.hold(True)
    first.close()
    assert left("/neck", "/jaw") == (True, {"jaw": 0.25, "neck": -0.5})
    assert left("/neck", "/ear") == (True, {"neck": -0.5})
    assert left("/ear") == (False, {})


def test_an_output_has_one_owner_and_a_refused_node_keeps_no_lock():
    first = Handover(["/neck"])
    with pytest.raises(BlockingIOError) as refusal:
        Handover(["/jaw", "/neck"])
    first.close()
    assert (refusal.value.filename, left("/jaw", "/neck")) == ("/neck", (False, {}))


def test_a_stored_hold_outlives_a_reboot_and_a_position_that_was_not_held_does_not(folder):
    folder.mkdir(parents=True)
    shutil.copy(STORED, folder / f"{digest('domain 0 /face/joint_commands')}.json")
    assert left("domain 0 /face/joint_commands") == (True, {"jaw": 0.25, "neck_yaw": -0.5})
    assert read_state(json.dumps(json.loads(STORED.read_text()) | {"held": False}).encode()) == (
        False,
        {},
    )


@pytest.mark.parametrize("content", [b"\0\0\0", b"[]", b'{"held": false, "positions": {"a": NaN}}'])
def test_a_damaged_file_counts_as_a_hold(content):
    assert read_state(content) == (True, {})


def test_a_home_that_cannot_be_written_loses_no_handover(tmp_path, monkeypatch, write):
    monkeypatch.setenv("XDG_STATE_HOME", str(write("file", "")))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    first = Handover(["/jaw"])
    first.record("/jaw", {"jaw": 0.25})
    first.close()
    assert left("/jaw") == (False, {"jaw": 0.25})


def test_a_link_in_its_place_is_not_written_through(folder, write):
    left("/jaw")
    (file,) = folder.iterdir()
    file.unlink()
    file.symlink_to(precious := write("precious", "kept"))
    with pytest.raises(FileError, match="cannot be opened"):
        Handover(["/jaw"])
    assert precious.read_text() == "kept"
