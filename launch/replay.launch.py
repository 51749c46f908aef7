"""Play a bag's inputs to a character's nodes, and record what they do with `ros2 bag`."""

from typing import Any

from launch import Action, LaunchDescription
from launch.actions import ExecuteProcess, Shutdown

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.nodes.launching.actions import describe, nodes, temporary_folder
from face_behaviour.nodes.launching.replay import REPLAY_ARGUMENTS, ReplaySettings
from face_behaviour.nodes.launching.scope import LaunchScope


def generate_launch_description() -> LaunchDescription:
    """Declare the arguments, and start the nodes, the player and the recorder."""
    return describe(REPLAY_ARGUMENTS, _replay)


def _replay(given: dict[str, str], scope: LaunchScope) -> list[Action]:
    settings = ReplaySettings(given, scope, temporary_folder())
    commands = {"recorder": settings.record, "player": settings.play}
    return [
        *nodes([settings.face]),
        *(
            ExecuteProcess(cmd=command, name=name, output="screen", on_exit=_stop)
            for name, command in commands.items()
            if command
        ),
    ]


def _stop(event: Any, context: Any) -> Shutdown | None:
    if context.is_shutdown:
        return None
    if event.returncode:
        raise FaceBehaviourError(f"{event.process_name} failed; see its error above")
    return Shutdown(reason="the replay has ended")
