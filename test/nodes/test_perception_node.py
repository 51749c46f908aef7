"""ROS4HRI and rules over real topics."""

import json
import sqlite3
from contextlib import closing
from itertools import groupby

import pytest
from geometry_msgs.msg import Point, PointStamped
from kit import hri_msgs
from kit.clips import pictures, resting_start
from kit.clock import SimulatedClock
from kit.humans import SMILE, landmarks, pixels
from kit.live import weight
from rclpy.duration import Duration
from rclpy.serialization import deserialize_message
from std_msgs.msg import Bool, String

from face_behaviour.files.shipped import shipped
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.message_types import load_type

TRACKED = "/humans/faces/tracked"
PERSONS = "/humans/persons/tracked"


def start(ros, **parameters):
    ros.listen("stimulus")
    return ros.start("perception", **parameters)


def told(ros, since=0):
    return [f"{s.label} {s.source}{'?' * s.anonymous}" for s in ros.heard["stimulus"][since:]]


def followed(ros):
    """The topics under /humans to which the node subscribes."""
    pairs = ros.node.get_subscriber_names_and_types_by_node("perception", ros.namespace)
    return sorted(topic for topic, _ in pairs if topic.startswith("/humans"))


def wait_for_latched(ros, *topics):
    """Wait until the node has the test's latched messages, which come some time after a match."""
    publishers = [ros.publisher(topic, None) for topic in topics]
    ros.until(lambda: all(publisher.get_subscription_count() == 2 for publisher in publishers))
    ros.until(lambda: all(publisher.wait_for_all_acked(Duration()) for publisher in publishers))


def as_message(hri, xy):
    return landmarks(xy, hri.FacialLandmarks, hri.NormalizedPointOfInterest2D)


def play_faces(ros, clock, hri, clips):
    """Play faces side by side, each a list of times and pixels, on the simulated clock."""
    topics = {name: f"/humans/faces/{name}/landmarks" for name in clips}
    publishers = [ros.publisher(topic, hri.FacialLandmarks) for topic in topics.values()]
    ros.publish(TRACKED, hri.IdsList(ids=list(clips)))
    clock.advance(0.1)  # the node subscribes at its next tick
    ros.until(lambda: all(publisher.get_subscription_count() for publisher in publishers))
    ros.wait_for_discovery()
    publishers = dict(zip(clips, publishers, strict=True))
    began = clock.time
    frames = [(round(float(t), 2), name, xy) for name in clips for t, xy in clips[name]]
    for at, due in groupby(sorted(frames, key=lambda frame: frame[0]), lambda frame: frame[0]):
        clock.set(began + at)
        for _, name, xy in due:
            publishers[name].publish(as_message(hri, xy))


@pytest.mark.skipif(hri_msgs.INSTALLED, reason="hri_msgs is installed")
def test_without_hri_msgs_it_says_so_once_and_yaml_alone_connects_a_dialogue_agent(ros):
    ros.listen("state", message_type=String)
    ros.listen("reaction")
    ros.listen("speaking", message_type=Bool)
    process = start(ros, rules=shipped("rules/dialogue.yaml"))
    ros.publish("/agent/status", String(data="{oops"))
    ros.logged(process, "is not JSON")
    ros.publish("/agent/status", String(data=json.dumps({"status": "thinking"})))
    ros.first("state")
    answer = String(data=json.dumps({"status": "speaking", "reply": {"emotion": "happy"}}))
    ros.publish("/agent/status", answer)
    assert ros.first("reaction").steps[0].expression == "happy"
    ros.first("speaking", lambda message: message.data)
    ros.until(lambda: [message.data for message in ros.heard["state"]] == ["thinking", ""])
    ros.listen("eyes_at", message_type=PointStamped)
    ros.publish("/robot_face/look_at", PointStamped(point=Point(x=1.0, y=0.5)))
    assert ros.first("eyes_at").point.y == 0.5
    assert process.output.count("hri_msgs is not installed") == 1
    assert "skill" not in process.output


@pytest.mark.parametrize("profile", [qos.EVENTS, qos.SENSORS], ids=["reliable", "best-effort"])
def test_a_face_at_10_hz_arrives_whatever_its_publishers_quality(ros, hri, profile):
    start(ros)
    ros.wait_for_discovery()
    with ros.stream(TRACKED, hri.IdsList(ids=["a"]), 10, profile):
        ros.first("stimulus")
    assert told(ros) == ["arrived a?"]


def test_a_person_who_was_there_first_is_met_heard_and_remembered(ros, hri):
    links = {"face_id": String(data="f1"), "voice_id": String(data="v1"), "anonymous": Bool()}
    for part, message in links.items():
        ros.publish(f"/humans/persons/sam/{part}", message, 0, qos.LATCHED)
    ros.publish(PERSONS, hri.IdsList(ids=["sam"]), 0, qos.LATCHED)
    ros.listen("express", message_type=String)
    ros.listen("attention", message_type=String, profile=qos.LATCHED)
    process = start(ros, use_sim_time=True)
    clock = SimulatedClock(ros, ["perception"])
    wait_for_latched(ros, PERSONS)
    clock.advance(0.2)  # the node subscribes at its next tick
    wait_for_latched(ros, *(f"/humans/persons/sam/{part}" for part in links))
    assert clock.first("attention").data == "sam"
    ros.publish("/humans/voices/tracked", hri.IdsList(ids=["v1"]))
    ros.publish(TRACKED, hri.IdsList(ids=["f1"]))
    clock.advance(0.2)
    for topic, message, label in (
        ("/humans/voices/v1/speech", hri.LiveSpeech(final="well done"), "compliment sam"),
        ("/humans/persons/sam/engagement_status", hri.EngagementLevel(level=3), "engaged sam"),
    ):
        ros.publish(topic, message)
        clock.run_until(lambda label=label: label in told(ros))
    with ros.stream("/humans/faces/f1/expression", hri.Expression(expression="sad"), 30):
        clock.run_until(lambda: "saw_sadness sam" in told(ros))
    assert told(ros)[-3:] == ["compliment sam", "engaged sam", "saw_sadness sam"]
    ros.publish("/robot_face/expression", hri.Expression(expression="bored"))
    assert ros.first("express").data == "bored"
    assert "WARN" not in process.output


