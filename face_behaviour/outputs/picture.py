"""Drawings painted as pixels."""

from __future__ import annotations

from functools import cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from face_behaviour.arrays import Floats
from face_behaviour.face.frame import Frame
from face_behaviour.outputs import drawing

SIZE = 320  # pixels
_OVERSAMPLING = 3  # Pillow's polygons have hard edges
_CAPTION_HEIGHT = 0.085  # as a share of the picture
_FAINTEST = 0.03  # opacity below which a shape is not worth painting


def paint(frame: Frame, size: int = SIZE, caption: str = "") -> Image.Image:
    """A square RGB picture of a frame, with a line of text across the bottom if given."""
    left, top, side = drawing.VIEW
    pixels = size * _OVERSAMPLING
    canvas = Image.new("RGB", (pixels, pixels), drawing.BACKGROUND)
    for shape in drawing.draw(frame):
        if shape.opacity < _FAINTEST:
            continue
        outline = (shape.outline - [left, top]) * pixels / side
        corner = np.floor(outline.min(axis=0))
        width, height = (int(n) for n in np.minimum(outline.max(axis=0) - corner + 2, 2 * pixels))
        mask = _mask(outline - corner, (width, height), round(255 * shape.opacity))
        if shape.within is not None:
            window = (shape.within - [left, top]) * pixels / side - corner
            mask = ImageChops.darker(mask, _mask(window, (width, height), 255))
        canvas.paste(shape.colour, (int(corner[0]), int(corner[1])), mask)
    picture = canvas.reduce(_OVERSAMPLING)
    if caption:
        _write(picture, caption)
    return picture


def _mask(outline: Floats, size: tuple[int, int], level: int) -> Image.Image:
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).polygon(outline.ravel().tolist(), fill=level)
    return mask


def _write(picture: Image.Image, caption: str) -> None:
    size, height = picture.width, round(picture.width * _CAPTION_HEIGHT)
    pen, font = ImageDraw.Draw(picture), _font(round(height * 0.56))
    pen.rectangle((0, size - height, size, size), fill=drawing.PUPIL)
    # Pillow's oldest default font knows only Latin-1.
    text = caption.encode("latin-1", "replace").decode("latin-1")
    left = max(4.0, (size - pen.textlength(text, font=font)) / 2)
    pen.text((left, size - height * 0.86), text, fill=drawing.WHITE, font=font)


@cache
def _font(size: int) -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    try:
        return ImageFont.load_default(size)
    except TypeError:  # before Pillow 10.1 it has one size
        return ImageFont.load_default()
