import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from face_behaviour.core.errors import InputError
from face_behaviour.tracking.images import decode, decompress

pytest.importorskip("cv2")

WIDTH, HEIGHT = 32, 16
COLOUR = {"r": 200, "g": 120, "b": 40, "a": 255}
RGB = [200, 120, 40]
Y, U, V = 132, 80, 169  # the same colour, by BT.601


def tiled(*rows):
    """A pattern of values, repeated over the image."""
    return np.tile(np.array(rows), (HEIGHT // len(rows), WIDTH // 2))


def pixels(order):
    return tiled([COLOUR[letter] for letter in order * 2])


def mosaic(order):
    return tiled(*([COLOUR[letter] for letter in half] for half in (order[:2], order[2:])))


ROWS = {
    **{f"{o}{bits}": pixels(o) for o in ("rgb", "bgr", "rgba", "bgra") for bits in (8, 16)},
    **{f"bayer_{o}{bits}": mosaic(o) for o in ("rggb", "bggr", "gbrg", "grbg") for bits in (8, 16)},
    "8UC3": pixels("bgr"),
    "yuv422": tiled([U, Y, V, Y]),
    "yuv422_yuy2": tiled([Y, U, Y, V]),
    "yuyv": tiled([Y, U, Y, V]),
    "nv21": np.vstack([tiled([Y, Y]), tiled([V, U])[: HEIGHT // 2]]),
}


def packed(rows, kind, padding):
    return b"".join(row.astype(kind).tobytes() + b"\xff" * padding for row in rows)


def saved(image, kind):
    Image.fromarray(image).save(stream := io.BytesIO(), kind)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ROWS)
def test_every_encoding_gives_the_same_colour_with_any_padding_and_byte_order(encoding):
    deep = encoding.endswith("16")
    for order, padding in (("<", 0), (">", 5)):
        data = packed(ROWS[encoding] * (256 if deep else 1), f"{order}u{1 + deep}", padding)
        step = len(data) // len(ROWS[encoding])
        image = decode(data, encoding, WIDTH, HEIGHT, step, order == ">")
        assert image.shape == (HEIGHT, WIDTH, 3)
        assert image.flags.c_contiguous
        assert np.abs(image.astype(int) - RGB).max() <= 3


@pytest.mark.parametrize(("encoding", "kind", "factor"), [("mono8", "u1", 1), ("mono16", ">u2", 4)])
def test_grey_keeps_its_contrast_also_from_a_sensor_of_ten_bits(encoding, kind, factor):
    grey = tiled([10, 250])
    image = decode(packed(grey * factor, kind, 0), encoding, WIDTH, HEIGHT, 0, True)
    assert (image == grey[..., None]).all()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ((b"", "rgb8", 0, 0, 0), "empty"),
        ((b"", "rgb8", 32, 16, 96), "has 0 bytes"),
        ((bytes(1500), "rgb8", 32, 16, 96), "needs 1536"),
        ((bytes(1536), "rgb8", 32, 16, 32), "step is 32"),
        ((bytes(2048), "32FC1", 32, 16, 128), "unknown image encoding '32FC1'"),
        ((bytes(2048), "yuyv", 33, 16, 66), "odd"),
        ((bytes(3), "rgb8", 1, 1, 3), "1 by 1"),
    ],
)
def test_an_unusable_image_is_refused_with_its_cause(fields, problem):
    with pytest.raises(InputError, match=problem):
        decode(*fields, False)


@given(
    st.sampled_from(list(ROWS)),
    *[st.integers(14, 40)] * 2,
    st.integers(0, 400),
    st.integers(0, 20000),
)
def test_any_fields_give_an_image_or_a_refusal(encoding, width, height, step, length):
    with suppress(InputError):
        assert decode(bytes(length), encoding, width, height, step, False).shape == (
            height,
            width,
            3,
        )


def test_jpeg_and_png_are_read_and_broken_ones_refused():
    image = np.full((HEIGHT, WIDTH, 3), RGB, np.uint8)
    assert np.abs(decompress(saved(image, "JPEG")).astype(int) - RGB).max() <= 3
    assert (decompress(saved(image[..., 0].astype(np.uint16) * 256, "PNG")) == 200).all()
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    for broken in (b"", b"not a picture", saved(noise, "JPEG")[:1500], saved(noise, "PNG")[:1500]):
        with pytest.raises(InputError, match="empty|corrupt"):
            decompress(broken)
