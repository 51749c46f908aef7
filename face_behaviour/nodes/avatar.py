"""The `avatar` node: frames in, Live Link and VMC packets out."""

from __future__ import annotations

from typing import Any

from face_behaviour.avatars import live_link, vmc
from face_behaviour.avatars.udp import Sender, parse_address
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.parts.avatar import AvatarPart, Link


class AvatarNode(FaceNode):
    """Hosts an `AvatarPart`, with the links that its parameters ask for."""

    def __init__(self, **options: Any) -> None:
        super().__init__("avatar", **options)
        self._links: dict[str, Link] = {}
        declare = self.parameters.declare
        unreal = parse_address("live_link", declare("live_link"), live_link.PORT)
        renderer, naming = parse_address("vmc", declare("vmc"), vmc.PORT), declare("vmc_names")
        if unreal:
            subject = self.get_namespace().strip("/") or "face"
            self._links["live_link"] = live_link.LiveLinkEncoder(subject), Sender(unreal)
        if renderer:
            self._links["vmc"] = vmc.VmcEncoder(naming), Sender(renderer)
        if not self._links:
            self.destroy_node()
            raise NotAskedForError("avatar: has nowhere to send; set live_link or vmc")
        RosHost(self, part := AvatarPart(self._links))
        self.health.trouble = lambda: "; ".join(part.troubles.values())
        self.announce()
        for name, (_, sender) in self._links.items():
            self.get_logger().info(f"{name} to {sender.address}")

    def destroy_node(self) -> None:
        """Close the sockets too."""
        for _, sender in self._links.values():
            sender.close()
        super().destroy_node()
