import math

import numpy as np
import pytest

from face_behaviour import Character
from face_behaviour.animation.animator import Animator
from face_behaviour.animation.layers import FaceChannels
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import CHANNELS


class Gape:
    def __init__(self):
        self.times = []

    def apply(self, time, face):
        self.times.append(time)
        face["jawOpen"] += 2.0
        face["head_yaw"] = 0.25


def test_the_landmarks_and_the_limits_follow_a_users_layer(built_in):
    mind_map, gape = Character.load(graph=built_in).animator.map, Gape()
    plain, gaping = Animator(built_in, mind_map, 1), Animator(built_in, mind_map, 1, layers=[gape])
    for now in (100.0, 101.0, 50.0, 50.5):
        frame, usual = gaping.frame(now), plain.frame(now)
    assert gape.times == [0.0, 1.0, 1.0, 1.5]
    assert (frame.weights[arkit.INDEX["jawOpen"]], frame.angles[0]) == (1.0, 0.25)
    assert frame.landmarks[:, 2].min() < usual.landmarks[:, 2].min() - 0.01


def test_an_unknown_channel_is_answered_with_those_that_exist():
    with pytest.raises(InputError, match="jawOpen"):
        FaceChannels(np.zeros(len(CHANNELS)))["jaw_opn"]


@pytest.mark.parametrize("value", [math.nan, math.inf, "wide", None, np.zeros(2)])
def test_a_channel_takes_only_a_finite_number(value):
    face = FaceChannels(np.zeros(len(CHANNELS)))
    with pytest.raises(InputError, match="jawOpen must be a finite number"):
        face["jawOpen"] = value
    assert not face.values.any()


def test_the_whole_vector_is_changed_in_place():
    values = np.zeros(len(CHANNELS))
    face = FaceChannels(values)
    face.values = face.values + 0.5
    with pytest.raises(InputError, match="finite numbers"):
        face.values = face.values * math.nan
    assert (values == 0.5).all()
