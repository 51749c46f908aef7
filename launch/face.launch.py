"""Start one character: perception, mind, animator, servos, voice, and the nodes asked for."""

from launch import LaunchDescription

from face_behaviour.nodes.launching.actions import describe, nodes
from face_behaviour.nodes.launching.settings import face
from face_behaviour.nodes.parameters import ARGUMENTS


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes."""
    return describe(ARGUMENTS, lambda given, scope: nodes(face(given, scope)))
