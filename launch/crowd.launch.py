"""Start several characters that react to each other, each in a namespace and a process."""

from launch import Action, LaunchDescription

from face_behaviour.nodes.launching import CROWD_ARGUMENTS, crowd
from face_behaviour.nodes.launching_actions import describe, nodes


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start each character's nodes."""
    return describe(CROWD_ARGUMENTS, _characters)


def _characters(given: dict[str, str]) -> list[Action]:
    return [node for member in crowd(given) for node in nodes(member)]
