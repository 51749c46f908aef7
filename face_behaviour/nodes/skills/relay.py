"""Goals for the character's own actions, which end even if their server is absent or dies."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rclpy.action import ActionClient
from rclpy.node import Node

PATIENCE = 5.0  # seconds for a node to appear and answer; Fast DDS may need 3 s to find one


@dataclass(eq=False)
class RelayedGoal:
    """A goal, and who hears of it. At most one of `on_result` and `on_lost` is called, once.

    Attributes:
        on_lost: Is told why there will be no result.
        servers: Those that there were when it was sent, by their ids in DDS.
        handle: rclpy's, from when it is accepted.
    """

    goal: Any
    on_result: Callable[[Any], None]
    on_lost: Callable[[str], None]
    on_feedback: Callable[[Any], None] | None = None
    deadline: float = field(default_factory=lambda: time.monotonic() + PATIENCE)
    servers: frozenset[bytes] | None = None
    handle: Any = None


class Relay:
    """A client of one action. rclpy's alone would wait for ever for a server that has gone.

    Args:
        node: Has the client.
        action_type: Such as `Say`.
        action: Its name.
        server: The node that serves it, for messages.

    Attributes:
        goals: Those that have not ended, oldest first. While there are any, call `tick`.
    """

    def __init__(self, node: Node, action_type: type, action: str, server: str) -> None:
        self._node, self._action, self._server = node, action, server
        self._client = ActionClient(node, action_type, action)
        self.goals: list[RelayedGoal] = []

    def send(self, relayed: RelayedGoal) -> None:
        """Send a goal now, or as soon as the server is there."""
        self.goals.append(relayed)
        self.tick()

    def cancel(self, relayed: RelayedGoal) -> None:
        """Cancel a goal, and hear no more of it."""
        if self._end(relayed) and relayed.handle:
            relayed.handle.cancel_goal_async()

    def tick(self) -> None:
        """Send what waits for the server, and give up what will get no answer."""
        servers = self._servers()
        ready = bool(servers) and self._client.server_is_ready()
        for relayed in list(self.goals):
            if relayed.servers is not None and (not servers or servers - relayed.servers):
                self._lose(relayed, "has stopped")
            elif relayed.handle is None and time.monotonic() > relayed.deadline:
                self._lose(relayed, "does not answer" if servers else "is not running")
            elif relayed.servers is None and ready:
                relayed.servers = servers
                tell = relayed.on_feedback and partial(self._on_feedback, relayed)
                sent = self._client.send_goal_async(relayed.goal, tell)
                sent.add_done_callback(partial(self._on_answer, relayed))

    def destroy(self) -> None:
        """A node does not destroy its action clients."""
        self._client.destroy()

    def _servers(self) -> frozenset[bytes]:
        """Their ids in DDS. A node that is started again has a new one."""
        found = self._node.get_publishers_info_by_topic(f"{self._action}/_action/status")
        return frozenset(bytes(publisher.endpoint_gid) for publisher in found)

    def _on_answer(self, relayed: RelayedGoal, answer: Any) -> None:
        handle = answer.result()
        if not handle.accepted:
            self._lose(relayed, "has rejected the goal")
        elif relayed in self.goals:
            relayed.handle = handle
            handle.get_result_async().add_done_callback(partial(self._on_result, relayed))
        else:
            handle.cancel_goal_async()

    def _on_feedback(self, relayed: RelayedGoal, message: Any) -> None:
        if relayed.on_feedback and relayed in self.goals:
            relayed.on_feedback(message.feedback)

    def _on_result(self, relayed: RelayedGoal, answer: Any) -> None:
        if self._end(relayed):
            relayed.on_result(answer.result().result)

    def _lose(self, relayed: RelayedGoal, why: str) -> None:
        if self._end(relayed):
            relayed.on_lost(f"the {self._server} node {why}")

    def _end(self, relayed: RelayedGoal) -> bool:
        if running := relayed in self.goals:
            self.goals.remove(relayed)
        return running
