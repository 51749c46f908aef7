"""The UDP packets that the Live Link Face app sends to Unreal, one for each frame."""

from __future__ import annotations

import struct
import uuid

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.recordings.formats.live_link import RATE, ROTATIONS, to_rotations
from face_behaviour.recordings.timecode import DAY

PORT = 11111  # on which Unreal listens

_VERSION = 6
_VALUES = arkit.COUNT + len(ROTATIONS)


class LiveLinkEncoder:
    """Makes the packets of one subject, which Unreal lists by its name."""

    def __init__(self, subject: str) -> None:
        # The same on every run, so that Unreal takes a restarted face for the one it knows.
        device = str(uuid.uuid5(uuid.NAMESPACE_OID, f"face_behaviour/{subject}")).upper()
        self._start = bytes([_VERSION]) + _counted(device) + _counted(subject)

    def packets(self, time: float, weights: Floats, angles: Floats) -> list[bytes]:
        """The one packet for weights (52,) and angles (5,). Its timecode is the time of day."""
        frame, part = divmod(time % DAY * RATE, 1)
        clock = struct.pack("!ifiiB", int(frame), part, RATE, 1, _VALUES)
        values = np.concatenate([weights, to_rotations(angles)])
        return [self._start + clock + values.astype(">f4").tobytes()]


def _counted(text: str) -> bytes:
    return struct.pack("!i", len(text.encode())) + text.encode()
