"""Start one character: perception, mind, animator, servos, voice, and the nodes asked for."""

from __future__ import annotations

from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from face_behaviour.nodes.launching import ARGUMENTS, Settings
from face_behaviour.nodes.main import WRONG_INPUT

_RESPAWN_DELAY = 1.0  # seconds, in which a launch that is stopping can stop


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes once those are known."""
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Node]:
    settings = Settings(context.launch_configurations)
    # With its type given, a path such as "1.5" or "a: b.yaml" is not read as YAML.
    parameters = {
        name: ParameterValue(value, value_type=type(value))
        for name, value in settings.parameters.items()
    }
    return [
        Node(
            package="face_behaviour",
            executable=executable,
            namespace=settings.namespace,
            parameters=[parameters],
            output="screen",
            respawn=settings.respawn,
            respawn_delay=_RESPAWN_DELAY,
            on_exit=_stop_on_wrong_input,
        )
        for executable in settings.executables
    ]


def _stop_on_wrong_input(event: Any, _context: LaunchContext) -> Shutdown | None:
    return Shutdown(reason="a node refused its input") if event.returncode == WRONG_INPUT else None
