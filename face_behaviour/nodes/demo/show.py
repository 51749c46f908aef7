"""Runs the demo's nodes, plays a robot's sensors to them, and leaves no process behind."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ament_index_python import get_package_prefix
from sensor_msgs.msg import Range
from std_msgs.msg import Bool, Float32, String

from face_behaviour.avatars.captions import Captions
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face.frame import Frame
from face_behaviour.nodes.demo.audience import Audience
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.hosting.running import running
from face_behaviour.nodes.hosting.stopping import stop_on_signal

# What happens, its topic in the shipped rules, its message, and the seconds until the next thing.
_STORY = [
    ('a visitor says "Hello there!"', "heard", String(data="Hello there!"), 3.0),
    ("a hand comes up close", "range", Range(range=0.15), 3.0),
    ("it pats the robot", "touch", Bool(data=True), 2.5),
    ("a door slams: 100 dB", "sound_level", Float32(data=100.0), 3.0),
    ('"You useless machine!"', "heard", String(data="You useless machine!"), 4.0),
    ('"Oh no, I have bad news."', "heard", String(data="Oh no, I have bad news."), 4.0),
    ('"Here, this is for you."', "heard", String(data="Here, this is for you."), 10.0),
]
_OPENING = 1.0  # seconds of the face at rest
_PATIENCE = 90.0  # seconds for the nodes to start
_GRACE = 15.0  # seconds for a process to end when asked


def run_show(parameters: Mapping[str, str]) -> tuple[list[Frame], Captions]:
    """Start the nodes with those parameters, tell the story, and return what was seen."""
    stop, domain = stop_on_signal(), os.environ["ROS_DOMAIN_ID"]
    print(f"Starting the nodes on this machine only, with ROS_DOMAIN_ID={domain}", flush=True)
    with running() as executor, _process("composed", parameters) as nodes:
        node, audience = FaceNode("demo"), Audience()
        RosHost(node, audience)
        executor.add_node(node)
        types = {topic: type(message) for _, topic, message, _ in _STORY}
        sensors = {name: node.create_publisher(types[name], name, qos.EVENTS) for name in types}

        def ready() -> bool:
            """Whether every node is up, and listening to the one before it."""
            chain = ("stimulus", "reaction", "blendshapes")
            linked = all(node.count_subscribers(topic) > 1 for topic in chain)
            sensed = all(sensor.get_subscription_count() for sensor in sensors.values())
            return linked and sensed and bool(audience.mood and audience.frames)

        def watch(seconds: float, until: Callable[[], bool] = lambda: False) -> None:
            end = time.monotonic() + seconds
            while time.monotonic() < end and not until():
                executor.spin_once(timeout_sec=0.05)
                if stop.is_set():
                    raise KeyboardInterrupt
                if nodes.poll() is not None:
                    raise FaceBehaviourError("the nodes stopped; see above")

        watch(_PATIENCE, ready)
        if not ready():
            raise FaceBehaviourError("the nodes did not answer; see above")
        audience.frames.clear()
        watch(_OPENING)
        for words, topic, message, pause in _STORY:
            print(f"\n{words}  [{sensors[topic].topic_name}]", flush=True)
            sensors[topic].publish(message)
            watch(pause)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return audience.frames, audience.captions


def run_web(parameters: Mapping[str, str]) -> None:
    """Start the nodes and the web server, and leave the story to the user, until Ctrl-C."""
    stop = stop_on_signal()
    with _process("composed", parameters) as nodes, _process("web", parameters) as web:
        while not stop.wait(0.2):
            if nodes.poll() is not None or web.poll() is not None:
                raise FaceBehaviourError("a node stopped; see above")


@contextmanager
def _process(executable: str, parameters: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    folder = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour")
    command = [str(folder / executable), "--ros-args"]
    for name, value in parameters.items():  # a value is read as YAML, so a path is quoted
        quoted = value if value.isdigit() else json.dumps(value, ensure_ascii=False)
        command += ["-p", f"{name}:={quoted}"]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(_GRACE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
