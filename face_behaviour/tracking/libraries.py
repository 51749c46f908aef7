"""OpenCV and MediaPipe, which are loaded only once there is an image to look at."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from face_behaviour.core.errors import FaceBehaviourError, MissingExtraError
from face_behaviour.tracking.requirements import pip_arguments

_STDERR = 2


@cache
def opencv() -> Any:
    """The module `cv2`."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # a broken video gets one line, ours
    cv2 = _load("cv2")
    cv2.setNumThreads(1)  # waking its threads costs more than the work on one face
    return cv2


@cache
def mediapipe() -> Any:
    """The module `mediapipe`."""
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
