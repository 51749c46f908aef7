"""Real nodes in their own processes, and a node of the test's own to talk to them."""

import json
import signal
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState

from face_behaviour import msg
from face_behaviour.nodes import qos

PATIENCE = 40.0  # seconds; only a failing test waits this long

TYPES = {
    "stimulus": msg.Stimulus,
    "mood": msg.Mood,
    "reaction": msg.Reaction,
    "playback": msg.Playback,
    "landmarks": msg.Landmarks,
    "blendshapes": msg.Blendshapes,
    "head": JointState,
    "joint_commands": JointState,
}


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def weight(message, name):
    return message.weights[list(getattr(message, "names", None) or message.emotions).index(name)]


class Process:
    def __init__(self, command, log):
        self._log = log
        with log.open("wb") as stream:
            self.popen = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
            )

    @property
    def output(self):
        return self._log.read_text()

    def stop(self, number=signal.SIGINT):
        self.popen.send_signal(number)
        return self.wait()

    def wait(self):
        try:
            return self.popen.wait(PATIENCE)
        finally:
            self.popen.kill()


class Stage:
    def __init__(self, namespace, folder):
        self.namespace, self._folder = namespace, folder
        self._context = rclpy.Context()
        rclpy.init(context=self._context, args=[])
        self._executor = SingleThreadedExecutor(context=self._context)
        self.node = self.add_node("test")
        self._publishers = {}
        self.processes = []
        self.heard = defaultdict(list)

    def add_node(self, name):
        node = rclpy.create_node(name, namespace=self.namespace, context=self._context)
        self._executor.add_node(node)
        return node

    def start(self, executable, namespace=None, **parameters):
        return self.run(self.command(executable, namespace, **parameters))

    def command(self, executable, namespace=None, **parameters):
        path = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", executable)
        command = [str(path), "--ros-args", "-r", f"__ns:={namespace or self.namespace}"]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, default=str)}"]
        return command

    def run(self, command):
        self.processes.append(Process(command, self._folder / f"process{len(self.processes)}.log"))
        return self.processes[-1]

    def listen(self, *topics, message_type=None, profile=None):
        for topic in topics:
            name = topic.rpartition("/")[2]
            chosen = profile or (qos.LATCHED if name == "mood" else qos.EVENTS)
            self.node.create_subscription(
                message_type or TYPES[name], topic, self.heard[topic].append, chosen
            )

    def publish(self, topic, message, subscribers=1, profile=qos.EVENTS):
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(type(message), topic, profile)
        publisher = self._publishers[topic]
        self.until(lambda: publisher.get_subscription_count() >= subscribers)
        publisher.publish(message)

    def repeat(self, topic, message, condition, every=0.3, **options):
        """Publish until something has come of it: discovery completes at each end separately."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self._logs()
            self.publish(topic, message, **options)
            again = time.monotonic() + every
            self.until(lambda again=again: condition() or time.monotonic() > again)

    def call(self, service, service_type, request):
        """Ask again if need be: a server drops its answer to a client that it has not yet found."""
        client, futures = self.node.create_client(service_type, service), []
        self.until(client.service_is_ready)
        again = 0.0

        def answered():
            nonlocal again
            if time.monotonic() > again:
                futures.append(client.call_async(request))
                again = time.monotonic() + 3
            return [future for future in futures if future.done()]

        result = self.until(answered)[0].result()
        self.node.destroy_client(client)
        return result

    def set_parameter(self, node, name, value):
        asked = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call(f"{node}/set_parameters", SetParameters, asked).results[0]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, self._logs()
            self._executor.spin_once(timeout_sec=0.01)
        return result

    def report(self, node, matches=lambda status, values: True):
        """The node's next status on /diagnostics that matches, and its values."""
        if "/diagnostics" not in self.heard:
            self.listen("/diagnostics", message_type=DiagnosticArray)
        (heard := self.heard["/diagnostics"]).clear()

        def found():
            own = (s for a in heard for s in a.status if s.name == f"{self.namespace}/{node}")
            reports = ((s, {v.key: float(v.value) for v in s.values}) for s in own)
            return next((report for report in reports if matches(*report)), None)

        return self.until(found)

    def pause(self, seconds):
        """Let simulated time pass at a pace that the nodes can follow."""
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def first(self, topic, matches=lambda message: True):
        return self.until(lambda: next(filter(matches, self.heard[topic]), None))

    def close(self):
        for process in self.processes:
            process.popen.send_signal(signal.SIGINT)  # once, as a second may hang `ros2 launch`
        for process in self.processes:
            process.wait()
        nodes = self._executor.get_nodes()
        self._executor.shutdown()
        for node in nodes:
            node.destroy_node()
        rclpy.shutdown(context=self._context)

    def _logs(self):
        return "waited in vain\n" + "\n".join(process.output for process in self.processes)
