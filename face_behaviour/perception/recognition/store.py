"""The model file: a NumPy .npz of plain arrays and one JSON header. See docs/recognition.md."""

from __future__ import annotations

from typing import Any

import numpy as np

from face_behaviour.core.arrays import read_only
from face_behaviour.face import ibug
from face_behaviour.files.archive import Archive, Format, expect
from face_behaviour.files.text import PathLike
from face_behaviour.perception.recognition import features
from face_behaviour.perception.recognition.classifier import Classifier
from face_behaviour.perception.recognition.model import MODES, Recogniser

FORMAT = Format("face_behaviour.recogniser", 1, 32 * 2**20, "recogniser", "train-recogniser")


def save(model: Recogniser, path: PathLike) -> None:
    """Write a model."""
    arrays: dict[str, Any] = {"shapes": model.shapes.astype(np.float32)}
    for mode, classifier in model.classifiers.items():
        for name in _shapes(0, 0):
            kind = np.float16 if name == "centres" else np.float32
            arrays[f"{mode}.{name}"] = np.asarray(getattr(classifier, name), dtype=kind)
    FORMAT.save(path, {"labels": model.labels}, arrays)


def load(path: PathLike) -> Recogniser:
    """Read a model, refusing by name a file that is foreign, damaged or newer."""
    with FORMAT.open(path) as archive:
        labels = tuple(map(str, archive.header["labels"]))
        expect(0 < len(labels) == len(set(labels)), "its labels")
        shapes = read_only(archive.floats("shapes", (len(labels), ibug.COUNT, 2)))
        classifiers = {mode: _classifier(archive, mode, len(labels)) for mode in MODES}
        return Recogniser(labels, shapes, classifiers)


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


def _classifier(archive: Archive, mode: str, labels: int) -> Classifier:
    shapes = _shapes(labels, len(archive.array(f"{mode}.votes")))
    parts = {
        name: read_only(archive.floats(f"{mode}.{name}", shape)) for name, shape in shapes.items()
    }
    made = Classifier(width=float(parts.pop("width")), **parts)
    expect(made.width > 0 and made.typical.min() > 0, mode)
    return made
