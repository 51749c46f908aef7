"""A set of landmarks, and how it divides into regions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from face_behaviour.face import ibug


@dataclass(frozen=True)
class Layout:
    """Which landmarks a recording or a graph has.

    Attributes:
        name: As published in `Landmarks.layout`.
        points: The name of each landmark, in order.
        regions: The landmarks of each region. Every landmark is in exactly one.
        anchors: Landmarks that expressions hardly move. Head motion is measured on them; with
            none, the head is taken to be still.
        matches: For a landmark, the iBUG landmark in the same place. The rig acts through these.
    """

    name: str
    points: tuple[str, ...]
    regions: Mapping[str, tuple[int, ...]]
    anchors: tuple[int, ...]
    matches: Mapping[int, int]


IBUG68 = Layout(
    name="ibug68",
    points=tuple(map(str, range(ibug.COUNT))),
    regions={
        "brows": ibug.BROWS,
        "eyes": ibug.EYES,
        "nose": ibug.NOSE,
        "mouth": ibug.MOUTH,
        "jaw": ibug.JAW,
    },
    anchors=(ibug.NOSE_TIP, 36, 39, 42, 45),  # and the eye corners (Serra 2017, 3.3.1)
    matches={index: index for index in range(ibug.COUNT)},
)