@pytest.mark.parametrize(
    ("bag", "arrival"), [("1p_AA_eng_1", "arrived rorql"), ("bag_1_engaged", "arrived f00000?")]
)
def test_the_messages_of_a_real_bag_give_its_one_arrival(ros, hri, data, bag, arrival):
    file = next((data / "bags" / bag).glob("*.db3"))
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        rows = database.execute(
            "SELECT name, type, timestamp, data FROM messages JOIN topics ON topics.id = topic_id "
            "WHERE name LIKE '/humans/%' ORDER BY timestamp"
        ).fetchall()
    process = start(ros, use_sim_time=True)
    clock = SimulatedClock(ros, ["perception"])
    began, awaited = clock.time, {TRACKED, PERSONS}
    for topic, kind, stamp, raw in rows:
        if (at := began + (stamp - rows[0][2]) / 1e9) > clock.time + 0.06:  # a tick has fallen due
            clock.set(at)
        message = deserialize_message(raw, load_type(kind))
        profile = qos.LATCHED if "persons" in topic else qos.EVENTS
        ros.publish(topic, message, subscribers=int(topic in awaited), profile=profile)
        if topic == PERSONS:
            clock.advance(0.2)  # the node subscribes to each person's topics at its next tick
            awaited |= {f"/humans/persons/{name}/face_id" for name in message.ids}
    ros.first("stimulus")
    assert told(ros) == [arrival]
    assert "WARN" not in process.output


def test_a_thousand_faces_leave_no_subscription(ros, hri, write):
    start(ros, rules=write("quick.yaml", "people: {arrive_after: 0, leave_after: 0.1}"))
    ros.publish(TRACKED, hri.IdsList(ids=["first"]))
    ros.first("stimulus")
    for crowd in range(25):
        ids = [f"f{crowd}_{number}" for number in range(40)]
        for listed, last in ((ids, f"arrived {ids[-1]}?"), ([], f"left {ids[-1]}?")):
            ros.publish(TRACKED, hri.IdsList(ids=listed))
            ros.until(lambda last=last: last in told(ros, -41))
    assert sum(event.startswith("left f") for event in told(ros)) == 1001
    lists = [f"/humans/{kind}/tracked" for kind in ("faces", "persons", "voices")]
    ros.until(lambda: followed(ros) == lists)


def test_the_face_mirrors_a_smile_that_its_mind_does_not_answer(ros, hri, write):
    text = "{personality: {neutral: 1}, stimuli: {}, reactions: {}, mirror: {strength: 1}}"
    ros.listen("blendshapes")
    ros.start("animator", character=write("mime.yaml", text), use_sim_time=True)
    start(ros, use_sim_time=True)
    clock = SimulatedClock(ros, ["perception", "animator"])
    smiling = [(n / 30, pixels(SMILE if n > 45 else None)) for n in range(75)]
    play_faces(ros, clock, hri, {"a": smiling})
    ros.first("blendshapes", lambda message: weight(message, "mouthSmileLeft") > 0.5)


def test_a_real_smile_is_one_stimulus_and_the_character_smiles_back(ros, hri, real_clips, write):
    clip = next(clip for clip in real_clips if clip.labels == ("happiness",))
    ros.listen("blendshapes", "reaction")
    # It does not greet, so any smile is the answer.
    reserved = (
        shipped("character.yaml").read_text().replace("arrived:    {happiness: 0.6, ", "arrived: {")
    )
    ros.listen("stimulus")
    ros.start("composed", character=write("reserved.yaml", reserved), seed=1, use_sim_time=True)
    clock = SimulatedClock(ros, ["perception", "mind", "animator"])
    play_faces(ros, clock, hri, {"a": list(zip(*pictures(clip), strict=True))})
    assert clock.first("reaction", lambda r: r.cause == "saw_happiness").source == "a"
    clock.first("blendshapes", lambda message: weight(message, "mouthSmileLeft") > 0.4)
    ros.publish(TRACKED, hri.IdsList())
    clock.run_until(lambda: "left a?" in told(ros))
    assert told(ros) == ["arrived a?", "saw_happiness a?", "left a?"]


def test_the_resting_starts_of_real_clips_give_next_to_no_stimulus(ros, hri, real_clips, write):
    start(
        ros,
        rules=write("quick.yaml", "people: {arrive_after: 0, leave_after: 0.1}"),
        use_sim_time=True,
    )
    clock = SimulatedClock(ros, ["perception"])
    clips = [(f"c{n}", list(zip(*resting_start(c), strict=True))) for n, c in enumerate(real_clips)]
    clips.sort(key=lambda pair: len(pair[1]))
    for first in range(0, len(clips), 10):
        play_faces(ros, clock, hri, dict(clips[first : first + 10]))
    ros.publish(TRACKED, hri.IdsList())
    clock.run_until(lambda: f"left {clips[-1][0]}?" in told(ros))
    assert sum(event.startswith("arrived") for event in told(ros)) == len(clips)
    false = {s.source for s in ros.heard["stimulus"] if s.label.startswith("saw_")}
    assert len(false) <= 0.05 * len(clips)
