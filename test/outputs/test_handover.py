import numpy as np
import pytest

from face_behaviour.outputs.servos.handover import KEPT_FOR, Handover, Left

LEFT = Left(np.array([0.25, -0.5]), held=True)


@pytest.fixture(autouse=True)
def runtime_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


def test_only_a_prompt_successor_on_the_same_head_takes_over():
    Handover("/ada", ["jaw", "neck"]).write(LEFT, 100.0)
    position, held = Handover("/ada", ["jaw", "neck"]).read(101.0)
    assert (position.tolist(), held) == ([0.25, -0.5], True)
    assert Handover("/ada", ["jaw", "neck"]).read(100.0 + KEPT_FOR) is None
    assert Handover("/ada", ["neck", "jaw"]).read(101.0) is None
    assert Handover("/milo", ["jaw", "neck"]).read(101.0) is None


def test_a_link_in_its_place_is_not_written_through(tmp_path, write):
    Handover("/ada", ["jaw", "neck"]).close()
    (file,) = tmp_path.iterdir()
    precious = write("precious", "kept")
    file.unlink()
    file.symlink_to(precious)
    handover = Handover("/ada", ["jaw", "neck"])
    handover.write(LEFT, 100.0)
    assert (handover.read(100.0), precious.read_text()) == (None, "kept")
