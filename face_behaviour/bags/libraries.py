"""The libraries of the extra `bags`, imported when a bag is first read or written."""

from __future__ import annotations

import importlib
from functools import cache
from typing import Any

from face_behaviour.core.errors import MissingExtraError


@cache
def library(name: str) -> Any:
    """A module of rosbags or mcap, or of a library that comes with them."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise MissingExtraError("bags", "rosbags mcap") from None


def typesys() -> Any:
    """`rosbags.typesys`, which parses message definitions and makes serialisers of them."""
    return library("rosbags.typesys")
