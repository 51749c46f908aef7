import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.files.atomic import replacing


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left on device"), FileError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(write, failure, raised):
    path = write("kept", "old")

    def fail():
        with replacing(path) as stream:
            stream.write(b"half")
            raise failure

    with pytest.raises(raised):
        fail()
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_link_is_written_through(write, tmp_path):
    (tmp_path / "link").symlink_to(write("target", "old"))
    with replacing(tmp_path / "link") as stream:
        stream.write(b"new")
    assert (tmp_path / "target").read_text() == "new"


def test_a_file_keeps_its_permissions_and_may_have_the_longest_name(write):
    (path := write("n" * 255, "old")).chmod(0o600)
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
