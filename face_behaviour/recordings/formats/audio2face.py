"""Audio2Face JSON: a matrix of ARKit weights at a fixed rate."""

from __future__ import annotations

import json
import re

import numpy as np

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.extent import parse_json
from face_behaviour.recordings import columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.clock import LEAST_FPS
from face_behaviour.recordings.options import ReadOptions

MOST_VALUES = 15_000_000  # over an hour of 52 weights at 60 frames a second
_SNIFFED = 4096  # characters


def recognises(text: str) -> bool:
    """Whether a text is a JSON object, or an export with something put above it."""
    return text.lstrip().startswith("{") or has_weights(text[:_SNIFFED])


def has_weights(text: str) -> bool:
    """Whether the start of a JSON object is that of an export, and not of some other settings."""
    return bool(re.search(r'"\s*(facsNames|weightMat|exportFps)\s*"\s*:', text, re.I))


def read(source: str, text: str, options: ReadOptions) -> Recording:
    """Read the weights. The joints are ignored, since their units are not known."""
    try:
        content = parse_json(text, MOST_VALUES)
    except json.JSONDecodeError as error:
        raise FileError(source, f"is not valid JSON: {error.msg}", error.lineno) from None
    except InputError as error:
        raise FileError(source, f"{error}; split or shorten it") from None
    except ValueError:
        raise FileError(source, "is not valid JSON: a number is too long") from None
    items = content.items() if isinstance(content, dict) else ()
    fields = {name.strip().casefold(): value for name, value in items}
    names, matrix = fields.get("facsnames"), fields.get("weightmat")
    if not isinstance(names, list) or not columns.has_shapes([str(name) for name in names]):
        raise FileError(source, "is not an Audio2Face export, which has ARKit names in 'facsNames'")
    try:
        values = np.array(matrix, dtype=float)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if values.ndim != 2 or values.shape[1] != len(names):
        raise FileError(source, f"'weightMat' must have {len(names)} numbers for each frame")
    try:
        fps = options.fps or float(fields["exportfps"])
    except (KeyError, TypeError, ValueError, OverflowError):
        fps = 0.0
    if not LEAST_FPS <= fps < np.inf:
        raise FileError(source, "has no frame rate in 'exportFps'; give --fps")
    values[np.isinf(values)] = np.nan
    weights = columns.by_name([str(name) for name in names], values, source)
    return Recording(source, np.arange(len(values)) / fps, weights=weights)
