"""The table of parameters imports none of the code that it sets, so the two are compared here."""

import pytest

from face_behaviour.animation.target import FACE_FRAME
from face_behaviour.avatars.vmc import NAMINGS
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.nodes.parameters import ARGUMENTS, parameters_of
from face_behaviour.runtime.crowd import MOST_MEMBERS
from face_behaviour.servos.head import DESCRIPTION
from face_behaviour.tracking.aim import MOUNTS, Camera
from face_behaviour.tracking.detector import MOST_FACES
from face_behaviour.web.site import HOST, PORT, TOKEN_VARIABLE


def test_the_defaults_and_limits_are_those_of_the_code():
    camera = ("mount", "field_of_view", "camera_tilt", "servo_lag")
    expected = {name: getattr(Camera, name) for name in camera}
    expected |= {"frame": FACE_FRAME, "most_faces": MOST_FACES, "web_host": HOST, "web_port": PORT}
    assert {name: ARGUMENTS[name].default for name in expected} == expected
    assert f"/{ARGUMENTS['namespace'].default}" == DEFAULT_NAMESPACE
    assert parameters_of("crowd")["size"].limits == (1, MOST_MEMBERS)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("vmc_names", NAMINGS),
        ("mount", MOUNTS),
        ("urdf", [DESCRIPTION]),
        ("web_host", [TOKEN_VARIABLE]),
    ],
)
def test_a_description_names_what_the_code_takes(name, words):
    assert all(word in ARGUMENTS[name].description for word in words)
