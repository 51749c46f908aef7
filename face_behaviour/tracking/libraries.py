"""Loading OpenCV and MediaPipe when an image first needs them, and advising how to install them."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from face_behaviour.core.errors import FaceBehaviourError, MissingExtraError

MODEL_URL = (
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/"
    "float16/1/face_landmarker.task"
)

_OPENCV = "opencv-contrib-python<4.12"
_STDERR = 2


def comes_with_model() -> bool:
    """Whether this Python can have a release of MediaPipe with the face model inside."""
    return sys.version_info[:2] < (3, 13)


def pip_arguments() -> str:
    """Return this Python's part of the extra `tracker` in setup.cfg, quoted for a shell."""
    if not comes_with_model():
        return shlex.quote("mediapipe>=0.10.30")
    if sys.version_info[:2] < (3, 11):
        return shlex.join(["mediapipe==0.10.9", _OPENCV])
    jax = ["jax==0.4.30", "jaxlib==0.4.30", "ml-dtypes<0.6"]
    return shlex.join(["mediapipe==0.10.14", _OPENCV, *jax])


@cache
def opencv() -> Any:
    """Import and return the module `cv2`."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # a broken video gets one line, ours
    cv2 = _load("cv2")
    cv2.setNumThreads(1)  # waking its threads costs more than the work on one face
    return cv2


@cache
def mediapipe() -> Any:
    """Import and return the module `mediapipe`."""
    opencv()
    return _load("mediapipe")


@contextmanager
def hushed() -> Iterator[None]:
    """Discard the whole process's standard error, where native code logs with no switch for it."""
    kept, sink = os.dup(_STDERR), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(sink, _STDERR)
        yield
    finally:
        os.dup2(kept, _STDERR)
        os.close(kept)
        os.close(sink)


def _load(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise MissingExtraError("tracker", pip_arguments()) from None
    except ImportError as error:
        cause = str(error).strip().partition("\n")[0]
        remedy = "; run: sudo apt-get install libgl1 libglib2.0-0" if ".so" in cause else ""
        raise FaceBehaviourError(f"{name} cannot be loaded: {cause}{remedy}") from None
