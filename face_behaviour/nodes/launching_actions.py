"""What the launch files share. Only this module needs `launch` and `launch_ros`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from launch import Action, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from face_behaviour.errors import InputError
from face_behaviour.nodes.launching import Settings
from face_behaviour.nodes.main import WRONG_INPUT

_RESPAWN_DELAY = 1.0  # seconds, in which a launch that is stopping can stop


def describe(
    arguments: Mapping[str, tuple[str, str]], start: Callable[[dict[str, str]], list[Action]]
) -> LaunchDescription:
    """Declare the arguments, and call `start` with their values once those are known."""

    def begin(context: Any) -> list[Action]:
        return start({name: context.launch_configurations[name] for name in arguments})

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=begin)])


def nodes(given: Mapping[str, str]) -> list[Action]:
    """One character's processes, from the arguments of face.launch.py."""
    settings = Settings(given)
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


def _stop_on_wrong_input(event: Any, context: Any) -> None:
    # Unlike the Shutdown action, an exception makes `ros2 launch` itself report a failure.
    if event.returncode == WRONG_INPUT and not context.is_shutdown:
        raise InputError(f"{event.process_name} refused its input; see its error above")
