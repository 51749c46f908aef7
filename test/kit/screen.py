"""What a page shows, as pixels."""

import io
import time

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from kit.web import PATIENCE

expect.set_options(timeout=1000 * PATIENCE)


def picture(page):
    """The face (height, width, 3)."""
    shot = page.screenshot(clip=page.locator("#face").bounding_box())
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), float)


def changed(before, after):
    """The share of the pixels that clearly differ."""
    return np.mean(np.abs(after - before).max(axis=2) > 40)


def until(page, condition):
    """The first true answer. The page handles its events meanwhile."""
    deadline = time.monotonic() + PATIENCE
    while not (answer := condition()):
        assert time.monotonic() < deadline
        page.wait_for_timeout(30)
    return answer


def painted(page, kind="drawn"):
    """The face, once a canvas of that class has one on it."""
    page.locator(f"#face canvas.{kind}").wait_for()
    until(page, lambda: changed((shown := picture(page))[0, 0], shown) > 0.02)
    return picture(page)
