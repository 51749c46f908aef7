"""Simulated time for real nodes, which passes only as fast as they follow it."""

from rcl_interfaces.srv import GetParameterTypes
from rclpy.time import Time
from rosgraph_msgs.msg import Clock


class SimulatedClock:
    """Publishes `/clock` in lock-step with nodes that were started with `use_sim_time`.

    Each node sees each reading, and runs the timers that are due, before the next is sent. What a
    test then finds in the messages' stamps does not depend on how busy the machine is.

    Args:
        ros: The test's `RosHarness`.
        nodes: The names of the nodes to keep in step with.
        start: The first reading, in seconds. With None, nothing is sent yet.
        step: Seconds between two readings.
    """

    def __init__(self, ros, nodes, start=100.0, step=0.1):
        self._ros, self._step, self.time = ros, step, 0.0
        self._clients = [
            ros.node.create_client(GetParameterTypes, f"{node}/get_parameter_types")
            for node in nodes
        ]
        ros.until(lambda: all(client.service_is_ready() for client in self._clients))
        ros.wait_for_discovery()
        if start is not None:
            self.set(start)

    def set(self, time):
        """Go to a time in one jump, forwards or back."""
        self.time = time
        reading = Clock(clock=Time(nanoseconds=round(time * 1e9)).to_msg())
        self._ros.publish("/clock", reading, subscribers=len(self._clients))
        # A node's executor takes the reading no later than in the turn after the first answer,
        # and runs its timers at the start of a turn.
        for _ in range(2):
            answers = [client.call_async(GetParameterTypes.Request()) for client in self._clients]
            self._ros.until(lambda answers=answers: all(answer.done() for answer in answers))

    def advance(self, seconds):
        """Let that many seconds pass, a step at a time."""
        for _ in range(round(seconds / self._step)):
            self.set(self.time + self._step)

    def run_until(self, condition):
        """Let time pass until the condition holds, and return its result."""
        return self._ros.until(lambda: condition() or self.advance(self._step))

    def first(self, topic, matches=lambda message: True):
        """Let time pass until a message has been heard that matches, and return it."""
        return self.run_until(self._ros.finder(topic, matches))
