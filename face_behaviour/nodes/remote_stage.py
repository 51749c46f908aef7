"""A character in other nodes, as the web server's stage."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from itertools import count

from std_msgs.msg import Empty, String

from face_behaviour import msg, srv
from face_behaviour.core.errors import InputError
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import MESSAGES
from face_behaviour.web.commands import Command
from face_behaviour.web.stage import Stage

_PATIENCE, _POLL = 5.0, 0.02  # seconds for the mind to answer, and between looks
_TYPES = {
    "stimulus": msg.Stimulus,
    "reaction": msg.Reaction,
    "hush": Empty,
    **dict.fromkeys(("express", "state", "context", "say"), String),
}


class RemoteStage(Stage):
    """Commands go out on the usual topics, so a bag of a study has all that the operator did."""

    def __init__(self, node: FaceNode, graph: MotionGraph, mind_map: MindMap, rate: float) -> None:
        super().__init__(graph, mind_map, rate)
        self._node, self._numbers, self._stopped = node, count(1), asyncio.Event()
        self._outputs = {
            t: node.create_publisher(kind, t, qos.EVENTS) for t, kind in _TYPES.items()
        }
        self._loader = node.create_client(srv.LoadCharacter, "load_character")

    def obey(self, command: Command) -> None:
        """Publish a checked command."""
        (topic, value), now, origin = command, self._node.now(), self._node.origin
        name = f"web-{self._node.conditions.run}-{next(self._numbers)}"
        if isinstance(value, Stimulus):
            message = MESSAGES.stimulus(replace(value, id=name), now, origin)
        elif isinstance(value, Reaction):
            topic, message = (
                "reaction",
                MESSAGES.reaction(replace(value, id=name, time=now), origin),
            )
        else:
            message = Empty() if topic == "hush" else String(data=value)
        own = self._node.topics_read.count(topic)  # it hears some of its commands itself
        if self._outputs[topic].get_subscription_count() <= own:
            raise InputError(f"no node is listening to {self._outputs[topic].topic_name}")
        self._outputs[topic].publish(message)

    async def apply(self, text: str) -> None:
        """Have the mind load a character. The pages hear of it from the `character` topic."""
        if not self._loader.service_is_ready():
            raise InputError("the mind is not running")
        answer = self._loader.call_async(srv.LoadCharacter.Request(yaml=text))
        for _ in range(round(_PATIENCE / _POLL)):
            await asyncio.sleep(_POLL)
            if answer.done():
                break
        else:
            self._loader.remove_pending_request(answer)
            raise InputError("the mind does not answer")
        if not answer.result().success:
            raise InputError(answer.result().message)

    async def run(self) -> None:
        """The nodes keep the character going."""
        await self._stopped.wait()

    def stop(self) -> None:
        """Let `run` return."""
        self._stopped.set()
