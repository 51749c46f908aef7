"""The libraries of the extra `bags`, imported when a bag is first read or written."""

from __future__ import annotations

import importlib
import sys
from functools import cache
from typing import Any

from face_behaviour.core.errors import MissingExtraError


@cache
def library(name: str) -> Any:
    """A module of rosbags, or of a library that comes with it."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise MissingExtraError("bags", "rosbags") from None


def typesys() -> Any:
    """Parses message definitions, and makes classes and serialisers of them."""
    return library("rosbags.typesys")


def zstd() -> Any:
    """Zstandard, which joined Python in 3.14."""
    return library("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
