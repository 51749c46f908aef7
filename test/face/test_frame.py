import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.face.frame import quaternion


def test_the_heads_quaternion_is_scipys():
    for head in np.random.default_rng(0).uniform(-3, 3, (50, 3)):
        expected = Rotation.from_euler("ZYX", head).as_matrix()
        assert np.allclose(Rotation.from_quat(quaternion(head)).as_matrix(), expected)
