"""Runs the demo's processes, and sees that none is left."""

from __future__ import annotations

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ament_index_python import get_package_prefix

from face_behaviour.avatars.captions import Captions
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face.frame import Frame
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.demo.audience import Audience
from face_behaviour.nodes.host import RosHost
from face_behaviour.nodes.running import running
from face_behaviour.nodes.stopping import stop_on_signal

_PATIENCE = 90.0  # seconds for the nodes to start, and again for the story
_GRACE = 15.0  # seconds for a process to end when asked


def run_show(parameters: Mapping[str, str]) -> tuple[list[Frame], Captions]:
    """Start the nodes with those parameters, tell the story, and return what was seen."""
    command, stop = _nodes_command(parameters), stop_on_signal()
    print(
        f"Starting the nodes with {Path(command[0]).name}, "
        f"on this machine only, with ROS_DOMAIN_ID={os.environ['ROS_DOMAIN_ID']}",
        flush=True,
    )
    with running() as executor, _process(command) as nodes:
        node, audience = FaceNode("audience"), Audience()
        RosHost(node, audience)
        executor.add_node(node)

        def ready() -> bool:
            """Whether every node is up, and listening to the one before it."""
            chain = ("stimulus", "reaction", "blendshapes")
            linked = all(node.count_subscribers(topic) > 1 for topic in chain)
            heard = audience.mood and audience.frames and node.count_publishers("stimulus")
            return linked and bool(heard)

        def watch_until(done: Callable[[], bool]) -> None:
            deadline = time.monotonic() + _PATIENCE
            while not done():
                executor.spin_once(timeout_sec=0.05)
                if stop.is_set():
                    raise KeyboardInterrupt
                if nodes.poll() is not None or time.monotonic() > deadline:
                    raise FaceBehaviourError("the nodes stopped, or did not answer; see above")

        watch_until(ready)
        with _process(
            [sys.executable, "-m", "face_behaviour.nodes.demo.storyteller"]
        ) as storyteller:
            watch_until(lambda: node.count_publishers("heard") > 0)
            since = node.now()
            watch_until(lambda: storyteller.poll() is not None)
        if storyteller.returncode:
            raise FaceBehaviourError("the perception node did not hear the story; see above")
        frames = [frame for frame in audience.frames if frame.time >= since]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return frames, audience.captions


def run_web(parameters: Mapping[str, str]) -> None:
    """Start the nodes and the web server, and leave the story to the user, until Ctrl-C."""
    stop = stop_on_signal()
    with (
        _process(_nodes_command(parameters)) as nodes,
        _process(_executable("web", parameters)) as web,
    ):
        while not stop.wait(0.2):
            if nodes.poll() is not None or web.poll() is not None:
                raise FaceBehaviourError("a node stopped; see above")


def _nodes_command(parameters: Mapping[str, str]) -> list[str]:
    if shutil.which("ros2") and importlib.util.find_spec("launch_ros"):
        arguments = [f"{name}:={value}" for name, value in parameters.items()]
        return ["ros2", "launch", "face_behaviour", "face.launch.py", *arguments]
    return _executable("composed", parameters)


def _executable(node: str, parameters: Mapping[str, str]) -> list[str]:
    command = [
        str(Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", node)),
        "--ros-args",
    ]
    for name, value in parameters.items():  # a value is read as YAML, so a path is quoted
        command += [
            "-p",
            f"{name}:={value if value.isdigit() else json.dumps(value, ensure_ascii=False)}",
        ]
    return command


@contextmanager
def _process(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    # Without a terminal for its input, `ros2 launch` passes an interrupt on to its nodes.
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
