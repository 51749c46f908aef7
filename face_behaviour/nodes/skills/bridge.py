"""Those of the skills whose types are installed, on one node."""

from __future__ import annotations

import math
import time
from importlib import import_module
from typing import Any

from rclpy.clock import Clock, ClockType

from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.skills.look_at import LookAtSkill
from face_behaviour.nodes.skills.say import SaySkill
from face_behaviour.nodes.skills.server import SkillServer
from face_behaviour.nodes.skills.set_expression import SetExpressionSkill

_PERIOD = 0.05  # seconds of the wall's clock, so that a cancel works while a simulation is paused
_FAREWELL = 0.3  # seconds for the last results and cancels to leave before the node ends


class Skills:
    """Serves `say`, `look_at` and `set_expression`. Its timer runs only while one has work.

    Args:
        node: Has the servers, the clients and the subscription.
        namespace: Of the skills' names, such as `/skill`.
        frame: The face's own frame in tf2.

    Attributes:
        names: Of the skills that are served at the start.
    """

    def __init__(self, node: FaceNode, namespace: str, frame: str) -> None:
        self._node, self._ends = node, -math.inf
        self._timer = node.create_timer(
            _PERIOD, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._timer.cancel()
        self._servers: list[SkillServer] = []
        self._expression: SetExpressionSkill | None = None
        self.names: list[str] = []

        def resolve(skill: str) -> str:
            """ROS remaps only the five names under an action, so the action's own is done here."""
            self.names.append(node.resolve_topic_name(f"{namespace}/{skill}"))
            return self.names[-1]

        if kind := _installed("interaction_skills.msg", "SetExpression"):
            resolve("set_expression")
            topic = f"{namespace}/set_expression"
            self._expression = SetExpressionSkill(node, kind, topic, self._wake)
        if kind := _installed("interaction_skills.action", "LookAt"):
            self._servers.append(LookAtSkill(node, kind, resolve("look_at"), self._wake, frame))
        if kind := _installed("communication_skills.action", "Say"):
            self._servers.append(say := SaySkill(node, kind, resolve("say"), self._wake))
            if self._expression:  # the tags of the text would be outranked by what is held
                say.on_expression = self._expression.release
        node.health.checks.append(self._give_way)

    @property
    def _all(self) -> list[SkillServer | SetExpressionSkill]:
        return [*self._servers, self._expression] if self._expression else [*self._servers]

    @property
    def wound_down(self) -> bool:
        """Whether the last results have had their time to leave."""
        return time.monotonic() >= self._ends

    def wind_down(self) -> None:
        """End every goal, and let go of the voice, the gaze and the expression."""
        self._ends = time.monotonic() + _FAREWELL
        for server in self._servers:
            server.close("the node is shutting down")
        if self._expression:
            self._expression.close()

    def destroy(self) -> None:
        """Destroy the servers and the clients."""
        for skill in self._all:
            skill.destroy()

    def _give_way(self) -> None:
        """Leave an action to any other server of it, since both would answer each goal."""
        for server in list(self._servers):
            if rival := server.rival():
                server.close(f"{rival} serves {server.name} instead")
                if not server.busy:  # else its last results leave first
                    self._servers.remove(server)
                    server.destroy()
                    self._node.get_logger().warning(
                        f"{server.name} is left to {rival}; to serve it too, under this"
                        " character's namespace, give skills:=skill"
                    )

    def _wake(self) -> None:
        if self._timer.is_canceled():
            self._timer.reset()

    def _tick(self) -> None:
        for skill in self._all:
            skill.tick()
        if not any(skill.busy for skill in self._all):
            self._timer.cancel()


def _installed(module: str, name: str) -> Any:
    """A type, or None. Early releases of the packages lack some of them."""
    try:
        return getattr(import_module(module), name, None)
    except ModuleNotFoundError:
        return None
