"""Real nodes in their own processes, and a node of the test's own to talk to them."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos
from kit.discovery import sitecustomize

PATIENCE = 40.0  # seconds; only a failing test waits this long

_EVERY_MESSAGE = QoSProfile(depth=1000)  # so that a test that is held up misses nothing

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
    def __init__(self, command, log, variables):
        self._log = log
        with log.open("wb") as stream:
            self.popen = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, env=variables
            )

    @property
    def output(self):
        """Without Fast DDS's own note that another process has a port of shared memory."""
        lines = self._log.read_text().splitlines(keepends=True)
        return "".join(line for line in lines if "Failed init_port fastrtps_port" not in line)

    def stop(self, number=signal.SIGINT):
        self.popen.send_signal(number)
        return self.wait()

    def wait(self):
        try:
            return self.popen.wait(PATIENCE)
        finally:
            self.popen.kill()


class RosHarness:
    """Starts nodes in a namespace of its own, and talks to them.

    `publish` and `call` send once, when both ends have matched. `stream` is for what a sensor sends
    at a rate. Before sending in any other way, as an action client does, call `wait_for_discovery`.

    Attributes:
        heard: The messages so far, by topic, of the topics given to `listen`.
    """

    def __init__(self, namespace, folder):
        self.namespace, self._folder = namespace, folder
        self._context = rclpy.Context()
        rclpy.init(context=self._context, args=[])
        self._executor = SingleThreadedExecutor(context=self._context)
        self.node = self.add_node("test")
        self._publishers, self._matched = {}, {}
        self._sockets = tempfile.TemporaryDirectory()  # pytest's paths are too long for a socket
        self._markers = (f"/_markers{namespace}/n{number}" for number in count())
        self._node_processes = []
        self.processes = []
        self.heard = defaultdict(list)

    def add_node(self, name, namespace=None):
        node = rclpy.create_node(
            name,
            namespace=namespace or self.namespace,
            context=self._context,
            start_parameter_services=False,
        )
        self._executor.add_node(node)
        return node

    def start(self, executable, namespace=None, **parameters):
        return self.run(self.command(executable, namespace, **parameters), is_node=True)

    def command(self, executable, namespace=None, **parameters):
        path = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour", executable)
        command = [str(path), "--ros-args", "-r", f"__ns:={namespace or self.namespace}"]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, default=str)}"]
        return command

    def run(self, command, is_node=False):
        """Start a process. If it `is_node`, nothing is sent until it spins or has ended."""
        paths = filter(None, [str(Path(sitecustomize.__file__).parent), os.getenv("PYTHONPATH")])
        variables = {"PYTHONPATH": os.pathsep.join(paths), "DISCOVERY_SOCKETS": self._sockets.name}
        variables["DRAWS_OF"] = f"{self.namespace}/{len(self.processes)}"
        log = self._folder / f"process{len(self.processes)}.log"
        self.processes.append(process := Process(command, log, os.environ | variables))
        if is_node:
            self._node_processes.append(process.popen)
        return process

    def listen(self, *topics, message_type=None, profile=None):
        for topic in topics:
            name = topic.rpartition("/")[2]
            chosen = profile or (qos.LATCHED if name == "mood" else _EVERY_MESSAGE)
            self.node.create_subscription(
                message_type or TYPES[name], topic, self.heard[topic].append, chosen
            )

    def wait_for_discovery(self):
        """Wait until the nodes run, and all endpoints that exist by then have matched at both ends.

        Each end matches in its own time, and sees only its own side. Until then a writer keeps
        nothing for the reader, a best-effort reader drops what comes, and a server drops its answer.
        So every process makes a marker. DDS announces a process's endpoints in order, so whoever
        has found its marker has matched all that it made before.
        """
        topic, peers = next(self._markers), {}

        def found_by(lines):
            try:
                print(topic, file=lines, flush=True)
                return int(lines.readline() or 0)
            except ConnectionError:
                return 0

        def have_all_joined():
            for path in Path(self._sockets.name).iterdir():
                if int(path.name) not in peers:
                    with ExitStack() as attempt:
                        if (lines := attempt.enter_context(_connect(path))) and found_by(lines):
                            peers[int(path.name)] = lines
                            stack.push(attempt.pop_all())
            return all(p.pid in peers or p.poll() is not None for p in self._node_processes)

        def have_all_matched():
            counts = [marker.found(), *filter(None, map(found_by, peers.values()))]
            return min(counts) >= len(counts)

        with ExitStack() as stack:
            self.until(have_all_joined)
            marker = stack.enter_context(closing(sitecustomize.Marker(topic, self._context)))
            self.until(have_all_matched)

    def publisher(self, topic, message_type, profile=qos.EVENTS):
        """The test's one publisher on a topic."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(message_type, topic, profile)
        return self._publishers[topic]

    def publish(self, topic, message, subscribers=1, profile=qos.EVENTS):
        """Send a message once, when at least that many subscribers are sure to get it."""
        publisher = self.publisher(topic, type(message), profile)
        self.until(lambda: publisher.get_subscription_count() >= subscribers)
        if self._matched.get(topic) != self._endpoints(publisher):
            self.wait_for_discovery()
            self._matched[topic] = self._endpoints(publisher)
        publisher.publish(message)

    @contextmanager
    def stream(self, topic, message, rate, profile=qos.EVENTS):
        """Publish at a rate in Hz, as a sensor does, whenever the test waits inside this block."""
        publisher = self.publisher(topic, type(message), profile)
        timer = self.node.create_timer(1 / rate, lambda: publisher.publish(message))
        yield
        self.node.destroy_timer(timer)

    def call(self, service, service_type, request):
        """Ask once, and return the answer."""
        client = self.node.create_client(service_type, service)
        self.until(client.service_is_ready)
        self.wait_for_discovery()
        answer = client.call_async(request)
        self.until(answer.done)
        self.node.destroy_client(client)
        return answer.result()

    def set_parameter(self, node, name, value):
        asked = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call(f"{node}/set_parameters", SetParameters, asked).results[0]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, self._logs()
            self._executor.spin_once(timeout_sec=0.01)
        return result

    def logged(self, process, text):
        """Wait until a process has written that text."""
        self.until(lambda: text in process.output)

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

    def first(self, topic, matches=lambda message: True):
        """Wait until a message has been heard that matches, and return it."""
        return self.until(self.finder(topic, matches))

    def finder(self, topic, matches):
        """A condition that gives the first message that matches. It looks at each only once."""
        heard, seen = self.heard[topic], 0

        def find():
            nonlocal seen
            fresh, seen = heard[seen:], len(heard)
            return next(filter(matches, fresh), None)

        return find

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
        self._sockets.cleanup()

    def _endpoints(self, publisher):
        """What changes when there is more to discover."""
        own = len(list(self.node.subscriptions))
        return len(self.processes), own, publisher.get_subscription_count()

    def _logs(self):
        return "waited in vain\n" + "\n".join(process.output for process in self.processes)


@contextmanager
def _connect(path):
    """Lines to and from a process's discovery socket, or None if the process has ended."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(PATIENCE)
        if connection.connect_ex(str(path)):
            yield None
        else:
            with suppress(BrokenPipeError), connection.makefile("rw") as lines:
                yield lines
