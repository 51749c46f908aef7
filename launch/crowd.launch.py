"""Start several characters that react to each other, each in a namespace and a process."""

from launch import LaunchDescription

from face_behaviour.nodes.launching.actions import describe, nodes
from face_behaviour.nodes.launching.settings import CROWD_ARGUMENTS, crowd


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start each character's nodes."""
    return describe(CROWD_ARGUMENTS, lambda given, scope: nodes(crowd(given, scope)))
