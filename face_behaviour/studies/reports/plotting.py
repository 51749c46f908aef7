"""What all plots share: the colours of emotions, and users' names as plain text."""

from __future__ import annotations

import zlib

from matplotlib.colors import hsv_to_rgb, to_hex

_COLOURS = {
    "neutral": "#c2ccd0",
    "happiness": "#f0b93a",
    "sadness": "#5b8fd0",
    "surprise": "#43bcc8",
    "anger": "#dc5a50",
    "fear": "#a07ad0",
    "disgust": "#68ad62",
    "contempt": "#a87d6a",
}


def colour(emotion: str) -> str:
    """The colour of an emotion or an expression as `#rrggbb`, the same in every plot."""
    hue = zlib.crc32(emotion.encode()) % 360 / 360
    return _COLOURS.get(emotion) or to_hex(tuple(hsv_to_rgb([hue, 0.38, 0.76])))


def literal(text: str) -> str:
    """Escape dollar signs, between which Matplotlib would read text as mathematics."""
    return text.replace("$", r"\$")
