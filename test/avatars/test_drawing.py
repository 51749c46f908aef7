from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from kit.faces import RIG
from PIL import Image

from face_behaviour.avatars.drawing import STYLES, Looks, draw, load_looks, rest_of
from face_behaviour.avatars.picture import paint
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import Frame
from face_behaviour.files.document import schema
from face_behaviour.files.shipped import shipped

STORED = Path(__file__).parents[1] / "stored" / "looks_v1.yaml"
RANGES = schema("looks")["properties"]["proportions"]["properties"]


def face(angles=(0, 0, 0, 0, 0), **shapes):
    weights = np.zeros(arkit.COUNT)
    for name, weight in shapes.items():
        weights[arkit.starting(name)] = weight
    return Frame(0.0, RIG.landmarks(weights), weights, np.array(angles, dtype=float))


def wrinkles(frame, **given):
    """How deep each is, on the side where it is deepest."""
    shapes = sorted(draw(frame, **given), key=lambda shape: shape.opacity)
    return {s.name: s.opacity for s in shapes if s.name.endswith("wrinkle") and s.opacity > 0}


def outline(name, looks):
    return next(shape.outline for shape in draw(face(), looks) if shape.name == name)


@pytest.mark.parametrize(
    "frame",
    [
        face(),
        face((0.7, -0.4, 0.3, 0, 0)),
        face(eyeBlink=1),
        face((0, 0, 0, 0, 0.6), eyeLookDown=1),
    ],
)
def test_rest_a_turned_head_and_a_lowered_lid_make_no_wrinkle(frame):
    assert wrinkles(frame) == {}


@pytest.mark.parametrize(
    ("shape", "wrinkle"),
    [
        ("browInnerUp", "forehead wrinkle"),
        ("browDown", "frown wrinkle"),
        ("noseSneer", "nose wrinkle"),
        ("mouthSmile", "cheek wrinkle"),
        ("mouthFrown", "chin wrinkle"),
        ("eyeSquint", "eye wrinkle"),
    ],
)
def test_wrinkles_deepen_with_the_skins_compression_and_not_with_weights(shape, wrinkle):
    full, rest = face(**{shape: 1}), face()
    assert 0 < wrinkles(face(**{shape: 0.6}))[wrinkle] < wrinkles(full)[wrinkle]
    assert wrinkles(replace(rest, landmarks=full.landmarks))[wrinkle] == wrinkles(full)[wrinkle]
    assert wrinkles(replace(rest, weights=full.weights)) == {}
    assert wrinkle not in wrinkles(face(**{shape: -1}))  # stretched
    assert wrinkles(full, looks=Looks(proportions=(("wrinkles", 0),))) == {}


def test_strain_is_measured_from_the_recorded_persons_own_rest():
    narrow = anatomy.NEUTRAL * [1, 0.8, 1.1]
    frowning = face(browDown=1)
    theirs = replace(frowning, landmarks=frowning.landmarks - anatomy.NEUTRAL + narrow)
    assert wrinkles(replace(face(), landmarks=narrow), rest=narrow) == {}
    assert wrinkles(theirs, rest=rest_of(theirs)) == pytest.approx(wrinkles(frowning))


def test_other_landmarks_are_drawn_from_their_weights():
    frame = face(jawOpen=0.5, browDown=1)
    markers = replace(frame, landmarks=np.zeros((23, 3)))
    for one, other in zip(draw(frame), draw(markers), strict=True):
        assert np.allclose(one.outline, other.outline)


@pytest.mark.parametrize(
    ("style", "setting", "shape", "measure"),
    [
        ("human", "eye_spacing", "white", np.mean),
        ("human", "eye_size", "white", np.ptp),
        ("human", "face_width", "face", np.ptp),
        ("human", "nose", "nose shade", np.ptp),
        ("human", "mouth", "throat", np.ptp),
        ("robot", "eye_spacing", "eye", np.mean),
        ("robot", "eye_size", "eye", np.ptp),
    ],
)
def test_a_proportion_is_a_factor(style, setting, shape, measure):
    usual, changed = (outline(shape, Looks(style, (), ((setting, f),))) for f in (1, 1.15))
    assert measure(changed[:, 0]) == pytest.approx(1.15 * measure(usual[:, 0]), rel=0.01)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("end", ["minimum", "maximum"])
def test_any_pose_draws_at_the_ends_of_the_ranges(style, end):
    looks = Looks(style, (), tuple((name, limits[end]) for name, limits in RANGES.items()))
    rng = np.random.default_rng(1)
    for weights in [np.ones(arkit.COUNT), *rng.random((4, arkit.COUNT)) ** 3]:
        frame = Frame(0.0, RIG.landmarks(weights), weights, rng.normal(0, 1, 5))
        assert all(np.isfinite(shape.outline).all() for shape in draw(frame, looks))
        assert len(paint(frame, 40, looks=looks).getcolors(1600)) > 10


@pytest.mark.parametrize("style", STYLES)
def test_the_example_file_has_the_built_in_values(style):
    example = replace(load_looks(shipped("looks.yaml")), style=style)
    frame = face(browDown=1)
    assert paint(frame, 100, looks=example) == paint(frame, 100, looks=Looks(style))


def test_a_stored_file_is_checked_and_colours_a_gif(run):
    assert run("check", STORED)[1].endswith("a valid looks file\n")
    assert run("animate", "nod", "--looks", STORED, "-o", "nod.gif")[0] == 0
    with Image.open("nod.gif") as gif:
        picture = gif.convert("RGB")
    assert picture.getpixel((2, 2)) == pytest.approx((0xF6, 0xE7, 0xCF), abs=6)
    assert picture.getpixel((160, 100)) == pytest.approx((0x9A, 0x62, 0x40), abs=6)
    assert "leave out --looks" in run("animate", "nod", "--looks", STORED, "-o", "nod.csv")[2]


def test_a_colour_may_be_short_or_lack_its_sign(write):
    looks = load_looks(write("looks.yaml", "Style: Robot\ncolours: {glow: '#F80', screen: 001122}"))
    assert looks == Looks("robot", (("glow", "#ff8800"), ("screen", "#001122")))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("style: robto", ":1: style: unknown value 'robto' (did you mean 'robot'?)"),
        ("colours:\n  skin: #aa8866", ':2: colours.skin: must be a colour such as "#3d7f8c", with'),
        ("colours: {skin: tan}", "colours.skin: must be a colour"),
        ("colors: {skin: '#fff'}", "did you mean 'colours'?"),
        ("proportions: {nose: 9}", "proportions.nose: must be at most 1.5"),
        ("proportions: {nose: .nan}", "proportions.nose: must be a number"),
        ("version: 2\nstyle: robot", "upgrade face_behaviour"),
    ],
)
def test_bad_looks_get_one_line(run, write, text, problem):
    status, _, errors = run("check", write("looks.yaml", text))
    assert (status, errors.count("\n")) == (2, 1)
    assert problem in errors
