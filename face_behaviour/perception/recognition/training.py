"""Learning a recogniser. Nothing in it is random, and every fit has a closed form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from face_behaviour.arrays import Floats, Indices, Mask
from face_behaviour.errors import InputError
from face_behaviour.face import ibug
from face_behaviour.perception.recognition import features, restlessness
from face_behaviour.perception.recognition.classifier import (
    Classifier,
    describe,
    likeness,
    squares,
)
from face_behaviour.perception.recognition.examples import Example
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import NEUTRAL, UNSURE, Recogniser, mode

MOST_CENTRES = 256  # bounds a model's size, and the time to read a face
_RIDGES = (0.1, 0.3, 1.0, 3.0)
# The weights of a description's parts that are tried, with and without the person's own rest.
_BLENDS = {False: ((1.0, 1.0, 0.0), (1.0, 1.0, 1.0)), True: ((0.0, 0.0, 1.0),)}
# An expression needs this many standard deviations of evidence, and this share of its usual peak.
_EVIDENT = {False: 3.5, True: 2.6}
_FAINTEST = 0.4
_FINEST = 0.1  # millimetres: a feature that varies less is not magnified further
_SHRINKAGE = 0.1  # of each variance among resting faces, added to it, as few people were seen


@dataclass(frozen=True, eq=False)
class Measured:
    """Examples in one view, a row for each.

    Attributes:
        labels: (n,) text.
        people: (n,) a number for each subject; one of its own for a file without a subject.
        rests, peaks: (n, features).
        shapes: (n, 68, 2) metres from rest to peak.
    """

    labels: NDArray[np.str_]
    people: Indices
    rests: Floats
    peaks: Floats
    shapes: Floats

    @classmethod
    def of(cls, examples: Sequence[Example], lower_face: bool) -> Measured:
        """Turn examples to the front, and measure them."""
        view = LOWER if lower_face else WHOLE
        rests = np.array([view.frontal(one.rest)[0].mean(axis=0) for one in examples])
        peaks = np.array([view.frontal(one.peak)[0].mean(axis=0) for one in examples])
        names = [one.subject or f"/{one.source or n}" for n, one in enumerate(examples)]
        return cls(
            np.array([one.label for one in examples]),
            np.unique(names, return_inverse=True)[1],
            features.measure(rests),
            features.measure(peaks),
            peaks - rests,
        )

    def only(self, rows: Mask) -> Measured:
        """Some of the examples."""
        return Measured(**{name: column[rows] for name, column in vars(self).items()})

    def emotions(self) -> tuple[str, ...]:
        """The labels but neutral, in order."""
        return tuple(sorted(set(self.labels.tolist()) - {NEUTRAL}))

    def mean_shapes(self) -> Floats:
        """How each emotion moves a face (emotions, 68, 2), the same on both sides."""
        means = np.array([self.shapes[self.labels == one].mean(axis=0) for one in self.emotions()])
        even: Floats = (means + means[:, ibug.MIRROR] * [-1.0, 1.0]) / 2
        return even


def check_labels(examples: Sequence[Example]) -> None:
    """Refuse examples that leave nothing to learn."""
    labels = {one.label for one in examples}
    if UNSURE in labels:
        raise InputError(f"{UNSURE!r} is the recogniser's own answer; rename that label")
    if len(labels) < 2:
        found = f"only {labels.pop()!r}" if labels else "none"
        raise InputError(f"a recogniser needs usable recordings of two labels or more, not {found}")


def train(examples: Sequence[Example], centres: int = MOST_CENTRES) -> Recogniser:
    """Learn every mode from the examples."""
    check_labels(examples)
    views = {lower: Measured.of(examples, lower) for lower in (False, True)}
    classifiers = {
        mode(lower, static): fit(measured, lower, static, centres)
        for lower, measured in views.items()
        for static in (False, True)
    }
    return Recogniser(views[False].emotions(), views[False].mean_shapes(), classifiers)


def fit(
    measured: Measured, lower_face: bool, static: bool, centres: int = MOST_CENTRES
) -> Classifier:
    """Learn one mode, with the settings that do best on each subject in turn when left out."""
    used, average = features.used(lower_face), measured.rests.mean(axis=0)
    calm = restlessness.COVARIANCE
    if static:
        apart = features.change(measured.rests, average)
        among = apart.T @ apart / len(apart)
        calm = calm + among + _SHRINKAGE * np.diag(np.diag(among))
    shown = measured.only(measured.labels != NEUTRAL)
    truth = (shown.labels[:, None] == np.array(shown.emotions())) * 1.0
    postures = features.change(shown.peaks, average)
    changes = postures if static else features.change(shown.peaks, shown.rests)
    sizes = np.sqrt([(part**2).mean(axis=0) for part in (changes, changes, postures)])
    by_label = np.argsort(shown.labels, kind="stable")
    chosen = by_label[np.linspace(0, len(truth) - 1, min(centres, len(truth))).astype(int)]
    filters, typical = _filters(truth.T @ changes / truth.sum(axis=0)[:, None], calm, used)
    gate = filters, typical, np.maximum(_FAINTEST * typical, _EVIDENT[static])
    fits = []
    for blend in _BLENDS[static]:
        scales = np.outer(blend, used) / np.maximum(sizes, _FINEST)
        described = describe(changes, postures, scales)
        kept = described[chosen].astype(np.float16).astype(float)  # as the file has them
        width = max(2.0 * float(described.var(axis=0).sum()), 1.0)
        error, votes = _ridge(described, kept, width, truth - 1 / truth.shape[1], shown.people)
        made = Classifier(average, scales, kept, np.array(width), votes, *gate)
        fits.append((error, made))
    return min(fits, key=lambda pair: pair[0])[1]


def _filters(means: Floats, calm: Floats, used: Mask) -> tuple[Floats, Floats]:
    """Matched filters for signals (labels, features) in noise of covariance `calm`; and gains."""
    filters = np.zeros_like(means)
    filters[:, used] = np.linalg.solve(calm[np.ix_(used, used)], means[:, used].T).T
    typical = np.sqrt(np.maximum((filters * means).sum(axis=1), 1e-6))
    return filters / typical[:, None], typical


def _ridge(
    described: Floats, centres: Floats, width: float, targets: Floats, people: Indices
) -> tuple[float, Floats]:
    """The least squared error on people left out, and the votes (centres, labels) that give it.

    This is kernel ridge regression in Nyström's form. Leaving a person out needs no new fit: it
    turns their residuals r into (I - H)⁻¹ r, with H their block of the hat matrix.
    """
    lengths = squares(centres)
    values, vectors = np.linalg.eigh(likeness(centres, centres, lengths, width))
    basis = vectors / np.sqrt(np.maximum(values, 1e-6))
    inputs = likeness(described, centres, lengths, width) @ basis
    powers, axes = np.linalg.eigh(inputs.T @ inputs)
    inputs, basis = inputs @ axes, basis @ axes
    shrunk = 1.0 / (powers + np.array(_RIDGES)[:, None])  # (ridges, centres)
    weights = shrunk[..., None] * (inputs.T @ targets)
    residuals, errors = targets - inputs @ weights, np.zeros(len(_RIDGES))
    if len(np.unique(people)) == 1:
        people = np.arange(len(people))
    for person in np.unique(people):
        own = people == person
        hat = (inputs[own] * shrunk[:, None]) @ inputs[own].T
        errors += (np.linalg.solve(np.eye(own.sum()) - hat, residuals[:, own]) ** 2).sum(
            axis=(1, 2)
        )
    return float(errors.min()), basis @ weights[errors.argmin()]
