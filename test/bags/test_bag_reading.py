import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from kit import foreign_bags as foreign
from kit import our_messages
from kit.foreign_bags import FORMATS, ROS1, ROS2, START, STRING, cdr, lines, texts
from rosbags import rosbag1

from face_behaviour.bags.definitions import full_text
from face_behaviour.bags.reader import Bag, Topic, is_bag
from face_behaviour.bags.types import make, serialise
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FileError, InputError


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_messages_in_time_order(kind, tmp_path, caplog):
    content = lines(200)
    path = FORMATS[kind](tmp_path, random.Random(1).sample(content, len(content)))
    for name in {
        path,
        *path.parent.glob("metadata.yaml"),
        path.parent if "a" in path.parts else path,
    }:
        assert is_bag(name)
        assert texts(name) == content
    with Bag(path) as bag:
        assert (bag.start, bag.end) == (content[0][0], content[-1][0])
        assert bag.topics == {"/chat": Topic("/chat", STRING, 200, kind.startswith("ros1"))}
        part = bag.messages(["/chat"], content[20][0], content[90][0])
        assert [(e.time, e.cdr()) for e in part] == [(t, cdr(text)) for t, text in content[20:90]]
        assert not list(bag.messages([]))
    assert not caplog.records


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_splits_are_merged_even_where_they_overlap(storage, tmp_path):
    content = lines(60)
    foreign.split(tmp_path / "run", [content[:40:2], content[1:40:2], content[40:]], storage)
    assert texts(tmp_path / "run") == content


@pytest.mark.parametrize(("name", "count"), [("1p_AA_eng_1", 918), ("bag_1_engaged", 432)])
def test_the_real_bags_decode_whole(data, name, count, caplog):
    with Bag(data / "bags" / name) as bag:
        assert len([entry.message for entry in bag.messages(bag.topics)]) == count
        assert any(entry.message.ids for entry in bag.messages(["/humans/faces/tracked"]))
        assert not bag.topics["/tf"].latched
        assert all(t.latched for t in bag.topics.values() if t.name == "/tf_static")
    assert not caplog.records


def test_remapping_renames_topics_and_namespaces(tmp_path):
    names = ["/robot/a", "/robot/b", "/robotic"]
    with foreign.humble(tmp_path / "a.db3", [(name, STRING, 1, cdr(name)) for name in names]):
        pass
    with Bag(tmp_path / "a.db3", {"/robot": "/face", "robot/b": "/c"}) as bag:
        found = {entry.topic: entry.message.data for entry in bag.messages(bag.topics)}
        assert found == {"/face/a": "/robot/a", "/c": "/robot/b", "/robotic": "/robotic"}
        assert bag.listing().startswith(f"/c ({STRING}), /face/a")
    with pytest.raises(FileError, match="no topic or namespace '/rob' to remap; it has /robot/a"):
        Bag(tmp_path / "a.db3", {"/rob": "/face"})


def test_definitions_that_a_bag_lacks_are_found_elsewhere(tmp_path, write, monkeypatch):
    write("prefix/share/lab/msg/Note.msg", "Inner inner  # nested\n")
    write("prefix/share/lab/msg/Inner.msg", "string text\n")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "prefix"))
    speech = serialise(make("hri_msgs/msg/LiveSpeech", locale="en_"), "hri_msgs/msg/LiveSpeech")
    messages = [
        ("/note", "lab/msg/Note", 1, cdr("hello")),
        ("/speech", "hri_msgs/msg/LiveSpeech", 2, speech),
        ("/speech", "hri_msgs/msg/LiveSpeech", 3, speech + cdr("en")[4:]),
        ("/other", "lab/msg/Other", 4, b"\0\1\0\0"),
        ("/chat", STRING, 5, b"\0\1\0\0\xff\xff"),
    ]
    with foreign.humble(tmp_path / "a.db3", messages), Bag(tmp_path / "a.db3") as bag:
        note, jazzy, humble, other, garbled = bag.messages(bag.topics)
    assert note.message.inner.text == "hello"
    assert (jazzy.message.locale, humble.message.language) == ("en_", "en")
    with pytest.raises(InputError, match="/other: the definition of lab/msg/Other is not in"):
        _ = other.message
    with pytest.raises(InputError, match="/chat: a message is not a valid"):
        _ = garbled.message


