"""The Virtual Motion Capture protocol: OSC messages that move a VRM avatar."""

from __future__ import annotations

import struct

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import MissingExtraError
from face_behaviour.core.names import require
from face_behaviour.face import arkit
from face_behaviour.face.frame import quaternion
from face_behaviour.recordings.formats.live_link import capitalised

PORT = 39539  # on which an avatar's renderer listens
# Metres from the neck's bone, in Unity's axes. A bone cannot be turned without being placed.
HEAD_POSITION = (0.0, 0.08, 0.0)

_BUNDLED = 20  # messages in a packet, which then fits in one Ethernet frame
_SIZE, _FLOAT = struct.Struct("!i"), struct.Struct("!f")

# What every VRM 0 avatar has, even one without the ARKit shapes.
_PRESETS = {
    "A": {"jawOpen": 1.0, "mouthClose": -1.0},
    "I": {"mouthStretchLeft": 0.5, "mouthStretchRight": 0.5},
    "U": {"mouthPucker": 1.0},
    "O": {"mouthFunnel": 1.0},
    "Blink_L": {"eyeBlinkLeft": 1.0},
    "Blink_R": {"eyeBlinkRight": 1.0},
    "Fun": {"mouthSmileLeft": 0.5, "mouthSmileRight": 0.5},
    "Angry": {"browDownLeft": 0.5, "browDownRight": 0.5},
    "Sorrow": {"mouthFrownLeft": 0.5, "mouthFrownRight": 0.5},
}
# The avatar's names, and the weights that make each. The first is the default.
NAMINGS = {
    "arkit": {name: {name: 1.0} for name in arkit.NAMES},
    "capitalised": {capitalised(name): {name: 1.0} for name in arkit.NAMES},
    "vrm0": _PRESETS,
}


class VmcEncoder:
    """Makes the packets for an avatar whose shapes have one of the `NAMINGS`."""

    def __init__(self, naming: str = "") -> None:
        try:
            from pythonosc import osc_bundle_builder, osc_message_builder  # noqa: PLC0415 - an extra
        except ImportError:
            raise MissingExtraError("vmc", "python-osc") from None
        self._builder = osc_message_builder.OscMessageBuilder
        bundle = osc_bundle_builder.OscBundleBuilder(osc_bundle_builder.IMMEDIATELY)
        self._empty_bundle = bytes(bundle.build().dgram)
        shapes = NAMINGS[require("value of vmc_names", naming or "arkit", list(NAMINGS))]
        # Building 52 messages takes milliseconds, so each is built once, up to its value.
        self._starts = [self._message("Blend/Val", name, 0.0)[: -_FLOAT.size] for name in shapes]
        self._mixing = np.array([arkit.vector(weights) for weights in shapes.values()])
        self._first: float | None = None

    def packets(self, time: float, weights: Floats, angles: Floats) -> list[bytes]:
        """The bundles for weights (52,) and angles (5,). The gaze travels in the weights."""
        # A 32-bit float cannot hold the date to a frame, so time counts from the first one.
        self._first = time if self._first is None else min(self._first, time)
        x, y, z, w = quaternion(angles[:3])
        values = np.clip(self._mixing @ weights, 0.0, 1.0).tolist()
        messages = [
            self._message("OK", 1),
            self._message("T", float(time - self._first)),
            # Unity is left-handed: x to the avatar's right, y up, z forward.
            self._message("Bone/Pos", "Head", *HEAD_POSITION, y, -z, -x, w),
            *(start + _FLOAT.pack(v) for start, v in zip(self._starts, values, strict=True)),
            self._message("Blend/Apply"),
        ]
        return [
            self._bundle(messages[at : at + _BUNDLED]) for at in range(0, len(messages), _BUNDLED)
        ]

    def _message(self, address: str, *arguments: str | float) -> bytes:
        builder = self._builder(f"/VMC/Ext/{address}")
        for argument in arguments:
            builder.add_arg(argument)
        return bytes(builder.build().dgram)

    def _bundle(self, messages: list[bytes]) -> bytes:
        return self._empty_bundle + b"".join(_SIZE.pack(len(m)) + m for m in messages)
