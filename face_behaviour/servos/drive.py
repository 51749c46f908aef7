"""What moves the joints: a weighted sum of the face's signals, through a curve if there is one."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError, UnknownNameError
from face_behaviour.core.names import find, fold
from face_behaviour.face import arkit, facs
from face_behaviour.face.frame import CHANNELS, MOOD_AXES

ACTION_UNITS = tuple(f"AU{unit:02}" for unit in facs.UNITS)
SIGNALS = (*CHANNELS, *MOOD_AXES, *ACTION_UNITS)

_LANDMARK = re.compile(r"landmark_(\d{1,4})_([xyz])")
_SHORT_UNIT = re.compile(r"au(\d)")


def signal(name: str) -> str:
    """Return the standard spelling of one of `SIGNALS`, or of a landmark's displacement."""
    if landmark := _LANDMARK.fullmatch(fold(name)):
        return f"landmark_{int(landmark[1])}_{landmark[2]}"
    unit = _SHORT_UNIT.fullmatch(fold(name))
    if found := find(f"AU0{unit[1]}" if unit else name, SIGNALS):
        return found
    raise UnknownNameError("channel", name, ("landmark_N_x, _y or _z", *SIGNALS))


@dataclass(frozen=True, eq=False)
class Drive:
    """Gives each joint's offset from its rest.

    Attributes:
        gains: (joints, signals) for `SIGNALS`.
        landmark_gains: (joints, n) for the first n coordinates of the flat landmarks; n may be 0.
        curves: By joint: points (points, 2) from its weighted sum to its offset.
    """

    gains: Floats
    landmark_gains: Floats
    curves: Mapping[int, Floats]

    @classmethod
    def of(cls, drives: Sequence[Mapping[str, float]], curves: Mapping[int, Floats]) -> Drive:
        """Make a drive from each joint's gains, by the names that `signal` gives."""
        places = {
            name: 3 * int(match[1]) + "xyz".index(match[2])
            for drive in drives
            for name in drive
            if (match := _LANDMARK.fullmatch(name))
        }
        gains = np.array([[drive.get(name, 0.0) for name in SIGNALS] for drive in drives])
        landmark_gains = np.zeros((len(drives), max(places.values(), default=-1) + 1))
        for name, place in places.items():
            landmark_gains[:, place] = [drive.get(name, 0.0) for drive in drives]
        return cls(gains, landmark_gains, curves)

    def uses(self, names: Sequence[str]) -> bool:
        """Whether any of these `SIGNALS` moves a joint."""
        return bool(self.gains[:, [SIGNALS.index(name) for name in names]].any())

    @cached_property
    def _uses_units(self) -> bool:
        return self.uses(ACTION_UNITS)

    def check_landmarks(self, count: int) -> None:
        """Refuse a face that lacks a landmark that is needed."""
        if (needed := (self.landmark_gains.shape[1] + 2) // 3) > count:
            raise InputError(
                f"the servo file uses landmark_{needed - 1}, and the face has 0 to {count - 1}"
            )

    def offsets(self, signals: Floats, displacements: Floats) -> Floats:
        """Return the offsets (joints,) for `CHANNELS` and `MOOD_AXES`, and flat displacements."""
        if self._uses_units:
            signals = np.concatenate([signals, facs.to_action_units(signals[: arkit.COUNT])])
        sums: Floats = self.gains[:, : len(signals)] @ signals
        if self.landmark_gains.size:
            sums += self.landmark_gains @ displacements[: self.landmark_gains.shape[1]]
        for joint, points in self.curves.items():
            sums[joint] = np.interp(sums[joint], points[:, 0], points[:, 1])
        return sums
