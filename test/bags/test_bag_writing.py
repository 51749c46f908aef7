import array
import shutil
import sys

import numpy as np
import pytest
from kit import our_messages
from kit.foreign_bags import STRING, cdr, texts
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from rosbags.highlevel import AnyReader

from face_behaviour.bags import libraries
from face_behaviour.bags.reader import Bag
from face_behaviour.bags.types import make, serialise
from face_behaviour.bags.writer import BagWriter, check_output
from face_behaviour.core.errors import FileError, InputError, MissingExtraError
from face_behaviour.files.shipped import shipped_message

OUTPUTS = ["a.mcap", "a.db3", "a"]


def say(path, text, **options):
    with BagWriter(path, **options) as out:
        out.add("/chat", STRING, latched=True)
        out.write("/chat", 1, make(STRING, data=text))


def test_the_mcap_library_decodes_every_type_in_msg(tmp_path):
    with BagWriter(tmp_path / "a.mcap") as out:
        our_messages.write_all(out)
    with (tmp_path / "a.mcap").open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True, decoder_factories=[DecoderFactory()])
        found = {c.topic[1:]: message for _, c, _, message in reader.iter_decoded_messages()}
        assert reader.get_summary().statistics.message_count == len(found)
    assert set(found) == {file.stem for file in shipped_message("Mood").parent.glob("*.msg")}
    for name, fields in our_messages.FIELDS.items():
        assert our_messages.plain(found[name], fields) == fields


@pytest.mark.parametrize("name", OUTPUTS)
def test_rosbags_reads_the_output_with_its_definitions_and_latching(name, tmp_path):
    with BagWriter(tmp_path / name) as out:
        our_messages.write_all(out)
        out.add("/chat", STRING, latched=True)
    with AnyReader([tmp_path / name]) as reader:
        found = {
            c.topic[1:]: reader.deserialize(data, c.msgtype) for c, _, data in reader.messages()
        }
        kinds = {c.topic: c.ext.offered_qos_profiles[0].durability.name for c in reader.connections}
    assert (kinds["/chat"], kinds["/Mood"]) == ("TRANSIENT_LOCAL", "VOLATILE")
    for type_name, fields in our_messages.FIELDS.items():
        assert our_messages.plain(found[type_name], fields) == fields


def test_fields_take_their_defaults_and_any_kind_of_array():
    step = make("face_behaviour/msg/Step")
    assert (step.expression, step.intensity, step.hold) == ("", 1.0, -1.0)
    assert make("geometry_msgs/msg/Pose").orientation.w == 1
    kind = "face_behaviour/msg/Landmarks"
    forms = [1, 2, 3], array.array("d", [1, 2, 3]), np.array([[1.0, 2.0, 3.0]])
    assert len({serialise(make(kind, xyz=form), kind) for form in forms}) == 1
    with pytest.raises(InputError, match="did you mean 'layout'"):
        make(kind, layot="x")
    with pytest.raises(InputError, match="'lab/msg/None' is unknown"):
        make("lab/msg/None")


def test_a_stream_writes_what_the_serialiser_would(tmp_path):
    kind, rows = "sensor_msgs/msg/JointState", [[0.5, 1.0], [2.0, 3.0], [], [4.0]]
    with BagWriter(tmp_path / "a.mcap") as out:
        write = out.stream("/j", make(kind, name=["jaw", "lid"], effort=[7.0]), "position")
        for second, row in enumerate(rows):
            write(second * 10**9 + 5, row)
    with Bag(tmp_path / "a.mcap") as bag:
        for (second, row), entry in zip(enumerate(rows), bag.messages(["/j"]), strict=True):
            stamp = make("builtin_interfaces/msg/Time", sec=second, nanosec=5)
            header = make("std_msgs/msg/Header", stamp=stamp)
            expected = make(kind, header=header, name=["jaw", "lid"], position=row, effort=[7.0])
            assert entry.cdr() == serialise(expected, kind)


@pytest.mark.parametrize("name", OUTPUTS)
def test_the_same_input_gives_the_same_bytes(name, tmp_path):
    def written():
        say(tmp_path / name, "x", force=True)
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    assert written() == written()


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_bag_is_replaced_only_by_force_and_only_by_a_whole_one(name, tmp_path):
    say(tmp_path / name, "old")
    with pytest.raises(FileError, match="--force"):
        say(tmp_path / name, "new")
    with pytest.raises(InputError, match="not a valid"):
        say(tmp_path / name, 5, force=True)
    assert texts(tmp_path / name) == [(1, "old")]
    say(tmp_path / name, "new", force=True)
    assert texts(tmp_path / name) == [(1, "new")]
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_force_deletes_nothing_but_a_bag(tmp_path, write):
    say(tmp_path / "annotated", "x")
    (tmp_path / "results").mkdir()
    say(tmp_path / "results/monday.mcap", "x")
    for path, problem in [
        (write("annotated/notes.txt", "mine").parent, "holds notes.txt"),
        (tmp_path / "results", "not a bag"),
        (write("photos/metadata.yaml", "camera: 1").parent, "not a bag"),
        (write("thesis.tex", "mine"), "not a ROS 2 bag"),
        (tmp_path / "absent/a.mcap", "there is no folder"),
    ]:
        with pytest.raises(FileError, match=problem):
            check_output(path, force=True)


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_live_bag_holds_all_that_was_flushed(name, tmp_path):
    (tmp_path / "live").mkdir()
    with BagWriter(tmp_path / "live" / name, live=True) as out:
        out.add("/chat", STRING)
        out.write("/chat", 1, cdr("kept"))
        out.flush()
        out.write("/chat", 2, cdr("lost"))
        shutil.copytree(tmp_path / "live", tmp_path / "killed")
    assert texts(tmp_path / "killed" / name) == [(1, "kept")]


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_live_bag_replaces_the_old_one_when_its_first_message_is_on_the_disk(name, tmp_path):
    say(path := tmp_path / name, "old")
    with BagWriter(path, force=True, live=True) as out:
        out.flush()
        assert [file.name for file in tmp_path.iterdir()] == [name]  # as a kill would leave it
    assert (out.in_place, texts(path)) == (False, [(1, "old")])
    with BagWriter(path, force=True, live=True) as out:
        out.add("/chat", STRING)
        out.flush()
        out.write("/chat", 1, cdr("first"))
        assert texts(path) == [(1, "old")]
        out.flush()
        assert texts(path) == [(1, "first")]
        out.write("/chat", 2, cdr("second"))
    assert texts(path) == [(1, "first"), (2, "second")]
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("name", OUTPUTS)
def test_only_its_owner_can_read_a_bag_from_its_first_byte(name, live, tmp_path):
    def open_to_others():
        return [file for file in tmp_path.rglob("*") if file.stat().st_mode & 0o077]

    with BagWriter(tmp_path / name, live=live) as out:
        out.add("/chat", STRING)
        out.write("/chat", 1, cdr("a name"))
        assert not open_to_others()
    assert not open_to_others()
    (tmp_path / name).chmod(0o755)
    say(tmp_path / name, "new", force=True, live=live)
    assert not open_to_others()


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rosbags.typesys", None)
    libraries.library.cache_clear()
    for use in (Bag, BagWriter):
        with pytest.raises(MissingExtraError, match="pip install rosbags"):
            use(tmp_path / "a.mcap")
