"""The `avatar` node: frames in, Live Link and VMC packets out."""

from __future__ import annotations

from typing import Any

from face_behaviour.avatars import live_link, vmc
from face_behaviour.avatars.udp import Address, Sender, parse_address
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.host import RosHost
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.parts.avatar import AvatarPart, Link


class AvatarNode(FaceNode):
    """Hosts an `AvatarPart`, with the links that its parameters ask for."""

    def __init__(self, **options: Any) -> None:
        super().__init__("avatar", **options)
        self._links: dict[str, Link] = {}
        unreal = self._address_parameter("live_link", "Unreal", live_link.PORT)
        renderer = self._address_parameter("vmc", "a VMC renderer", vmc.PORT)
        naming = self.parameters.text("vmc_names", f"One of {', '.join(vmc.NAMINGS)}.")
        if unreal:
            subject = self.get_namespace().strip("/") or "face"
            self._links["live_link"] = live_link.LiveLinkEncoder(subject), Sender(unreal)
        if renderer:
            self._links["vmc"] = vmc.VmcEncoder(naming or ""), Sender(renderer)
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

    def _address_parameter(self, name: str, receiver: str, port: int) -> Address | None:
        valid = "true, false or HOST[:PORT]"
        description = f"Where {receiver} listens: {valid}. True is this machine, port {port}."
        given = self.parameters.word(name, "", description)
        return parse_address(f"avatar: the parameter {name}", given, port)
