"""Decoding a camera's messages into RGB pixels."""

from __future__ import annotations

import io
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.errors import InputError, UnknownNameError
from face_behaviour.tracking.libraries import opencv

Pixels = NDArray[np.uint8]  # (height, width, 3): red, green and blue

SIDES = (16, 8192)  # pixels: no face fits in less, and no camera gives more


class _Encoding(NamedTuple):
    channels: int
    size: int  # bytes of one channel
    conversion: str  # OpenCV's name of it


_COLOURS = {
    "rgb": (3, ""),
    "bgr": (3, "BGR2RGB"),
    "rgba": (4, "RGBA2RGB"),
    "bgra": (4, "BGRA2RGB"),
    "mono": (1, "GRAY2RGB"),
    # OpenCV names a mosaic by its second row and column.
    "bayer_rggb": (1, "BayerBG2RGB"),
    "bayer_bggr": (1, "BayerRG2RGB"),
    "bayer_gbrg": (1, "BayerGR2RGB"),
    "bayer_grbg": (1, "BayerGB2RGB"),
}
_ENCODINGS = {
    **{
        f"{colours}{8 * size}": _Encoding(channels, size, conversion)
        for colours, (channels, conversion) in _COLOURS.items()
        for size in (1, 2)
    },
    **dict.fromkeys(("yuv422", "uyvy"), _Encoding(2, 1, "YUV2RGB_UYVY")),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), _Encoding(2, 1, "YUV2RGB_YUY2")),
    "nv12": _Encoding(1, 1, "YUV2RGB_NV12"),
    "nv21": _Encoding(1, 1, "YUV2RGB_NV21"),
    # These name no colours; an OpenCV program most likely made them.
    "8uc1": _Encoding(1, 1, "GRAY2RGB"),
    "8uc3": _Encoding(3, 1, "BGR2RGB"),
    "8uc4": _Encoding(4, 1, "BGRA2RGB"),
}


def decode(
    data: bytes | memoryview, encoding: str, width: int, height: int, step: int, big_endian: bool
) -> Pixels:
    """Decode the fields of a `sensor_msgs/Image`. Plain `rgb8` is not copied."""
    _check_size(width, height)
    name = encoding.lower()
    if name not in _ENCODINGS:
        raise UnknownNameError("image encoding", encoding, _ENCODINGS)
    channels, size, conversion = _ENCODINGS[name]
    row, planar = width * channels * size, name.startswith("nv")
    rows = height * 3 // 2 if planar else height
    step = step or row  # often left unset by hand-made publishers
    if step < row:
        raise InputError(f"the image's step is {step} bytes, but a row of {name} takes {row}")
    if len(data) < (needed := step * (rows - 1) + row):
        raise InputError(f"the image has {len(data)} bytes, but its size needs {needed}")
    if conversion.startswith("YUV") and (width % 2 or (planar and height % 2)):
        raise InputError(f"an image in {name} cannot be {width} by {height}, which is odd")
    kind = np.dtype(f"{'>' if big_endian else '<'}u{size}")
    strides = (step, channels * size, size)
    values: NDArray[Any] = np.ndarray((rows, width, channels), kind, data, strides=strides)
    if size > 1:  # sensors of 10 or 12 bits leave the top bits empty
        values = (values >> max(int(values.max()).bit_length() - 8, 0)).astype(np.uint8)
    if conversion:
        cv2 = opencv()
        values = cv2.cvtColor(values, getattr(cv2, f"COLOR_{conversion}"))
    return np.ascontiguousarray(values)


def decompress(data: bytes | memoryview) -> Pixels:
    """Decode the JPEG or PNG of a `sensor_msgs/CompressedImage`."""
    from PIL import Image  # noqa: PLC0415 - every node loads this module, and few have a camera

    if not len(data):
        raise InputError("the image is empty")
    # Not OpenCV, which allocates whatever a header claims, and pads a cut JPEG with grey.
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            picture = Image.open(io.BytesIO(data), formats=("JPEG", "PNG"))
        _check_size(*picture.size)
        if picture.mode.startswith("I"):
            grey = np.asarray(picture).astype("<u2").tobytes()
            return decode(grey, "mono16", *picture.size, step=0, big_endian=False)
        return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError("the image is corrupt, or is neither JPEG nor PNG") from None


def _check_size(width: int, height: int) -> None:
    least, most = SIDES
    if not width or not height:
        raise InputError("the image is empty")
    if min(width, height) < least or max(width, height) > most:
        raise InputError(f"the image is {width} by {height}; a side must be {least} to {most}")
