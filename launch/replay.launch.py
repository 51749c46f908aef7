"""Play a bag's inputs to a character's nodes with `ros2 bag`, and record what they do."""

from __future__ import annotations

import atexit
import shutil
import tempfile
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch.launch_description_sources import PythonLaunchDescriptionSource

from face_behaviour.nodes.replay_launching import REPLAY_ARGUMENTS, ReplaySettings


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes, the player and the recorder."""
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in REPLAY_ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_replay)])


def _replay(context: LaunchContext) -> list[Action]:
    folder = tempfile.mkdtemp(prefix="face_behaviour_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    settings = ReplaySettings(context.launch_configurations, Path(folder))
    face = PythonLaunchDescriptionSource(str(Path(__file__).with_name("face.launch.py")))
    ended = Shutdown(reason="the bag has ended")
    return [
        IncludeLaunchDescription(face, launch_arguments=settings.face.items()),
        *([ExecuteProcess(cmd=settings.record, output="screen")] if settings.record else []),
        ExecuteProcess(cmd=settings.play, output="screen", on_exit=ended),
    ]
