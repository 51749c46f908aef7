"""Start several characters that react to each other, each in a namespace and a process."""

from __future__ import annotations

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource

from face_behaviour.nodes.launching import CROWD_ARGUMENTS, crowd


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and include face.launch.py for each character."""
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in CROWD_ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_characters)])


def _characters(context: LaunchContext) -> list[GroupAction]:
    face = str(Path(__file__).with_name("face.launch.py"))
    return [
        GroupAction(
            [
                IncludeLaunchDescription(
                    PythonLaunchDescriptionSource(face), launch_arguments=arguments.items()
                )
            ]
        )
        for arguments in crowd(context.launch_configurations)
    ]
