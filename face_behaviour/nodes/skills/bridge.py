"""Those of the skills whose types are installed, on one node."""

from __future__ import annotations

import math
import time
from importlib import import_module
from typing import Any

from rclpy.clock import Clock, ClockType

from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.skills.look_at import LookAtSkill
from face_behaviour.nodes.skills.relay import servers_of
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
        names: Of the skills that are served.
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
        self._all: list[SkillServer | SetExpressionSkill] = [*self._servers]
        if self._expression:
            self._all.append(self._expression)
        node.health.trouble = self._rivals

    @property
    def wound_down(self) -> bool:
        """Whether the last results have had their time to leave."""
        return time.monotonic() >= self._ends

    def wind_down(self) -> None:
        """End every goal, and let go of the voice, the gaze and the expression."""
        self._ends = time.monotonic() + _FAREWELL
        for server in self._servers:
            server.close()
        if self._expression:
            self._expression.close()

    def destroy(self) -> None:
        """Destroy the servers and the clients."""
        for skill in self._all:
            skill.destroy()

    def _rivals(self) -> str:
        """Two servers of one action both answer each goal, which confuses its client."""
        shared = [s.name for s in self._servers if len(servers_of(self._node, s.name)) > 1]
        if not shared:
            return ""
        trouble = f"another node also serves {' and '.join(shared)}"
        self._node.warn("skills", f"{trouble}; give one of them other names, as with skills:=skill")
        return trouble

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
