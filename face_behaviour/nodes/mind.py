"""The `mind` node: stimuli in, mood and reactions out."""

from __future__ import annotations

from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.logging import LoggingSeverity
from rclpy.task import Future
from std_srvs.srv import Trigger

from face_behaviour import srv
from face_behaviour.core.errors import FaceBehaviourError, FileError, InputError
from face_behaviour.core.ros_names import namespaces
from face_behaviour.mind.character_file import load_mind_map, load_mind_map_at_once, parse_mind_map
from face_behaviour.mind.database import Database
from face_behaviour.mind.events import Event, Reaction, check_name
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.nodes.express_server import ExpressServer, goal_prefix
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.parts.mind import MOOD_PERIOD, MindPart
from face_behaviour.runtime.stamps import STALE


class _MindHost(RosHost):
    def send(self, topic: str, value: Any, now: float) -> None:
        """Leave out the node's own goals, which come back to it as it publishes them."""
        own = topic == "express_goal" and value.id.startswith(goal_prefix(self._node))
        if not own or value.cancel:
            super().send(topic, value, now)

    def transmit(self, topic: str, value: Any, now: float) -> None:
        """Leave out the insights that fell due while the process stood, or the clock leapt."""
        if topic != "reaction" or self._node.now() - now < STALE or not value.insight:
            super().transmit(topic, value, now)


class MindNode(FaceNode):
    """Hosts a `MindPart`, and serves `express`, `forget`, `reset` and `load_character`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("mind", **options)
        declare, log = self.parameters.declare, self.get_logger()
        path = declare("character", lambda path: self._adopt(load_mind_map_at_once(path), path))
        mind_map, seed = load_mind_map(path), self.parameters.seed()
        self._database, self._fault = self._open(declare("memory"))
        memory = self._database.memory if self._database else None
        self._part = part = MindPart(Mind(mind_map, seed, self.get_namespace(), memory))
        part.mind.origin, part.peers.is_published = self.origin, self.count_publishers
        part.mind.listeners.append(self._log)
        for namespace in namespaces(declare("peers")):
            if namespace != self.get_namespace():
                part.peers.watch(namespace)
        self._host = _MindHost(self, part)
        self._host.watch(["reaction"], self._report_insight)
        self.create_timer(MOOD_PERIOD, self._sample)
        self._sample()
        self.health.limits_touched = lambda: {"flood": part.rate_limiter.held_back}
        self.health.trouble = lambda: self._database.trouble if self._database else self._fault
        # In a group of its own, so that the node goes on while it waits for the disk.
        self.create_service(
            srv.Forget, "forget", self._forget, callback_group=ReentrantCallbackGroup()
        )
        self.create_service(Trigger, "reset", self._reset)
        self.create_service(srv.LoadCharacter, "load_character", self._load_character)
        self._express = ExpressServer(self, part)
        self.announce(seed=seed, files={"character": File.of(mind_map.text, path)})
        log.info(f"{mind_map.name} knows {len(mind_map.stimuli)} stimuli; seed {seed}")

    def wind_down(self) -> None:
        """Give each open goal its result."""
        self._express.close()

    @property
    def wound_down(self) -> bool:
        """Whether those have been sent."""
        return self._express.closed

    def destroy_node(self) -> None:
        """Write the last of the memory first."""
        self._express.destroy()
        if self._database:
            self._database.close()
        super().destroy_node()

    def _sample(self) -> None:
        self._part.goals.give_up_on_silence(now := self.now())
        self._host.sample(self._part, now)

    def _report_insight(self, _topic: str, reaction: Reaction, _now: float) -> None:
        if reaction.insight:
            self._part.mind.report(reaction)

    def _open(self, path: str) -> tuple[Database | None, str]:
        """The memory's database, or why it cannot be used."""
        try:
            return Database(path, self.get_logger().warning) if path else None, ""
        except FileError as error:
            self.get_logger().error(f"{error}; it is left untouched, and nothing will be stored")
            return None, str(error)

    async def _forget(self, request: Any, response: Any) -> Any:
        try:
            check_name("the source", request.source)
            with self._host.at(self.now()):
                known = self._part.forget(request.source)
            if self._fault:
                raise InputError(f"forgotten for now, but not erased: {self._fault}")
            if self._database:
                erased, woken = self._database.scrub(), Future()
                erased.add_done_callback(woken.set_result)
                await woken
                erased.result()
        except FaceBehaviourError as error:
            return _answer(response, False, str(error))
        return _answer(response, True, "erased" if known else "nobody of that name was remembered")

    def _reset(self, _request: Any, response: Any) -> Any:
        with self._host.at(self.now()):
            self._part.reset()
            self.announce(resets=self.conditions.resets + 1)
        return _answer(response, True, "as at the start")

    def _load_character(self, request: Any, response: Any) -> Any:
        try:
            if bool(request.path) == bool(request.yaml):
                raise InputError("give either path or yaml")
            mind_map = (
                load_mind_map_at_once(request.path)
                if request.path
                else parse_mind_map(request.yaml, "yaml")
            )
        except FaceBehaviourError as error:
            return _answer(response, False, str(error))
        self._adopt(mind_map, request.path)
        return _answer(response, True, f"now {mind_map.name}")

    def _adopt(self, mind_map: MindMap, path: str) -> None:
        with self._host.at(self.now()):
            self._part.adopt(mind_map)
            files = {"character": File.of(mind_map.text, path)}
            self.announce(files=files, loads=self.conditions.loads + 1)

    def _log(self, event: Event) -> None:
        if self.get_logger().is_enabled_for(LoggingSeverity.DEBUG):
            self.get_logger().debug(event.sentence())


def _answer(response: Any, success: bool, message: str) -> Any:
    response.success, response.message = success, message
    return response
