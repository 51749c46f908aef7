"""What pip must install for the tracker. The extra `tracker` in setup.cfg has the same list."""

from __future__ import annotations

import shlex
import sys

MODEL_URL = (
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/"
    "float16/1/face_landmarker.task"
)

_OPENCV = "opencv-contrib-python<4.12"


def comes_with_model() -> bool:
    """Whether this Python can have a release of MediaPipe with the face model inside."""
    return sys.version_info[:2] < (3, 13)


def pip_arguments() -> str:
    """The requirements for this Python, quoted for a shell."""
    if not comes_with_model():
        return shlex.quote("mediapipe>=0.10.30")
    if sys.version_info[:2] < (3, 11):
        return shlex.join(["mediapipe==0.10.9", _OPENCV])
    jax = ["jax==0.4.30", "jaxlib==0.4.30", "ml-dtypes<0.6"]
    return shlex.join(["mediapipe==0.10.14", _OPENCV, *jax])
