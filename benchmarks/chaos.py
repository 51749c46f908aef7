"""Random kills, pauses, late activations and clock jumps, and whether any motor is asked to jump.

The real `animator` and `servos` nodes turn a head from side to side, against the controller doubles
of the tests. It needs Jazzy, whose rclpy says when each message was sent.
"""

from __future__ import annotations

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
import numpy as np
from geometry_msgs.msg import Point, PointStamped
from probe import Probe, command, probing
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool
from std_srvs.srv import SetBool

from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header
from face_behaviour.servos import load_head
from face_behaviour.servos.head import Head

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from kit.controllers import ForwardController, Motors, TrajectoryController
from kit.robot import Robot

HEAD = """
feedback: {feedback}
controllers: [{{topic: commands, type: {kind}, joints: [neck, eyes, jaw]}}]
joints:
  neck: {{drive: {{head_yaw: 1}}, min: -0.8, max: 0.8, max_velocity: 1.5, max_acceleration: 8}}
  eyes: {{drive: {{gaze_yaw: 1}}, min: -0.6, max: 0.6, max_velocity: 3, max_acceleration: 100}}
  jaw: {{drive: {{jawOpen: 0.5}}, min: 0, max: 0.45, max_velocity: 1, deadband: 0.004}}
"""
ROBOTS = {  # feedback, and the release of a trajectory controller
    "trajectory, Jazzy": ("states", "jazzy"),
    "trajectory, Humble": ("states", "humble"),
    "forward": ("states", None),
    "forward, no feedback": ("none", None),
}
# Over shared memory, a process that was paused for seconds may never hear another one again. The
# profile keeps the traffic on loopback; the usual discovery range would add shared memory to it.
WITHOUT_SHARED_MEMORY = {
    "FASTRTPS_DEFAULT_PROFILES_FILE": str(Path(__file__).resolve().with_name("loopback_udp.xml")),
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
}
STRIDE = 0.1  # seconds at full speed, of the rule
JITTER = 0.05  # seconds that may pass on this machine between making a command and sending it
LOST_CONTACT = 0.25  # seconds without a command, after which the next is a first one again


class Judge(Robot):
    """A robot that holds each command that it acts on against the rule."""

    def __init__(self, probe: Probe, head: Head, release: str | None, seed: int) -> None:
        motors = Motors(head.rest, lag=0.04, noise=0.002, seed=seed)
        controller = (
            TrajectoryController(motors, head.joints, release, 50, active=False)
            if release
            else ForwardController(motors, active=head.feedback is None)
        )
        super().__init__(probe.node, head.joints, controller, sensing=bool(head.feedback))
        self._limits, self._sent = head.limits, list[float]()
        self._dropped, self._since = True, 0
        self.firsts: list[float] = []  # each one's distance from the joint, in strides
        self.breaches: Counter[str] = Counter()

    def receive(self, message: Any, info: dict[str, Any]) -> None:
        """Take a command, and judge it."""
        count, sent, limits = len(self.acted), info["source_timestamp"] / 1e9, self._limits
        super().receive(message)
        if len(self.acted) == count:
            self._dropped = True
            return
        asked, position = self.acted[-1]
        self._sent.append(sent)
        if self._dropped or sent - self._sent[-2] > LOST_CONTACT:
            self.firsts.append(float((np.abs(asked - position) / limits.velocity).max() / STRIDE))
            self.breaches["a first command jumps"] += self.firsts[-1] > 1 + 1e-6
            self._dropped, self._since = False, count
        # Against each of the last twenty, so that the allowance for jitter hides no higher speed.
        for earlier in range(max(self._since, count - 20), count):
            allowed = limits.velocity * (sent - self._sent[earlier] + JITTER)
            if (np.abs(asked - self.acted[earlier].asked) > allowed).any():
                self.breaches["too fast"] += 1
                break
        # A command may be out of range only to be near a joint that is.
        outside = np.maximum(limits.low - asked, asked - limits.high) > 1e-9
        self.breaches["out of range"] += bool((outside & (np.abs(asked) > np.abs(position))).any())


