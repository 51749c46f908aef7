"""ROS4HRI and rules over real topics."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from kit import hri_msgs
from kit.clips import pictures, resting_start
from kit.humans import SMILE, landmarks, pixels
from kit.live import weight
from std_msgs.msg import Bool, String

from face_behaviour.files.shipped import shipped
from face_behaviour.nodes import qos
from face_behaviour.nodes.message_types import load_type

TRACKED = "/humans/faces/tracked"


def start(ros, **parameters):
    ros.listen("stimulus")
    process = ros.start("perception", **parameters)
    ros.until(lambda: ros.node.count_publishers("stimulus"))
    return process


def told(ros):
    return [f"{s.label} {s.source}{'?' * s.anonymous}" for s in ros.heard["stimulus"]]


def followed(ros):
    """The topics under /humans to which the node subscribes."""
    pairs = ros.node.get_subscriber_names_and_types_by_node("perception", ros.namespace)
    return sorted(topic for topic, _ in pairs if topic.startswith("/humans"))


def as_message(hri, xy):
    return landmarks(xy, hri.FacialLandmarks, hri.NormalizedPointOfInterest2D)


def stream(ros, hri, clips):
    """Play faces side by side, each a list of times and pixels, at their own pace."""
    topics = {name: f"/humans/faces/{name}/landmarks" for name in clips}
    publishers = {n: ros.node.create_publisher(hri.FacialLandmarks, topics[n], 10) for n in clips}
    due = sorted(
        ((float(t), name, as_message(hri, xy)) for name in clips for t, xy in clips[name]),
        key=lambda row: row[0],
    )
    listed = hri.IdsList(ids=list(clips))
    ros.repeat(
        TRACKED, listed, lambda: all(p.get_subscription_count() for p in publishers.values())
    )
    began, relisted = time.monotonic(), 0.0
    for at, name, message in due:
        ros.until(lambda at=at: time.monotonic() - began >= at)
        publishers[name].publish(message)
        if at >= relisted:
            ros.publish(TRACKED, listed)
            relisted = at + 0.5
    for publisher in publishers.values():
        ros.node.destroy_publisher(publisher)


@pytest.mark.skipif(hri_msgs.INSTALLED, reason="hri_msgs is installed")
def test_without_hri_msgs_it_says_so_once_and_yaml_alone_connects_a_dialogue_agent(ros):
    ros.listen("state", "express", message_type=String)
    ros.listen("speaking", message_type=Bool)
    process = start(ros, rules=shipped("rules/dialogue.yaml"))
    ros.until(lambda: all(map(ros.node.count_publishers, ("state", "express", "speaking"))))
    ros.repeat("/agent/status", String(data="{oops"), lambda: "is not JSON" in process.output)
    thinking = String(data=json.dumps({"status": "thinking"}))
    ros.repeat("/agent/status", thinking, lambda: ros.heard["state"])
    answer = String(data=json.dumps({"status": "speaking", "reply": {"emotion": "happy"}}))
    ros.publish("/agent/status", answer)
    assert ros.first("express").data == "happy"
    ros.first("speaking", lambda message: message.data)
    ros.until(lambda: [message.data for message in ros.heard["state"]] == ["thinking", ""])
    assert process.output.count("hri_msgs is not installed") == 1


@pytest.mark.parametrize("profile", [qos.EVENTS, qos.SENSORS], ids=["reliable", "best-effort"])
def test_a_face_at_10_hz_arrives_whatever_its_publishers_quality(ros, hri, profile):
    start(ros)
    ros.repeat(TRACKED, hri.IdsList(ids=["a"]), lambda: told(ros), 0.1, profile=profile)
    assert told(ros) == ["arrived a?"]


def test_a_person_who_was_there_first_is_met_heard_and_remembered(ros, hri):
    for topic, message in (
        ("tracked", hri.IdsList(ids=["sam"])),
        ("sam/face_id", String(data="f1")),
        ("sam/voice_id", String(data="v1")),
        ("sam/anonymous", Bool(data=False)),
    ):
        ros.publish(f"/humans/persons/{topic}", message, 0, qos.LATCHED)
    ros.listen("express", message_type=String)
    ros.listen("attention", message_type=String, profile=qos.LATCHED)
    process = start(ros)
    assert ros.first("attention").data == "sam"
    ros.repeat(
        "/humans/voices/tracked",
        hri.IdsList(ids=["v1"]),
        lambda: "/humans/voices/v1/speech" in followed(ros),
    )
    ros.repeat(TRACKED, hri.IdsList(ids=["f1"]), lambda: "/humans/faces/f1/facs" in followed(ros))
    for topic, message, label in (
        ("/humans/voices/v1/speech", hri.LiveSpeech(final="well done"), "compliment sam"),
        ("/humans/persons/sam/engagement_status", hri.EngagementLevel(level=3), "engaged sam"),
        ("/humans/faces/f1/expression", hri.Expression(expression="sad"), "saw_sadness sam"),
    ):
        ros.repeat(topic, message, lambda label=label: label in told(ros))
    assert told(ros)[-3:] == ["compliment sam", "engaged sam", "saw_sadness sam"]
    ros.repeat(
        "/robot_face/expression", hri.Expression(expression="bored"), lambda: ros.heard["express"]
    )
    assert ros.heard["express"][0].data == "bored"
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
    publishers = {
        topic: ros.node.create_publisher(
            load_type(kind), topic, qos.LATCHED if "persons" in topic else qos.EVENTS
        )
        for topic, kind in {row[0]: row[1] for row in rows}.items()
    }
    process = start(ros)
    ros.until(
        lambda: all(p.get_subscription_count() for t, p in publishers.items() if "tracked" in t)
    )
    began = time.monotonic()
    for topic, _, stamp, raw in rows:
        at = (stamp - rows[0][2]) / 1e9 / 3  # at three times the speed
        ros.until(lambda at=at: time.monotonic() - began >= at)
        publishers[topic].publish(raw)
    ros.first("stimulus")
    assert told(ros) == [arrival]
    assert "WARN" not in process.output


def test_a_thousand_faces_leave_no_subscription(ros, hri, write):
    start(ros, rules=write("quick.yaml", "people: {arrive_after: 0, leave_after: 0.1}"))
    ros.repeat(TRACKED, hri.IdsList(ids=["first"]), lambda: told(ros))
    for crowd in range(25):
        ids = [f"f{crowd}_{number}" for number in range(40)]
        for listed, last in ((ids, f"arrived {ids[-1]}?"), ([], f"left {ids[-1]}?")):
            ros.repeat(TRACKED, hri.IdsList(ids=listed), lambda last=last: last in told(ros))
    assert sum(event.startswith("left f") for event in told(ros)) == 1001
    lists = [f"/humans/{kind}/tracked" for kind in ("faces", "persons", "voices")]
    ros.until(lambda: followed(ros) == lists)


def test_the_face_mirrors_a_smile_that_its_mind_does_not_answer(ros, hri, write):
    text = "{personality: {neutral: 1}, stimuli: {}, reactions: {}, mirror: {strength: 1}}"
    ros.listen("blendshapes")
    ros.start("animator", character=write("mime.yaml", text))
    start(ros)
    ros.first("blendshapes")
    stream(ros, hri, {"a": [(n / 30, pixels(SMILE if n > 45 else None)) for n in range(75)]})
    ros.first("blendshapes", lambda message: weight(message, "mouthSmileLeft") > 0.5)


def test_a_real_smile_is_one_stimulus_and_the_character_smiles_back(ros, hri, real_clips, write):
    clip = next(clip for clip in real_clips if clip.labels == ("happiness",))
    ros.listen("blendshapes", "reaction")
    # It does not greet, so any smile is the answer.
    reserved = (
        shipped("character.yaml").read_text().replace("arrived:    {happiness: 0.6, ", "arrived: {")
    )
    ros.start("composed", character=write("reserved.yaml", reserved), seed=1)
    ros.listen("stimulus")
    ros.first("blendshapes")
    stream(ros, hri, {"a": list(zip(*pictures(clip), strict=True))})
    assert ros.first("reaction", lambda r: r.cause == "saw_happiness").source == "a"
    ros.first("blendshapes", lambda message: weight(message, "mouthSmileLeft") > 0.4)
    ros.repeat(TRACKED, hri.IdsList(), lambda: "left a?" in told(ros))
    assert told(ros) == ["arrived a?", "saw_happiness a?", "left a?"]


def test_the_resting_starts_of_real_clips_give_next_to_no_stimulus(ros, hri, real_clips, write):
    start(ros, rules=write("quick.yaml", "people: {arrive_after: 0, leave_after: 0.1}"))
    clips = [(f"c{n}", list(zip(*resting_start(c), strict=True))) for n, c in enumerate(real_clips)]
    clips.sort(key=lambda pair: len(pair[1]))
    for first in range(0, len(clips), 10):
        stream(ros, hri, dict(clips[first : first + 10]))
    ros.repeat(TRACKED, hri.IdsList(), lambda: f"left {clips[-1][0]}?" in told(ros))
    assert sum(event.startswith("arrived") for event in told(ros)) == len(clips)
    false = {s.source for s in ros.heard["stimulus"] if s.label.startswith("saw_")}
    assert len(false) <= 0.05 * len(clips)