def test_each_topic_goes_by_its_own_definition(tmp_path):
    idl = "module lab { module msg { struct Note { string text; }; }; };"
    with BagWriter(tmp_path / "a.mcap") as out:
        for topic, kind, definition in [
            ("/a", "lab/msg/Broken", "?? what"),
            ("/b", STRING, "string renamed"),
            ("/c", STRING, full_text(STRING)),
            ("/d", "lab/msg/Note", f"{'=' * 80}\nIDL: lab/msg/Note\n{idl}"),
        ]:
            out.add(topic, kind, definition=definition)
            out.write(topic, 1, cdr("x"))
    with Bag(tmp_path / "a.mcap") as bag:
        broken, renamed, usual, note = bag.messages(bag.topics)
    assert renamed.message.renamed == usual.message.data == note.message.text == "x"
    assert broken.cdr() == cdr("x")
    with pytest.raises(InputError, match="cannot be understood"):
        _ = broken.message


def test_a_ros1_message_becomes_that_of_ros2(tmp_path):
    kind, types = "sensor_msgs/msg/JointState", ROS1.types
    header = types["std_msgs/msg/Header"](9, types["builtin_interfaces/msg/Time"](3, 4), "head")
    state = types[kind](header, ["jaw"], np.array([0.5]), np.zeros(0), np.zeros(0))
    with rosbag1.Writer(tmp_path / "a.bag") as out:
        out.write(
            out.add_connection("/j", kind, typestore=ROS1), 5, ROS1.serialize_ros1(state, kind)
        )
    with Bag(tmp_path / "a.bag") as bag:
        (entry,) = bag.messages(["/j"])
    for message in (entry.message, ROS2.deserialize_cdr(entry.cdr(), kind)):
        assert (message.header.stamp.nanosec, message.name, *message.position) == (4, ["jaw"], 0.5)


def test_what_is_no_bag_gets_one_line(tmp_path, write):
    with BagWriter(tmp_path / "hollow.mcap"):
        pass
    write("two/a.mcap", b"")
    for path, problem in [
        (tmp_path / "absent", "no such file"),
        (write("a.mcap", b""), "is empty"),
        (write("a.db3", "hello"), "is not a bag"),
        (write("folder/x.txt", "").parent, "holds no metadata.yaml"),
        (write("two/b.mcap", b"").parent, "several bags.*a.mcap, b.mcap"),
        (tmp_path / "hollow.mcap", "holds no message"),
    ]:
        with pytest.raises(FileError, match=problem):
            Bag(path)
    assert not any(map(is_bag, [tmp_path / "two", tmp_path / "folder", tmp_path / "a.csv"]))


@pytest.mark.parametrize("name", ["a.mcap", "a.db3"])
def test_memory_does_not_grow_with_the_bag(name, tmp_path):
    def peak(count):
        tracemalloc.start()
        with BagWriter(tmp_path / name, force=True) as out:
            out.add("/chat", STRING)
            for number in range(count):
                out.write("/chat", START + number, bytes(4000))
        with Bag(tmp_path / name) as bag:
            assert sum(1 for _ in bag.messages(["/chat"])) == count
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    short = peak(400)
    assert peak(4000) < 1.2 * short + 2**16


def test_the_messages_of_the_first_release_still_have_their_layout():
    with Bag(Path(__file__).parents[1] / "stored/messages_v1.mcap") as bag:
        stored = {entry.topic[1:]: entry for entry in bag.messages(bag.topics)}
    assert len(stored) == 9
    for name, entry in stored.items():
        today = our_messages.build(entry.message_type, our_messages.FIELDS[name])
        assert entry.cdr() == serialise(today, entry.message_type)
