"""A face with a mind, for social robots and avatars.

This module runs whenever any node imports one of the messages, so it loads nothing until asked.
"""

from __future__ import annotations

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from face_behaviour.core.errors import FaceBehaviourError
    from face_behaviour.face.frame import Frame
    from face_behaviour.graph.model import MotionGraph
    from face_behaviour.runtime.character import Character
    from face_behaviour.runtime.crowd import Crowd

# The generated `msg` package may lie in another folder than these sources.
__path__ = extend_path(__path__, __name__)

__version__ = "0.1.0"
__all__ = ["Character", "Crowd", "FaceBehaviourError", "Frame", "MotionGraph"]

_HOMES = {
    "Character": "runtime.character",
    "Crowd": "runtime.crowd",
    "FaceBehaviourError": "core.errors",
    "Frame": "face.frame",
    "MotionGraph": "graph.model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
