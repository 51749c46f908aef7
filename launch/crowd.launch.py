"""Start several characters that react to each other, each in a namespace and a process."""

from launch import LaunchDescription

from face_behaviour.nodes.launching import CROWD_ARGUMENTS, crowd
from face_behaviour.nodes.launching_actions import describe, nodes


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start each character's nodes."""
    return describe(CROWD_ARGUMENTS, lambda given, scope: nodes(crowd(given, scope)))