class Chaos:
    """The nodes, the clock and the robot, and what can go wrong with them."""

    def __init__(self, probe: Probe, file: Path, release: str | None, seed: int) -> None:
        self._probe, self._random, self._file = probe, random.Random(seed), file
        self._head = load_head(file)
        self.robot = Judge(probe, self._head, release, seed).configure()
        self._now, self._rate, self._ticked = 1000.0, 1.0, time.monotonic()
        self._clock = probe.node.create_publisher(Clock, "/clock", qos.FRAMES)
        self._enable = probe.node.create_client(SetBool, "enable")
        probe.node.create_timer(0.008, self._tick)
        probe.node.create_timer(0.9, self._distract)
        self._nodes = {name: self._start(name) for name in ("animator", "servos")}
        self._under_way: dict[str, tuple[float, Callable[[], object]]] = {}
        self.faults: Counter[str] = Counter()

    def run(self, count: int) -> None:
        """Cause faults. Up to three are under way at once, but only one in each part."""
        kinds = [self._kill, self._kill, self._pause, self._jump, self._retime, self._hold]
        kinds += [self._reload]
        if self._head.feedback:  # nothing else can tell of these
            kinds += [self._deactivate, self._deactivate, self._block, self._cut_off]
        self._wait(6)
        self.robot.controller.activate()
        while self.faults.total() < count:
            self._await_motion()
            for kind in self._random.sample(kinds, self._random.randint(1, 3)):
                if self.faults.total() < count:
                    self._wait(self._random.uniform(0, 0.7))
                    kind()
            while self._under_way:
                self._wait(0.1)
        self._await_motion()

    def close(self) -> None:
        """End the nodes."""
        for process in self._nodes.values():
            process.kill()
            process.wait()

    def _await_motion(self) -> None:
        """A head that has stopped for good would keep the rule too."""
        count, deadline = len(self.robot.acted), time.monotonic() + 60
        while np.ptp([a.position[0] for a in self.robot.acted[count:]] or [0]) < 0.15:
            if time.monotonic() > deadline:
                raise SystemExit(f"the head did not move again, after {dict(self.faults)}")
            self._enable.call_async(SetBool.Request(data=True))
            self._wait(0.3)

    def _begin(
        self, part: str, name: str, do: Callable[[], object], undo: Callable[[], object]
    ) -> None:
        seconds = self._random.choice([0.05, 0.15, 0.3, 0.6, 1.2, 2.5])
        if part not in self._under_way:
            do()
            self._under_way[part] = time.monotonic() + seconds, undo
            self.faults[name] += 1

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._probe.spin(0.02)
            for part, (due, undo) in list(self._under_way.items()):
                if time.monotonic() > due:
                    del self._under_way[part]
                    undo()

    def _kill(self) -> None:
        name = self._random.choice(["servos", "servos", "servos", "animator"])
        number = self._random.choice(
            [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]
        )
        old = self._nodes[name]

        def respawn() -> None:  # perhaps while the old one is still gliding to rest
            self._nodes[f"{name} {old.pid}"], self._nodes[name] = old, self._start(name)

        self._begin(name, "kills", lambda: old.send_signal(number), respawn)

    def _pause(self) -> None:
        name = self._random.choice(["servos", "servos", "animator"])
        send = self._nodes[name].send_signal
        self._begin(name, "pauses", lambda: send(signal.SIGSTOP), lambda: send(signal.SIGCONT))

    def _deactivate(self) -> None:
        controller = self.robot.controller
        self._begin("robot", "late activations", controller.deactivate, controller.activate)

    def _reload(self) -> None:
        self._begin("robot", "restarted drivers", self.robot.unload, self.robot.configure)

    def _block(self) -> None:
        self._switch("robot", "blocked joints", self.robot.motors, stuck=True)

    def _cut_off(self) -> None:
        self._switch("sensors", "lost feedback", self.robot, sensing=False)

    def _retime(self) -> None:
        self._switch("clock", "clock rates", self, _rate=self._random.choice([0, 0.3, 2, 10]))

    def _switch(self, part: str, name: str, holder: object, **changed: object) -> None:
        values = vars(holder)
        before = {key: values[key] for key in changed}
        self._begin(part, name, lambda: values.update(changed), lambda: values.update(before))

    def _jump(self) -> None:
        self._now = max(self._now + self._random.choice([-500, -2, -0.2, 0.2, 2, 500]), 1.0)
        self.faults["clock jumps"] += 1

    def _hold(self) -> None:
        def enable(data: bool) -> Callable[[], object]:
            return lambda: self._enable.call_async(SetBool.Request(data=data))

        self._begin("hold", "holds", enable(False), enable(True))

    def _start(self, name: str) -> subprocess.Popen[bytes]:
        words = command(name, use_sim_time="true", servos=self._file, seed=1)
        return subprocess.Popen(words, stderr=subprocess.DEVNULL)

    def _tick(self) -> None:
        now = time.monotonic()
        self._now, self._ticked = self._now + self._rate * (now - self._ticked), now
        self._clock.publish(Clock(clock=to_header(self._now).stamp))

    def _distract(self) -> None:
        side = 1.0 if time.monotonic() % 3.6 < 1.8 else -1.0
        self._probe.publish("look_at", PointStamped(point=Point(x=1.0, y=side)))
        self._probe.publish("speaking", Bool(data=True))


def main() -> None:
    """Share the faults among the robots."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    harness.machine()
    faults = Counter[str]()
    for number, (name, (feedback, release)) in enumerate(ROBOTS.items()):
        with tempfile.TemporaryDirectory() as folder, probing(**WITHOUT_SHARED_MEMORY) as probe:
            os.environ["XDG_STATE_HOME"], file = folder, Path(folder, "head.yaml")
            kind = "JointTrajectory" if release else "Float64MultiArray"
            file.write_text(HEAD.format(feedback=feedback, kind=kind))
            chaos = Chaos(probe, file, release, given.seed * len(ROBOTS) + number)
            try:
                chaos.run(given.faults // len(ROBOTS))
            finally:
                chaos.close()
        robot, faults = chaos.robot, faults + chaos.faults
        harness.row(name, f"{len(robot.acted)} commands, {len(robot.firsts)} first ones")
        worst, broken = max(robot.firsts), +robot.breaches
        harness.row(
            "  the furthest first command",
            f"{worst * STRIDE:.3f} s at full speed",
            "0.1 s",
            worst <= 1,
        )
        harness.row("  commands that break the rule", str(dict(broken) or 0), "0", not broken)
    print(", ".join(f"{count} {name}" for name, count in faults.most_common()))


if __name__ == "__main__":
    main()
