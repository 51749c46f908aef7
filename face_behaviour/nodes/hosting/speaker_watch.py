"""Ending `speaking` when the TTS that began it has died."""

from __future__ import annotations

from collections.abc import Callable, Collection

from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost


class SpeakerWatch:
    """Publishes false on `speaking` once all who could have made it true have left the network.

    Args:
        node: Looks once a second.
        host: Has a publisher on `speaking`.
        topics: Those whose messages make it true.
        ended: Is called when they have left.
    """

    def __init__(
        self,
        node: FaceNode,
        host: RosHost,
        topics: Collection[str],
        ended: Callable[[], object] = tuple,
    ) -> None:
        self._node, self._host, self._topics, self._ended = node, host, topics, ended
        self._senders: set[bytes] | None = None  # while it is true
        host.watch(["speaking"], self._note)
        node.health.checks.append(self._check)

    def _note(self, _topic: str, speaking: bool, _now: float) -> None:
        self._senders = self._publishers() if speaking else None

    def _check(self) -> None:
        if self._senders is None:
            return
        present = self._publishers()
        # A message can arrive just before its publisher is listed.
        self._senders = self._senders & present if self._senders else present
        if not self._senders:
            self._senders = None
            self._ended()
            self._host.transmit("speaking", False, self._node.now())
            self._node.warn("speaking", "the mouth stops, as whoever was speaking has gone")

    def _publishers(self) -> set[bytes]:
        """DDS does not say who sent a message. Any other is likelier than the character's nodes."""
        node = self._node
        found = [
            info
            for topic in self._topics
            for info in node.get_publishers_info_by_topic(node.resolve_topic_name(topic))
            if (info.node_name, info.node_namespace) != (node.get_name(), node.get_namespace())
        ]
        own = "perception", node.get_namespace()
        others = [info for info in found if (info.node_name, info.node_namespace) != own]
        return {bytes(info.endpoint_gid) for info in others or found}
