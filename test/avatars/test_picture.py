import subprocess
import sys

import numpy as np
import pytest
from kit.faces import RIG
from PIL import ImageColor

from face_behaviour.avatars.drawing import Looks
from face_behaviour.avatars.drawing.program import resolve
from face_behaviour.avatars.picture import paint
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame


def pixels(colour, angles=(0, 0, 0, 0, 0), **shapes):
    """The rows and columns at which a face has one of the drawing's colours."""
    weights = arkit.vector(shapes)
    picture = paint(Frame(0.0, RIG.landmarks(weights), weights, np.array(angles, dtype=float)))
    return np.nonzero(
        (np.asarray(picture) == ImageColor.getrgb(resolve(Looks()).colours[colour])).all(axis=2)
    )


def test_a_lid_hides_the_iris_of_its_own_side():
    assert pixels("eyes")[1].max() > 160
    assert pixels("eyes", eyeBlinkLeft=1)[1].max() < 160  # its left is the viewer's right


def test_an_open_jaw_shows_the_throat():
    assert len(pixels("throat", jawOpen=0.7)[0]) > 5 * len(pixels("throat")[0]) + 100


@pytest.mark.parametrize(("angle", "axis"), [(0, 1), (1, 0), (3, 1), (4, 0)])
def test_positive_yaw_is_to_the_faces_left_and_positive_pitch_is_down(angle, axis):
    turned = pixels("pupil", 0.25 * np.eye(5)[angle])
    assert turned[axis].mean() > pixels("pupil")[axis].mean() + 1


def test_a_new_process_imports_all_that_the_drawing_needs():
    """scipy 1.8 loads no submodule on demand, which the imports of other tests would hide."""
    code = (
        "from face_behaviour import Character; from face_behaviour.avatars.picture import paint; "
        "print(paint(Character.load().frame(0.0)).mode)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "RGB\n"
