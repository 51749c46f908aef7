"""An animated GIF of the drawn face."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from face_behaviour.avatars.drawing import Looks, rest_of
from face_behaviour.avatars.picture import paint
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.rig import Rig

STEP = 0.04  # seconds a picture; a GIF counts in hundredths, so 30 a second is not to be had
LONGEST_GIF = 300.0  # seconds; all its pictures are in memory at once

# Pillow 9.0 has no enums. Later releases keep these two names, but leave them out of their types.
_NO_DITHER, _MAX_COVERAGE = Image.NONE, Image.MAXCOVERAGE  # type: ignore[attr-defined]

_ALL_COLOURS = {"jawOpen": 0.6, "mouthSmileLeft": 1.0, "noseSneerRight": 0.6, "browInnerUp": 0.5}


def write_gif(
    frames: Iterable[Frame],
    stream: BinaryIO,
    caption: Callable[[float], str] | None = None,
    looks: Looks | None = None,
) -> int:
    """Write frames at their own pace, each with the caption for its time. Returns how many came."""
    count, shown = 0, list[Frame]()
    for count, frame in enumerate(frames, 1):  # noqa: B007 - the count is returned
        elapsed = frame.time - shown[0].time if shown else 0.0
        if elapsed > LONGEST_GIF:
            raise InputError(f"a GIF can be {LONGEST_GIF:g} s long; shorten it, or write a .csv")
        while len(shown) * STEP <= elapsed + STEP / 4:
            shown.append(frame)
    if not shown:
        raise InputError("there are no frames to draw")
    pictures = _pictures(shown, caption, looks)
    next(pictures).save(
        stream, "GIF", save_all=True, append_images=pictures, duration=round(STEP * 1000), loop=0
    )
    return count


def _pictures(
    frames: list[Frame], caption: Callable[[float], str] | None, looks: Looks | None
) -> Iterator[Image.Image]:
    rest, palette = rest_of(frames[0]), _palette(looks)
    for frame in frames:
        picture = paint(
            frame, caption=caption(frame.time) if caption else "", looks=looks, rest=rest
        )
        yield picture.quantize(palette=palette, dither=_NO_DITHER)


def _palette(looks: Looks | None) -> Image.Image:
    """One palette for all pictures, so that flat colours do not flicker."""
    samples = []
    for weights in np.outer(np.linspace(0, 1, 6), arkit.vector(_ALL_COLOURS)):
        frame = Frame(0.0, Rig().landmarks(weights), weights, np.zeros(len(ANGLES)))
        samples.append(np.asarray(paint(frame, caption="Sample text", looks=looks)))
    return Image.fromarray(np.vstack(samples)).quantize(255, _MAX_COVERAGE, kmeans=2)
