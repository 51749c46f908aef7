import errno
import os

import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.files.yaml_tree import LARGEST_YAML
from face_behaviour.web.editor.edits import BLANK
from face_behaviour.web.editor.storage import ChangedOnDiskError, CharacterFile

OLD = "name: ada\r\n"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "ada.yaml").write_bytes(OLD.encode())
    return CharacterFile(path)


def refused(file, text, why):
    with pytest.raises(FileError, match=why):
        file.save(text, file.read()[1])
    assert file.path.read_bytes() == OLD.encode()
    assert list(file.path.parent.iterdir()) == [file.path]


def test_a_link_stays_a_link_and_its_file_is_saved(file, tmp_path):
    (link := tmp_path / "link.yaml").symlink_to(file.path)
    linked = CharacterFile(link)
    linked.save(BLANK, linked.read()[1])
    assert (link.is_symlink(), file.path.read_text()) == (True, BLANK)


def test_a_full_disk_leaves_the_old_file(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    refused(file, BLANK, "No space left")


@pytest.mark.parametrize("folder", [False, True])
def test_what_is_read_only_is_left_alone(file, monkeypatch, folder):
    locked = file.path.parent if folder else file.path
    monkeypatch.setattr(os, "access", lambda path, _: path != locked)  # root may write anything
    refused(file, BLANK, "read-only")


def test_nothing_is_saved_that_is_too_large_to_open_again(file):
    refused(file, BLANK + "\n" * (LARGEST_YAML // 2), "limit of 2 MiB")


def test_a_change_made_while_the_disk_is_busy_is_kept(file, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: file.path.write_text("name: eve\n"))
    with pytest.raises(ChangedOnDiskError):
        file.save(BLANK, file.read()[1])
    assert file.path.read_text() == "name: eve\n"
