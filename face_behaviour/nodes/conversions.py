"""The core's own types as rclpy's messages."""

from __future__ import annotations

from array import array
from functools import cache
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.nodes.message_types import load_type
from face_behaviour.runtime.messages import Messages

_class_of = cache(load_type)


def _make(type_name: str, **fields: Any) -> Any:
    return _class_of(type_name)(**fields)


MESSAGES = Messages(_make)
to_header = MESSAGES.header


def to_float32(values: Floats) -> array[float]:
    """An array in the form that rclpy takes without checking each element."""
    return array("f", values.astype(np.float32).tobytes())
