import random
import shutil
import struct

import pytest
from kit import foreign_bags as foreign
from kit.foreign_bags import FORMATS, STRING, cdr, lines, texts

from face_behaviour.bags.reader import Bag
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FaceBehaviourError, FileError


def ours(place, content, name="a.mcap"):
    with BagWriter(place / name) as out:
        out.add("/chat", STRING)
        for time, text in content:
            out.write("/chat", time, cdr(text))
    return place / name


WRITERS = {**FORMATS, "ours": ours, "our sqlite3": lambda *given: ours(*given, "a.db3")}


def noisy(count):
    """Text that does not compress away."""
    chance = random.Random(0)
    return [(time, chance.randbytes(len(text) // 2).hex()) for time, text in lines(count, 0, 600)]


@pytest.mark.parametrize("kind", WRITERS)
def test_a_bag_that_is_cut_anywhere_is_read_as_far_as_it_is_whole(kind, tmp_path, caplog):
    content = noisy(800 if kind == "file zstd" else 200)  # a block of zstd is 128 KiB
    path = WRITERS[kind](tmp_path, content)
    whole, counts = path.read_bytes(), []
    cuts = [3, 20, 120, *range(4096, len(whole), len(whole) // 16), 9 * 4096, len(whole) - 1]
    for cut in sorted(cuts):
        path.write_bytes(whole[:cut])
        caplog.clear()
        try:
            found = texts(path)
        except FileError:
            assert cut < 0.35 * len(whole)
            continue
        assert len(caplog.records) == 1
        assert found == sorted(set(found) & set(content))
        assert len(found) / len(content) > cut / len(whole) - 0.3
        counts.append(len(found))
    assert counts == sorted(counts)


@pytest.mark.parametrize("kind", ["mcap folder", "mcap zstd", "sqlite3", "ros1", "ours"])
def test_an_end_that_was_never_written_reads_as_zeros(kind, tmp_path, caplog):
    content = noisy(200)
    path = WRITERS[kind](tmp_path, content)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 8192 * 4096].ljust(len(whole), b"\0"))
    with Bag(path) as bag:
        found = [(entry.time, entry.cdr()) for entry in bag.messages(["/chat"])]
    assert len(set(found) & {(time, cdr(text)) for time, text in content}) > 50
    assert len(caplog.records) == 1


@pytest.mark.parametrize("kind", WRITERS)
def test_garbled_bytes_are_never_more_than_bad_input(kind, tmp_path):
    path = WRITERS[kind](tmp_path, lines(6))
    whole, chance, read = path.read_bytes(), random.Random(2), 0
    places = [
        place
        for place, byte in enumerate(whole)
        if byte != ord(" ") and any(whole[place : place + 8])
    ]
    for _ in range(25):
        garbled = bytearray(whole)
        garbled[chance.choice(places)] = chance.randrange(256)
        path.write_bytes(garbled)
        try:
            read += len(texts(path))
        except FaceBehaviourError as error:
            assert "\n" not in str(error)  # noqa: PT017 - either outcome is right
    assert read or kind == "file zstd"


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("harm", ["no metadata", "cut metadata", "no last file", "empty last file"])
def test_a_folder_that_lacks_a_part_is_read_with_one_warning(storage, harm, tmp_path, caplog):
    content = lines(11)
    files = foreign.split(tmp_path / "run", [content[:5], content[5:10], content[10:]], storage)
    harmed = tmp_path / "run/metadata.yaml" if "metadata" in harm else files[-1]
    if harm.startswith("no"):
        harmed.unlink()
    else:
        harmed.write_bytes(harmed.read_bytes()[: 50 if "cut" in harm else 0])
    assert texts(tmp_path / "run") == (content if "metadata" in harm else content[:10])
    (warning,) = caplog.messages
    assert harmed.name in warning


def test_messages_left_in_the_write_ahead_log_are_read_from_a_copy(tmp_path, caplog):
    content = lines(30)
    (tmp_path / "live").mkdir()
    messages = [("/chat", STRING, time, cdr(text)) for time, text in content]
    with foreign.humble(tmp_path / "live/a_0.db3", messages, "WAL"):
        left = shutil.copytree(tmp_path / "live", tmp_path / "left")
    before = {file: file.read_bytes() for file in left.iterdir()}
    assert texts(left) == content
    assert len(caplog.records) == 1
    assert before == {file: file.read_bytes() for file in left.iterdir()}


def test_the_chunk_that_ros1_left_open_is_read(tmp_path):
    content = lines(5)
    path = foreign.ros1(tmp_path / "a.bag.active", content)
    data = bytearray(path.read_bytes())
    struct.pack_into("<Q", data, data.index(b"index_pos=") + 10, 0)
    chunk = data.index(b"op=\5") - 8  # the first field of its header, after two lengths
    length_at = chunk + 4 + struct.unpack_from("<I", data, chunk)[0]
    (length,) = struct.unpack_from("<I", data, length_at)
    struct.pack_into("<I", data, length_at, 0)
    path.write_bytes(data[: length_at + 4 + length - 1])
    assert texts(path) == content[:4]
