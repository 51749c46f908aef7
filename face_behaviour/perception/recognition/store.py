"""The model file: a NumPy .npz of plain arrays and one JSON header. See docs/recognition.md."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from face_behaviour.arrays import Floats, read_only
from face_behaviour.errors import FileError
from face_behaviour.face import ibug
from face_behaviour.files.atomic import replacing
from face_behaviour.files.text import PathLike, read_bytes
from face_behaviour.perception.recognition import features
from face_behaviour.perception.recognition.classifier import Classifier
from face_behaviour.perception.recognition.model import MODES, Recogniser

FORMAT = "face_behaviour.recogniser"
VERSION = 1
LARGEST_MODEL = 32 * 2**20  # bytes, packed or unpacked

_DAMAGE = (
    *(KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, MemoryError),
    *(EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error),
)


def save(model: Recogniser, path: PathLike) -> None:
    """Write a model."""
    header = {"format": FORMAT, "version": VERSION, "labels": model.labels}
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
        "shapes": model.shapes.astype(np.float32),
    }
    for mode, classifier in model.classifiers.items():
        for name in _shapes(0, 0):
            kind = np.float16 if name == "centres" else np.float32
            arrays[f"{mode}.{name}"] = np.asarray(getattr(classifier, name), dtype=kind)
    with replacing(path) as stream:
        np.savez_compressed(stream, **arrays)


def load(path: PathLike) -> Recogniser:
    """Read a model, refusing by name a file that is foreign, damaged or newer."""
    content = read_bytes(path, LARGEST_MODEL)
    foreign = FileError(
        path, "is not a recogniser; make one with `face-behaviour train-recogniser`"
    )
    if not content.startswith(b"PK"):
        raise foreign
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > LARGEST_MODEL:
                raise FileError(path, f"unpacks to more than {LARGEST_MODEL // 2**20} MiB")
            header = json.loads(archive["header"].tobytes()) if "header" in archive else {}
            if header.get("format") != FORMAT:
                raise foreign
            if header["version"] > VERSION:
                raise FileError(
                    path,
                    f"is a recogniser of format version {header['version']}, newer than this "
                    f"release reads ({VERSION}); upgrade face_behaviour",
                )
            labels = tuple(map(str, header["labels"]))
            if not 0 < len(labels) == len(set(labels)):
                raise ValueError("its labels cannot be right")
            shapes = _floats(archive, "shapes", (len(labels), ibug.COUNT, 2))
            classifiers = {mode: _classifier(archive, mode, len(labels)) for mode in MODES}
            return Recogniser(labels, shapes, classifiers)
    except _DAMAGE as error:
        problem = f"is truncated or damaged ({error}); copy it again, or train it again"
        raise FileError(path, problem) from None


def _shapes(labels: int, centres: int) -> dict[str, tuple[int, ...]]:
    count = len(features.NAMES)
    return {
        "average": (count,),
        "scales": (3, count),
        "relevance": (3 * count,),
        "centres": (centres, 3 * count),
        "width": (),
        "votes": (centres, labels),
        "filters": (labels, count),
        "typical": (labels,),
        "thresholds": (labels,),
    }


def _classifier(arrays: Mapping[str, NDArray[Any]], mode: str, labels: int) -> Classifier:
    shapes = _shapes(labels, len(arrays[f"{mode}.votes"]))
    parts = {name: _floats(arrays, f"{mode}.{name}", shape) for name, shape in shapes.items()}
    made = Classifier(width=float(parts.pop("width")), **parts)
    if made.width <= 0 or made.typical.min() <= 0:
        raise ValueError(f"{mode} cannot be right")
    return made


def _floats(arrays: Mapping[str, NDArray[Any]], name: str, shape: tuple[int, ...]) -> Floats:
    values = arrays[name].astype(np.float64)
    if values.shape != shape or not np.isfinite(values).all():
        raise ValueError(f"{name} cannot be right")
    return read_only(values)
