"""The page's interpreter of the drawing, against Python's."""

import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from kit.faces import RIG
from kit.web import PATIENCE, Server
from PIL import Image

from face_behaviour.avatars.drawing import STYLES, describe, draw, load_looks
from face_behaviour.avatars.picture import paint
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.rig import Rig

STORED = Path(__file__).parents[1] / "stored" / "looks_v1.yaml"

SHAPES = """async ([drawing, layout, frames]) => {
  const { interpreter } = await import("/static/face/drawn_shapes.js");
  const shapesOf = interpreter(JSON.parse(drawing), layout);
  const plain = (_, value) => (value instanceof Float64Array ? [...value] : value);
  return `[${frames.map((frame) => JSON.stringify(shapesOf(frame), plain))}]`;
}"""
MOUNT = """async ([hello, frame]) => {
  const { createDrawn } = await import("/static/face/drawn.js");
  const element = document.createElement("div");
  Object.assign(element.style, { position: "fixed", inset: 0 });
  document.body.replaceChildren(element);
  window.face = await createDrawn(element, hello);
  face.draw(frame);
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(["--looks", STORED], tmp_path_factory.mktemp("drawn") / "server.log")
    yield server
    server.stop()


def frames():
    rng = np.random.default_rng(2)
    for weights in [np.zeros(arkit.COUNT), *rng.random((3, arkit.COUNT)) ** 4]:
        landmarks = RIG.landmarks(weights) + rng.normal(0, 0.0003, (68, 3))
        yield Frame(0.0, landmarks, weights, rng.normal(0, 0.2, 5))


def sent(frame):
    return {key: getattr(frame, key).ravel().tolist() for key in ("weights", "angles", "landmarks")}


@pytest.mark.parametrize("style", STYLES)
def test_both_interpreters_give_the_same_shapes(server, page, style):
    page.goto(f"{server.url}/static/base.css")
    looks, narrow = replace(load_looks(STORED), style=style), anatomy.NEUTRAL * [1, 0.95, 1]
    served = page.request.get(f"{server.url}/api/looks?style={style}").text()
    markers = [replace(frame, landmarks=np.zeros((23, 3))) for frame in frames()]
    for drawing, layout, shown, rest in (
        (served, "ibug68", list(frames()), anatomy.NEUTRAL),
        (served, "markers", markers, anatomy.NEUTRAL),
        (json.dumps(describe(looks, Rig(narrow))), "ibug68", list(frames()), narrow),
    ):
        theirs = json.loads(page.evaluate(SHAPES, [drawing, layout, [sent(f) for f in shown]]))
        for frame, shapes in zip(shown, theirs, strict=True):
            for ours, shape in zip(draw(frame, looks, rest), shapes, strict=True):
                assert (shape["name"], shape["colour"]) == (ours.name, ours.colour)
                assert shape["opacity"] == pytest.approx(ours.opacity, abs=1e-4)
                assert np.abs(shape["outline"] - ours.outline.ravel()).max() < 0.01, ours.name
                assert (shape["within"] is None) == (ours.within is None)
                if ours.within is not None:
                    assert np.abs(shape["within"] - ours.within.ravel()).max() < 0.01, ours.name


@pytest.mark.parametrize("style", STYLES)
def test_the_canvas_shows_the_gifs_picture_and_follows_its_element(server, page, style):
    frame = list(frames())[1]
    page.goto(f"{server.url}/static/base.css?style={style}")
    hello = {"names": list(arkit.NAMES), "angles": list(ANGLES), "layout": "ibug68"}
    page.evaluate(MOUNT, [hello, sent(frame)])
    page.set_viewport_size({"width": 320, "height": 320})
    page.wait_for_selector("canvas.drawn[width='320'][height='320']")
    shot = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=float)
    picture = paint(frame, 320, looks=replace(load_looks(STORED), style=style))
    assert np.abs(shot - picture).mean() < 2  # of 255: only the edges differ
    page.evaluate("face.destroy()")
    assert page.locator("canvas").count() == 0


def test_an_unknown_style_and_a_wrong_file_are_explained(server, page, write):
    answer = page.request.get(f"{server.url}/api/looks?style=cat")
    assert answer.status == 400
    assert answer.json()["error"] == "unknown style 'cat'; valid choices: human, robot"
    command = [sys.executable, "-m", "face_behaviour", "web", "--port", "0", "--looks"]
    ended = subprocess.run(
        [*command, write("bad.yaml", "proportions: {nose: 9}")],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "bad.yaml:1: proportions.nose: must be at most 1.5" in ended.stderr
