"""What the runtime promises across real topics: order, one owner, no loss, and the same reactions."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import groupby
from pathlib import Path

from hypothesis import given, settings
from kit import scenarios
from kit.clock import SimulatedClock
from kit.examples import ada_text
from kit.live import seconds, weight
from kit.web import link_in, tell
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from std_msgs.msg import Bool, Empty, String

from face_behaviour import Character, msg
from face_behaviour.files.shipped import shipped
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import to_header

EXAMPLE = Path(__file__).parents[2] / "examples" / "face_plugins"
DEEP = QoSProfile(depth=5000)


def match(ros, profile=DEEP, **types):
    """Publishers that have matched, so that what they send in a row leaves in a row."""
    publishers = {topic: ros.publisher(topic, kind, profile) for topic, kind in types.items()}
    ros.until(lambda: all(p.get_subscription_count() for p in publishers.values()))
    ros.wait_for_discovery()
    return {topic: publisher.publish for topic, publisher in publishers.items()}


def jaw(ros, last=20):
    return max((weight(frame, "jawOpen") for frame in ros.heard["blendshapes"][-last:]), default=0)


def random_scenario():
    """Several seeded scenarios in a row, as one mind can be started only so often."""
    drawn, rows = [], []

    @settings(max_examples=6)
    @given(scenarios.events())
    def draw(events):
        drawn.append(events)

    draw()
    for events in drawn:
        start = rows[-1]["time"] if rows else 0
        rows += [event | {"time": round(start + event["time"], 2)} for event in events]
    return rows


def test_the_mind_node_reacts_as_a_character_does(ros, write, built_in):
    text = f"{shipped('character.yaml').read_text()}\ncontexts: {json.dumps(scenarios.CONTEXTS)}\n"
    file, events = write("milo.yaml", text), random_scenario()
    ros.listen("reaction", profile=DEEP)
    ros.listen(
        "held_state",
        message_type=String,
        profile=QoSProfile(depth=500, durability=qos.LATCHED.durability),
    )
    ros.start("mind", character=file, seed=5, use_sim_time=True)
    clock = SimulatedClock(ros, ["mind"])
    send = match(ros, stimulus=msg.Stimulus, express=String, state=String, context=String)
    state, states = "", 0
    for time, together in groupby(events, lambda event: 100 + event["time"]):
        while time - clock.time > 1:
            clock.set(clock.time + 1)
        clock.set(time)
        for event in together:
            if "stimulus" in event:
                about = {"source": event["source"], "intensity": event["intensity"]}
                send["stimulus"](msg.Stimulus(label=event["stimulus"], **about))
            else:
                (topic,) = event.keys() - {"time"}
                send[topic](String(data=event[topic]))
                state, states = event.get("state", state), states + (topic == "state")
        # Holding the same state again changes nothing, and its answer shows that all have been taken.
        send["state"](String(data=state))
        states += 1
        ros.until(lambda states=states: len(ros.heard["held_state"]) == states)
    clock.set(end := clock.time + 1)

    milo = Character.load(file, graph=built_in, seed=5, namespace=ros.namespace)
    expected = scenarios.watched(milo)
    scenarios.play(milo, events, start=100)
    milo.frame(end)
    ros.until(lambda: len(ros.heard["reaction"]) >= len(expected))
    assert len(expected) > 50
    assert expected == [
        (r.name, r.kind, r.cause, r.source, r.seed, [(s.expression, s.hold) for s in r.steps])
        for r in ros.heard["reaction"]
    ]


def test_say_and_hush_act_in_the_order_sent(ros):
    ros.listen("utterance", message_type=msg.Utterance)
    ros.start("voice", voice="none")
    send = match(ros, say=String, hush=Empty)
    for number in range(12):
        # Whichever of the first two overtakes the other, a wrong text is said or none.
        send["say"](String(data="Never. " * 50))
        send["hush"](Empty())
        send["say"](String(data=f"Number {number}."))
        ros.first("utterance", lambda u, number=number: u.text == f"Number {number}.")
        send["hush"](Empty())
        ros.until(lambda: not ros.heard["utterance"][-1].symbols)
    assert sum(u.text.startswith("Number") for u in ros.heard["utterance"]) == 12


def test_the_animator_follows_the_minds_state_and_keeps_it_and_the_context_for_its_restart(
    ros, write
):
    file = write("ada.yaml", ada_text(contexts={"dark": {"fear": 1}}))
    for topic in ("held_state", "held_context", "kept_state", "kept_context"):
        ros.listen(topic, message_type=String, profile=qos.LATCHED)
    ros.listen("blendshapes", "reaction")
    ros.start("animator")
    first = ros.start("mind", character=file)
    ros.until(lambda: ros.heard["blendshapes"] and ros.node.count_publishers("held_state"))
    ros.until(lambda: ros.node.count_subscribers("state") == 2)
    send = match(ros, state=String, context=String)
    for name in ["asleep", "", "thinking"] * 20 + ["asleep"]:
        send["state"](String(data=name))
    send["context"](String(data="dark"))
    ros.first("kept_context")
    ros.until(lambda: min(weight(m, "eyeBlinkLeft") for m in ros.heard["blendshapes"][-30:]) > 0.99)
    first.stop(signal.SIGKILL)

    for topic in ("held_state", "held_context"):
        ros.heard[topic].clear()
    ros.start("mind", character=file)
    assert (ros.first("held_state").data, ros.first("held_context").data) == ("asleep", "dark")
    ros.publish("state", String(data=""))
    ros.first("held_state", lambda message: not message.data)
    ros.publish("stimulus", msg.Stimulus(label="gift"))
    assert "fear" in ros.first("reaction").explanation


def test_a_burst_loses_none(ros):
    ros.listen("reaction")
    ros.start("mind", seed=1)
    send = match(ros, QoSProfile(depth=1000), stimulus=msg.Stimulus)["stimulus"]
    for _ in range(999):
        send(msg.Stimulus(label="no_such"))
    send(msg.Stimulus(label="gift"))
    ros.first("reaction")
    ros.report("mind", lambda _, values: values["dropped"] == 999)  # each reached the mind


def test_what_a_node_cannot_keep_gives_way_to_newer_ones_and_is_counted(ros):
    node = FaceNode("busy", namespace=ros.namespace, context=ros.node.context)
    taken, executor = [], SingleThreadedExecutor(context=node.context)
    executor.add_node(node)
    for topic in ("burst", "single"):
        node.listen(String, topic, lambda message: taken.append(message.data), qos.EVERY_EVENT)
    send = match(ros, burst=String, single=String)
    send["single"](String(data="first"))
    for number in range(2500):
        send["burst"](String(data=str(number)))
    assert ros.publisher("burst", String).wait_for_all_acked()
    ros.until(lambda: executor.spin_once(timeout_sec=0) or "2499" in taken)
    assert taken == ["first", *map(str, range(500, 2500))]
    assert (node.dropped, node.health.dropped) == ({"burst": 500}, 500)
    executor.shutdown()
    node.destroy_node()


def test_speech_from_a_wrong_clock_plays_and_speaking_ends_when_its_publisher_goes(ros):
    ros.listen("blendshapes")
    animator = ros.start("composed", rules=shipped("rules/dialogue.yaml"), voice=False)
    now = seconds(ros.first("blendshapes"))
    late = msg.Utterance(header=to_header(now - 5), symbols=["AA"], starts=[0.0], ends=[4.0])
    ros.publish("utterance", late)
    ros.until(lambda: jaw(ros) > 0.2)
    ros.logged(animator, "plays from its arrival")
    ros.publish("utterance", msg.Utterance())
    ros.until(lambda: jaw(ros) < 0.05)

    ros.listen("speaking", message_type=Bool)
    ros.publish("speaking", Bool(data=True), subscribers=2)
    ros.until(lambda: jaw(ros) > 0.15)
    ros.node.destroy_publisher(ros.publisher("speaking", Bool))
    ros.first("speaking", lambda message: not message.data)  # so that a bag has it too
    ros.until(lambda: jaw(ros, last=90) < 0.05)


def test_speaking_ends_when_the_publisher_of_a_rules_status_goes(ros, write):
    ros.listen("speaking", message_type=Bool)
    rule = "{topic: status, type: std_msgs/String, to: speaking, field: data, equals: speaking, on_change: true}"
    ros.start("perception", rules=write("rules.yaml", f"rules: [{rule}]"))
    ros.publish("status", String(data="speaking"))
    assert ros.first("speaking").data
    ros.node.destroy_publisher(ros.publisher("status", String))
    ros.first("speaking", lambda message: not message.data)
    restarted = ros.node.create_publisher(String, "status", qos.EVENTS)
    ros.wait_for_discovery()
    restarted.publish(String(data="speaking"))
    ros.until(lambda: [message.data for message in ros.heard["speaking"]] == [True, False, True])


def test_with_the_web_node_running_an_input_has_one_subscriber_and_the_pages_see_it(ros):
    server = ros.start("web", web_port=0)
    ros.start("composed")
    url = link_in(lambda: server.output).rstrip("/")
    ros.listen("playback")
    ros.publish("stimulus", msg.Stimulus(label="gift"))
    ros.first("playback")
    inputs = ("stimulus", "express", "context", "say", "hush", "reaction")
    ros.until(lambda: [ros.node.count_subscribers(topic) for topic in inputs] == [1] * len(inputs))
    bang = {"type": "stimulus", "label": "bang", "source": "sam", "intensity": 1.0}
    assert tell(url, bang, until=lambda event: event.get("label") == "bang")[-1] == bang


def test_another_package_adds_a_layer_an_appraiser_and_an_output(ros, tmp_path, monkeypatch):
    build = [
        sys.executable,
        "-m",
        "colcon",
        "build",
        "--base-paths",
        shutil.copytree(EXAMPLE, tmp_path / "src"),
    ]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    (installed,) = (tmp_path / "install").rglob("*-packages")
    monkeypatch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
    ros.listen("blendshapes", "reaction")
    face = ros.start("composed", layers="breathing", appraiser="punctuation", outputs="smile_lamp")
    ros.first("blendshapes", lambda frame: weight(frame, "cheekPuff") > 0.1)
    ros.publish("heard", String(data="The table is green!"))
    assert ros.first("reaction").cause == "heard_surprise"
    ros.publish("express", String(data="happiness"))
    ros.logged(face, "the lamp is on")
    assert "WARN" not in face.output

    wrong = ros.start("animator", layers="breething")
    assert wrong.wait() == 2
    assert "did you mean 'breathing'" in wrong.output
