"""What the Live Link Face app makes: a CSV of a take, and a UDP packet for each live frame."""

from __future__ import annotations

import struct
import uuid
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from face_behaviour.avatars.take import gather
from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.recordings.formats.live_link import DAY, ROTATIONS, to_rotations

PORT = 11111  # on which Unreal listens
RATE = 60  # at which the timecode counts frames, however many are sent

_VERSION = 6
_VALUES = arkit.COUNT + len(ROTATIONS)
_TICKS = 1000  # in a frame of the CSV's timecode
_TELLING_FRAME = 50  # the first that none of the usual rates below 60 has

# The app's CSV has these two pairs the other way round than its packets.
_TWINS = {"jawLeft": "jawRight", "mouthLeft": "mouthRight"}
_TWINS |= {right: left for left, right in _TWINS.items()}
_CSV_SHAPES = [_TWINS.get(name, name) for name in arkit.NAMES]


def write_live_link(frames: Iterable[Frame], stream: BinaryIO) -> int:
    """Write frames at their own times. Returns how many."""
    times, weights, angles = gather(frames)
    ticks = np.rint(times * RATE * _TICKS).astype(np.int64)
    # The rate is not stored, so some row must be late enough in its second to show it.
    if (ticks // _TICKS % RATE).max() < _TELLING_FRAME:
        ticks += _TELLING_FRAME * _TICKS
    names = ["Timecode", "BlendShapeCount", *map(capitalised, _CSV_SHAPES), *ROTATIONS]
    stream.write(",".join(names).encode() + b"\n")
    rows = np.hstack(
        [weights[:, [arkit.INDEX[name] for name in _CSV_SHAPES]], to_rotations(angles)]
    )
    template = b"%s,%d" + b",%.6f" * _VALUES + b"\n"
    for tick, row in zip(ticks.tolist(), rows, strict=True):
        stream.write(template % (_timecode(tick), _VALUES, *row.tolist()))
    return len(rows)


def capitalised(name: str) -> str:
    """`JawOpen` for `jawOpen`."""
    return name[0].upper() + name[1:]


def _timecode(ticks: int) -> bytes:
    frames, tick = divmod(ticks, _TICKS)
    seconds, frame = divmod(frames, RATE)
    minutes, second = divmod(seconds, 60)
    return b"%02d:%02d:%02d:%02d.%03d" % (*divmod(minutes, 60), second, frame, tick)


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
