import signal
import sys

from kit import our_messages
from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray, String

from face_behaviour import msg
from face_behaviour.bags.reader import Bag
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.errors import FileError
from face_behaviour.nodes.hosting import qos


def start(ros, path, *words):
    command = ["record", "-o", str(path), "--namespace", ros.namespace, *words]
    return ros.run([sys.executable, "-m", "face_behaviour", *command], is_node=True)


def saved(path, topic):
    try:
        with Bag(path) as bag:
            return list(bag.messages([topic]))
    except FileError:  # no message yet
        return []


def test_rclpy_deserialises_every_type_with_the_generated_classes(tmp_path):
    with BagWriter(tmp_path / "a.mcap") as out:
        our_messages.write_all(out)
    for name, fields in our_messages.FIELDS.items():
        (entry,) = saved(tmp_path / "a.mcap", f"/{name}")
        message = deserialize_message(entry.cdr(), getattr(msg, name))
        assert our_messages.plain(message, fields) == fields


def test_it_records_latched_late_and_unreliable_topics_and_closes_whole(ros, tmp_path, caplog):
    path, here = tmp_path / "run", ros.namespace
    for name in "abc":
        ros.node.create_publisher(String, "conditions", qos.LATCHED).publish(String(data=name))
    voice = ("/humans/voices/a/audio", Int16MultiArray)
    for topic, kind in (("markers", String), ("image", Image), voice, ("/elsewhere", String)):
        ros.node.create_publisher(kind, topic, qos.LATCHED).publish(kind())
    listener = type(ros.node)("perception", namespace=here, context=ros.node.context)
    listener.create_subscription(String, "/door", print, qos.SENSORS)
    process = start(ros, path)
    ros.logged(process, "Recording")
    ros.publish("stimulus", msg.Stimulus(label="hi"))
    # The recorder subscribes anew once it sees that the publisher is best-effort.
    ros.publish("/door", String(), subscribers=2, profile=qos.SENSORS)
    ros.until(lambda: saved(path, f"{here}/stimulus") and saved(path, "/door"))
    ros.until(lambda: len(saved(path, f"{here}/conditions")) >= 3)
    listener.destroy_node()
    assert process.stop(signal.SIGTERM) == 0
    caplog.clear()
    with Bag(path) as bag:
        latching = {name: topic.latched for name, topic in bag.topics.items()}
    assert latching == {f"{here}/conditions": True, f"{here}/stimulus": False, "/door": False}
    assert sorted(e.message.data for e in saved(path, f"{here}/conditions")) == list("abc")
    assert saved(path, f"{here}/stimulus")[0].message.label == "hi"
    assert not caplog.records


def test_a_killed_recording_has_the_sound_that_was_asked_for_on_the_simulated_clock(ros, tmp_path):
    path, clock = tmp_path / "run.mcap", Clock()
    clock.clock.sec = 50
    ros.node.create_publisher(String, "conditions", qos.LATCHED).publish(String(data="early"))
    audio = ros.node.create_publisher(Int16MultiArray, "/humans/voices/a/audio", qos.LATCHED)
    audio.publish(Int16MultiArray(data=[1, 2]))
    process = start(ros, path, "--use-sim-time", "--sound")
    ros.publish("/clock", clock)
    ros.until(lambda: saved(path, f"{ros.namespace}/conditions") and saved(path, audio.topic_name))
    process.stop(signal.SIGKILL)
    with Bag(path) as bag:
        assert bag.start == bag.end == 50 * 10**9
        assert bag.topics[f"{ros.namespace}/conditions"].count == 1
