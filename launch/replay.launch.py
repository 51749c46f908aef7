"""Play a bag's inputs to a character's nodes with `ros2 bag`, and record what they do."""

import atexit
import shutil
import tempfile
from pathlib import Path
from typing import Any

from launch import Action, LaunchDescription
from launch.actions import ExecuteProcess, Shutdown

from face_behaviour.errors import FaceBehaviourError
from face_behaviour.nodes.launching_actions import describe, nodes
from face_behaviour.nodes.replay_launching import REPLAY_ARGUMENTS, ReplaySettings


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes, the player and the recorder."""
    return describe(REPLAY_ARGUMENTS, _replay)


def _replay(given: dict[str, str]) -> list[Action]:
    folder = tempfile.mkdtemp(prefix="face_behaviour_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    settings = ReplaySettings(given, Path(folder))
    commands = filter(None, (settings.record, settings.play))
    return [
        *nodes(settings.face),
        *(ExecuteProcess(cmd=command, output="screen", on_exit=_stop) for command in commands),
    ]


def _stop(event: Any, context: Any) -> Shutdown | None:
    if context.is_shutdown:
        return None
    if event.returncode:
        raise FaceBehaviourError(f"`{' '.join(event.cmd[:3])}` failed; see its error above")
    return Shutdown(reason="the bag has ended")
