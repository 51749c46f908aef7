"""The avatar's part: frames in, Live Link and VMC packets out."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.avatars.live_link import LiveLinkEncoder
from face_behaviour.avatars.udp import Sender
from face_behaviour.avatars.vmc import VmcEncoder
from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import Sample

Link = tuple[LiveLinkEncoder | VmcEncoder, Sender]


class AvatarPart(Part):
    """Sends each frame on as soon as its weights and its angles are in, so it adds no delay.

    Attributes:
        troubles: By link, why its last packets could not be sent.
    """

    role = "avatar"

    def __init__(self, links: Mapping[str, Link]) -> None:
        super().__init__()
        self._links = links
        self._weights: Floats = np.zeros(arkit.COUNT)
        self._angles: Floats = np.zeros(len(ANGLES))
        self._stamps = {"blendshapes": 0.0, "head": 0.0}
        self._unpaired: set[str] = set()
        self.troubles: dict[str, str] = {}

    def on_blendshapes(self, sample: Sample, now: float) -> None:
        """Take a frame's weights."""
        self._weights = np.clip(sample.values, 0.0, 1.0)
        self._arrived("blendshapes", sample.time, now)

    def on_head(self, sample: Sample, now: float) -> None:
        """Take a frame's angles."""
        self._angles = np.clip(sample.values, -np.pi, np.pi)
        self._arrived("head", sample.time, now)

    def _arrived(self, topic: str, stamp: float, now: float) -> None:
        self._stamps[topic] = stamp
        if len(set(self._stamps.values())) == 1:
            self._unpaired.clear()
        elif topic not in self._unpaired:
            # Wait once for the other half. If it does not come, this topic goes on alone.
            self._unpaired.add(topic)
            return
        for name, (encoder, sender) in self._links.items():
            if problem := sender.send(encoder.packets(stamp or now, self._weights, self._angles)):
                self.troubles[name] = f"{name}: cannot send to {sender.address}: {problem}"
                self.host.warn(name, self.troubles[name])
            else:
                self.troubles.pop(name, None)
