"""Following an excerpt that `ros2 bag play` plays, until its last input has been answered."""

from __future__ import annotations

from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import Bool

from face_behaviour.nodes import qos
from face_behaviour.nodes.replay.last_reaction import LINGER, LastReaction
from face_behaviour.nodes.running import running
from face_behaviour.nodes.stopping import Stop
from face_behaviour.studies.replay.excerpt import INPUTS_ENDED

_LONGEST_SPIN = 0.1  # real seconds; Python sees a signal only when the executor's wait returns


def wait_for_end(namespace: str, stop: Stop) -> None:
    """Return when the character in that namespace is at rest after the inputs, or on `stop`."""
    with running([]) as executor:
        simulated = Parameter("use_sim_time", value=True)
        node = Node("face_behaviour_replay", parameter_overrides=[simulated])
        executor.add_node(node)

        def now() -> float:
            return float(node.get_clock().now().nanoseconds / 1e9)

        def step() -> bool:
            executor.spin_once(timeout_sec=_LONGEST_SPIN)
            return not stop.is_set()

        last_reaction = LastReaction(node, namespace, now)
        ended: set[bool] = set()
        node.create_subscription(Bool, INPUTS_ENDED, lambda m: ended.add(m.data), qos.LATCHED)
        while step():
            if True in ended and now():
                last_reaction.wait(step)
                stop.wait(LINGER)
                return
