"""How well emotions are named: by a given recogniser, or by ones that never saw the subject."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.core.errors import InputError, quote
from face_behaviour.core.names import NEUTRAL
from face_behaviour.core.progress import Progress, silently
from face_behaviour.files.table import Table
from face_behaviour.files.text import PathLike, expanded, read_text
from face_behaviour.perception.recognition import features
from face_behaviour.perception.recognition.examples import Example
from face_behaviour.perception.recognition.model import Recogniser, mode
from face_behaviour.perception.recognition.training import FeatureTable, check_labels, fit
from face_behaviour.recordings import manifest
from face_behaviour.recordings.options import LARGEST_RECORDING

_LOG = logging.getLogger(__name__)

_MODES = ((False, False), (False, True), (True, False))  # (lower face, static)
_MOST_SINGLY = 50  # subjects that are left out one by one
_FOLDS = 10  # of more subjects than that
_MOVED = 0.001  # metres by which the brows must move to have gone up or down
_RATE = re.compile(r"\d{0,3}[.,]?\d+")

Labels = NDArray[Any]


def assess(
    examples: Sequence[Example], model: Recogniser | None = None, progress: Progress = silently
) -> dict[str, Any]:
    """The figures of each mode, with the differential ones also at the top level.

    Each peak is given one of the emotions, as a rater's is. Only where some examples are neutral
    can that be the answer too.
    """
    if model is None:
        check_labels(examples)
    elif not examples:
        raise InputError("none of the recordings can be used")
    elif new := {one.label for one in examples} - {*model.labels, NEUTRAL}:
        _LOG.warning("the recogniser never answers %s", ", ".join(sorted(new)))
    views = {lower: FeatureTable.of(examples, lower) for lower in (False, True)}
    whole = views[False]
    truth, lift = whole.labels, features.brow_lift(whole.shapes).mean(axis=1)
    answers = {mode(*kind): np.full(len(truth), NEUTRAL, dtype=object) for kind in _MODES}
    estimates = np.zeros(len(truth))
    folds = [np.ones(len(truth), dtype=bool)] if model else list(_folds(examples, whole))
    for held in progress(folds, "Evaluating"):
        trained = model or _trained(views, ~held)
        if trained is None:
            continue
        for lower, static in _MODES:
            tried = views[lower].only(held)
            named, brows = _answers(trained, tried, lower, static, NEUTRAL in truth)
            answers[mode(lower, static)][held] = named
            if lower:
                estimates[held] = brows
    peaks = np.arange(len(truth)) < len(examples)
    modes = {name: _figures(truth[peaks], named[peaks]) for name, named in answers.items()}
    if (moved := peaks & (np.abs(lift) > _MOVED)).any():
        modes["lower_face"]["brow_direction_accuracy"] = float((estimates * lift > 0)[moved].mean())
    return {
        **modes["differential"],
        **modes,
        "examples": len(examples),
        "subjects": len({one.subject for one in examples} - {""}),
        "folds": None if model else len(folds),
    }


def _folds(examples: Sequence[Example], measured: FeatureTable) -> Iterator[Mask]:
    people = measured.groups()
    if not all(one.subject for one in examples):
        _LOG.warning("without a subject, each file counts as a person, so the figures may flatter")
    if measured.people.max() == 0:
        _LOG.warning("there is one subject, so the figures hold for that person only")
    count = people.max() + 1 if people.max() < _MOST_SINGLY else _FOLDS
    return (people % count == fold for fold in range(count))


def _trained(views: Mapping[bool, FeatureTable], rows: Mask) -> Recogniser | None:
    """A recogniser with the modes that are assessed, unless the rows have no emotion."""
    known = {lower: measured.only(rows) for lower, measured in views.items()}
    if not known[False].emotions():
        return None
    classifiers = {
        mode(lower, static): fit(known[lower], lower, static) for lower, static in _MODES
    }
    return Recogniser(known[False].emotions(), known[False].mean_shapes(), classifiers)


def _answers(
    model: Recogniser, measured: FeatureTable, lower: bool, static: bool, may_rest: bool
) -> tuple[Labels, Floats]:
    """The label (n,) that each example is given, and the lift (n,) of the brows that it implies."""
    classifier = model.classifiers[mode(lower, static)]
    postures = features.change(measured.peaks, classifier.average)
    changes = postures if static else features.change(measured.peaks, measured.rests)
    faces = list(zip(changes[:, None], postures[:, None], strict=True))
    shares = np.array([classifier.shares(*face) for face in faces])
    calm = [may_rest and classifier.weigh(*face).neutral for face in faces]
    named = np.where(calm, NEUTRAL, np.array(model.labels)[shares.argmax(axis=1)])
    return named, shares @ features.brow_lift(model.shapes).mean(axis=1)


def _figures(truth: Labels, named: Labels) -> dict[str, Any]:
    rows, columns = sorted(set(truth.tolist())), sorted({*truth.tolist(), *named.tolist()})
    return {
        "accuracy": float((truth == named).mean()),
        "balanced_accuracy": float(np.mean([(named[truth == row] == row).mean() for row in rows])),
        "confusion": {
            row: {column: int((named[truth == row] == column).sum()) for column in columns}
            for row in rows
        },
    }


def raters(path: PathLike) -> dict[str, float] | None:
    """How well people named the clips of a manifest, if it has a `hit_rate` for any."""
    if expanded(path).is_dir():
        return None
    table = Table.find(path, read_text(path, LARGEST_RECORDING), manifest.recognises)
    if table is None or (column := table.column("hit_rate")) is None:
        return None
    rates: dict[tuple[str, ...], list[float]] = {}
    for row, entry in zip(table.rows(), manifest.entries(table), strict=False):
        text = "".join(row.cells[column : column + 1]).strip(" %")
        if _RATE.fullmatch(text):
            rates.setdefault(entry.labels, []).append(float(text.replace(",", ".")))
        elif text:
            _LOG.warning("%s:%d: the hit_rate %s is left out", path, row.line, quote(text))
    if not rates:
        return None
    every = np.concatenate(list(rates.values()))
    whole = 100.0 if every.max() > 1 else 1.0
    return {
        "accuracy": float(every.mean() / whole),
        "balanced_accuracy": float(np.mean([np.mean(some) for some in rates.values()]) / whole),
    }
