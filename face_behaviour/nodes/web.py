"""The `web` node: the character's topics to browsers, and an operator's commands back."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from itertools import count
from threading import Thread
from typing import Any

from face_behaviour import srv
from face_behaviour.core.errors import InputError
from face_behaviour.files.text import expanded
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.web.backend import Backend
from face_behaviour.web.commands import Command
from face_behaviour.web.relay import PageRelay
from face_behaviour.web.server import serve
from face_behaviour.web.site import TOKEN_VARIABLE, Site, checked_head, editable

_PATIENCE, _POLL = 5.0, 0.02  # seconds for the mind to answer, and between looks


class WebNode(FaceNode):
    """The server has a thread of its own, to which the node's part hands what it gets."""

    def __init__(self, **options: Any) -> None:
        super().__init__("web", **options)
        declare = self.parameters.declare
        character, graph = declare("character"), MotionGraph.load(declare("graph"))
        site = Site(
            declare("web_host"),
            declare("web_port"),
            os.environ.get(TOKEN_VARIABLE),  # any node can read a parameter, and bags keep them
            [name.strip() for name in declare("web_names").split(",") if name.strip()],
            editable(character),
            checked_head(declare("head")),
            expanded(looks) if (looks := declare("looks")) else None,
        )
        rate = declare("rate")
        self._loop = asyncio.new_event_loop()
        self._backend = _RemoteBackend(self, graph, load_mind_map(character), rate, self._on_loop)
        link: Future[str] = Future()
        self._server = Thread(target=self._serve, args=(site, link), name="server", daemon=True)
        self._server.start()
        print(f"Open {link.result()}", flush=True)  # not to /rosout, as it may have the token
        self.announce()

    def destroy_node(self) -> None:
        """Stop the server first."""
        self._on_loop(self._backend.stopped.set)
        self._server.join()
        super().destroy_node()

    def _serve(self, site: Site, link: Future[str]) -> None:
        try:
            self._loop.run_until_complete(serve(self._backend, site, link.set_result))
        except Exception as error:
            if link.done():
                raise
            link.set_exception(error)
        finally:
            self._loop.close()

    def _on_loop(self, act: Callable[..., None], *arguments: Any) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(act, *arguments)


class _RemoteBackend(Backend):
    """Commands go out on the usual topics, so a bag of a study has all that the operator did."""

    def __init__(
        self,
        node: FaceNode,
        graph: MotionGraph,
        mind_map: MindMap,
        rate: float,
        on_loop: Callable[..., None],
    ) -> None:
        super().__init__(graph, mind_map, rate)
        self._node, self._numbers, self.stopped = node, count(1), asyncio.Event()
        self._host = RosHost(node, PageRelay(self, on_loop))
        self._loader = node.create_client(srv.LoadCharacter, "load_character")

    def obey(self, command: Command) -> None:
        """Publish a checked command."""
        (topic, value), node, now = command, self._node, self._node.now()
        if isinstance(value, Stimulus | Reaction):
            name = f"web-{node.conditions.run}-{next(self._numbers)}"
            value = replace(value, id=name, time=now, origin=node.origin)
        if not (publisher := self._host.publishers[topic]).get_subscription_count():
            raise InputError(f"no node is listening to {publisher.topic_name}")
        self._host.transmit(topic, value, now)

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
        """Wait for the end, as the nodes keep the character going."""
        await self.stopped.wait()
