"""What the launch files share. Only this module needs `launch` and `launch_ros`."""

from __future__ import annotations

import atexit
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from launch import Action, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch_ros.actions import Node

from face_behaviour.core.errors import InputError
from face_behaviour.nodes.launching.scope import LaunchScope
from face_behaviour.nodes.launching.settings import Settings
from face_behaviour.nodes.main import WRONG_INPUT
from face_behaviour.nodes.parameters import Parameter

_RESPAWN_DELAY = 1.0  # seconds, in which a launch that is stopping can stop


def describe(
    arguments: Mapping[str, Parameter],
    start: Callable[[dict[str, str], LaunchScope], list[Action]],
) -> LaunchDescription:
    """Declare the arguments, and call `start` with those that were given."""

    def begin(context: Any) -> list[Action]:
        known = context.launch_configurations
        given = {name: known[name] for name in arguments if name in known}
        scope = LaunchScope(
            given.pop("params_file", ""),
            known.get("ros_namespace", "/"),
            known.get("global_params", ()),
        )
        return start(given, scope)

    declared = [
        DeclareLaunchArgument(name, default_value=row.default_text, description=row.help)
        for name, row in arguments.items()
    ]
    # The defaults stay inside the group. Outside it they would pass for given arguments, both in
    # `begin` and in whatever a parent includes next.
    return LaunchDescription([GroupAction(declared), OpaqueFunction(function=begin)])


def nodes(characters: Sequence[Settings]) -> list[Action]:
    """The processes of those characters."""
    processes = []
    for settings in characters:
        # A dictionary would go to every node of a process, and `composed` has several.
        params_file = temporary_folder() / "parameters.yaml"
        params_file.write_text(settings.params_file_text(), encoding="utf-8")
        processes += [
            Node(
                package="face_behaviour",
                executable=executable,
                namespace=settings.namespace,
                parameters=[params_file],
                output="screen",
                respawn=settings.respawn,
                respawn_delay=_RESPAWN_DELAY,
                on_exit=_stop_on_wrong_input,
            )
            for executable in settings.executables
        ]
    return processes


def temporary_folder() -> Path:
    """A new folder that lasts as long as the launch."""
    folder = tempfile.mkdtemp(prefix="face_behaviour_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _stop_on_wrong_input(event: Any, context: Any) -> None:
    # Unlike the Shutdown action, an exception makes `ros2 launch` itself report a failure.
    if event.returncode == WRONG_INPUT and not context.is_shutdown:
        raise InputError(f"{event.process_name} refused its input; see its error above")
