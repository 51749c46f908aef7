"""The `avatar` node: frames in, Live Link and VMC packets out."""

from __future__ import annotations

from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from face_behaviour import msg
from face_behaviour.avatars import live_link, vmc
from face_behaviour.avatars.udp import Address, Sender, parse_address
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.messages import ordered, paired, to_seconds


class AvatarNode(FaceNode):
    """Sends each frame on as soon as both of its messages are in, so it adds no delay."""

    def __init__(self, **options: Any) -> None:
        super().__init__("avatar", **options)
        self._outputs: dict[str, tuple[live_link.LiveLinkEncoder | vmc.VmcEncoder, Sender]] = {}
        unreal = self._address_parameter("live_link", "Unreal", live_link.PORT)
        renderer = self._address_parameter("vmc", "a VMC renderer", vmc.PORT)
        naming = self.parameters.text("vmc_names", f"One of {', '.join(vmc.NAMINGS)}.")
        if unreal:
            subject = self.get_namespace().strip("/") or "face"
            self._outputs["live_link"] = live_link.LiveLinkEncoder(subject), Sender(unreal)
        if renderer:
            self._outputs["vmc"] = vmc.VmcEncoder(naming or ""), Sender(renderer)
        if not self._outputs:
            self.destroy_node()
            raise NotAskedForError("avatar: has nowhere to send; set live_link or vmc")
        self._weights, self._angles = np.zeros(arkit.COUNT), np.zeros(len(ANGLES))
        self._stamps = {"blendshapes": 0.0, "head": 0.0}
        self._unpaired: set[str] = set()
        self.listen(msg.Blendshapes, "blendshapes", self._on_blendshapes, qos.FRAMES)
        self.listen(JointState, "head", self._on_head, qos.FRAMES)
        self._troubles: dict[str, str] = {}
        self.health.trouble = lambda: "; ".join(self._troubles.values())
        self.announce()
        for name, (_, sender) in self._outputs.items():
            self.get_logger().info(f"{name} to {sender.address}")

    def destroy_node(self) -> None:
        """Close the sockets too."""
        for _, sender in self._outputs.values():
            sender.close()
        super().destroy_node()

    def _address_parameter(self, name: str, receiver: str, port: int) -> Address | None:
        valid = "true, false or HOST[:PORT]"
        description = f"Where {receiver} listens: {valid}. True is this machine, port {port}."
        given = self.parameters.word(name, "", description)
        return parse_address(f"avatar: the parameter {name}", given, port)

    def _on_blendshapes(self, message: msg.Blendshapes) -> None:
        weights = paired(message.names, message.weights, "names and weights")
        self._weights = np.clip(ordered(weights, arkit.NAMES), 0.0, 1.0)
        self._arrived("blendshapes", message.header)

    def _on_head(self, message: JointState) -> None:
        angles = paired(message.name, message.position, "name and position")
        self._angles = np.clip(ordered(angles, ANGLES), -np.pi, np.pi)
        self._arrived("head", message.header)

    def _arrived(self, topic: str, header: Header) -> None:
        stamp = self._stamps[topic] = to_seconds(header.stamp)
        if len(set(self._stamps.values())) == 1:
            self._unpaired.clear()
        elif topic not in self._unpaired:
            # Wait once for the other half. If it does not come, this topic goes on alone.
            self._unpaired.add(topic)
            return
        for name, (encoder, sender) in self._outputs.items():
            packets = encoder.packets(stamp or self.now(), self._weights, self._angles)
            if problem := sender.send(packets):
                self._troubles[name] = f"{name}: cannot send to {sender.address}: {problem}"
                self.warn(name, self._troubles[name])
            else:
                self._troubles.pop(name, None)
