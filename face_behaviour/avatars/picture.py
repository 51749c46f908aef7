"""Paints the drawn face as a picture, with Pillow."""

from __future__ import annotations

from functools import cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from face_behaviour.avatars.drawing import Looks, draw
from face_behaviour.avatars.drawing.program import resolve
from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy
from face_behaviour.face.frame import Frame

SIZE = 320  # pixels
_OVERSAMPLING = 3  # Pillow's polygons have hard edges
_CAPTION_HEIGHT = 0.085  # as a share of the picture
_CAPTION_BAND, _CAPTION_TEXT = "#182226", "#ffffff"
_FAINTEST = 0.03  # opacity below which a shape is not worth painting


def paint(
    frame: Frame,
    size: int = SIZE,
    caption: str = "",
    looks: Looks | None = None,
    rest: Floats = anatomy.NEUTRAL,
) -> Image.Image:
    """A square RGB picture of a frame, with a line of text across the bottom if given."""
    program, pixels = resolve(looks or Looks()), size * _OVERSAMPLING
    start, extent = np.reshape(program.view, (2, 2))
    origin, scale = start + (extent - extent.max()) / 2, pixels / extent.max()
    canvas = Image.new("RGB", (pixels, pixels), program.background)
    for shape in draw(frame, looks, rest):
        if shape.opacity < _FAINTEST:
            continue
        outline = (shape.outline - origin) * scale
        if shape.opacity == 1 and shape.within is None:  # several times faster than a mask
            ImageDraw.Draw(canvas).polygon(outline.ravel().tolist(), fill=shape.colour)
            continue
        corner = np.clip(np.floor(outline.min(axis=0)), 0, pixels)
        width, height = (int(n) for n in np.clip(outline.max(axis=0) + 2, 0, pixels) - corner)
        mask = _mask(outline - corner, (width, height), round(255 * shape.opacity))
        if shape.within is not None:
            window = (shape.within - origin) * scale - corner
            mask = ImageChops.darker(mask, _mask(window, (width, height), 255))
        canvas.paste(shape.colour, (int(corner[0]), int(corner[1])), mask)
    picture = canvas.reduce(_OVERSAMPLING)
    if caption:
        _write_caption(picture, caption)
    return picture


def _mask(outline: Floats, size: tuple[int, int], level: int) -> Image.Image:
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).polygon(outline.ravel().tolist(), fill=level)
    return mask


def _write_caption(picture: Image.Image, caption: str) -> None:
    size, height = picture.width, round(picture.width * _CAPTION_HEIGHT)
    pen, font = ImageDraw.Draw(picture), _font(round(height * 0.56))
    pen.rectangle((0, size - height, size, size), fill=_CAPTION_BAND)
    # Pillow's oldest default font knows only Latin-1.
    text = caption.encode("latin-1", "replace").decode("latin-1")
    left = max(4.0, (size - pen.textlength(text, font=font)) / 2)
    pen.text((left, size - height * 0.86), text, fill=_CAPTION_TEXT, font=font)


@cache
def _font(size: int) -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    try:
        return ImageFont.load_default(size)
    except TypeError:  # before Pillow 10.1 it has one size
        return ImageFont.load_default()
