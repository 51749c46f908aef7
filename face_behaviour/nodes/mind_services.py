"""The mind's services: `forget`, `reset` and `load_character`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from face_behaviour import srv
from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.mind.character_file import load_mind_map_at_once, parse_mind_map
from face_behaviour.mind.database import Database
from face_behaviour.mind.events import check_name
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.nodes.base import FaceNode


class MindServices:
    """Each answers with `success` and a `message`.

    Args:
        node: The mind's.
        mind: What they act on.
        database: Its memory's file, if any.
        fault: Why a file that was asked for is not in use, if that is so.
        announce: Publishes the character and its mood, and the given changes to the conditions.
        adopt: Swaps the character for one from a path.
    """

    def __init__(
        self,
        node: FaceNode,
        mind: Mind,
        database: Database | None,
        fault: str,
        announce: Callable[..., None],
        adopt: Callable[[MindMap, str], None],
    ) -> None:
        self._mind, self._database, self._fault, self._announce = mind, database, fault, announce
        self._node, self._adopt = node, adopt
        # In a group of its own, so that the node goes on while it waits for the disk.
        node.create_service(
            srv.Forget, "forget", self._forget, callback_group=ReentrantCallbackGroup()
        )
        node.create_service(Trigger, "reset", self._reset)
        node.create_service(srv.LoadCharacter, "load_character", self._load_character)

    async def _forget(self, request: Any, response: Any) -> Any:
        try:
            check_name("the source", request.source)
            known = self._mind.forget(request.source)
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
        self._mind.reset()
        self._announce(resets=self._node.conditions.resets + 1)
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


def _answer(response: Any, success: bool, message: str) -> Any:
    response.success, response.message = success, message
    return response
