"""From frames to joint commands."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.face.frame import CHANNELS, Frame
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.outputs.limiter import UNLIMITED, Limiter, Limits

# A servo is not sent, in one command, all the way that it could have gone during a long stall.
LONGEST_STEP = 0.1  # seconds


@dataclass(frozen=True, eq=False)
class Head:
    """A checked servo file.

    Attributes:
        joints: Their names.
        rest: (joints,).
        drive: (joints, channels): a joint's target is its rest plus this times `CHANNELS`.
    """

    joints: tuple[str, ...]
    rest: Floats
    drive: Floats
    limits: Limits


def load_head(path: PathLike | None = None) -> Head:
    """Read a servo file, or that of the generic head."""
    document = Document.load("servos", path or shipped("servos.yaml"))
    rows = document.data["joints"]
    drive = np.zeros((len(rows), len(CHANNELS)))
    for index, (name, row) in enumerate(rows.items()):
        keys = ("joints", name)
        if row["min"] >= row["max"]:
            raise document.error((*keys, "max"), f"must be more than min, {row['min']}")
        if not row["min"] <= row.get("rest", 0.0) <= row["max"]:
            problem = f"rest ({row.get('rest', '0 by default')}) must be from min to max"
            raise document.error(keys, f"{problem}, {row['min']} to {row['max']}")
        for channel, gain in row["drive"].items():
            known = document.choose((*keys, "drive", channel), "channel", channel, CHANNELS)
            drive[index, CHANNELS.index(known)] = gain

    def each(key: str, default: float = 0.0) -> Floats:
        return np.array([row.get(key, default) for row in rows.values()], dtype=float)

    limits = Limits(
        each("min"),
        each("max"),
        each("max_velocity"),
        each("max_acceleration", UNLIMITED),
        each("deadband"),
    )
    return Head(tuple(rows), each("rest"), drive, limits)


class Servos:
    """Turns channels into commands that keep a head's limits. It starts at rest."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self._limiter = Limiter(head.limits, head.rest)
        self._last: float | None = None

    def command(self, channels: Floats, now: float) -> Floats:
        """The positions (joints,) for values of `CHANNELS`. They hold unless time advances."""
        last, self._last = self._last, now
        if last is None or now <= last:
            return self._limiter.position
        return self._limiter.step(
            self.head.rest + self.head.drive @ channels, min(now - last, LONGEST_STEP)
        )

    def follow(self, frame: Frame) -> Floats:
        """`command` for a frame."""
        return self.command(np.concatenate([frame.weights, frame.angles]), frame.time)
