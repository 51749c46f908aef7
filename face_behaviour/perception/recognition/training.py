"""Learning a recogniser. Nothing in it is random, and every fit has a closed form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from face_behaviour.core.arrays import Floats, Indices, Mask
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import ibug
from face_behaviour.perception.recognition import features, noise
from face_behaviour.perception.recognition.classifier import Classifier, describe, gaussian_kernel
from face_behaviour.perception.recognition.examples import Example
from face_behaviour.perception.recognition.frontal import LOWER, WHOLE
from face_behaviour.perception.recognition.model import UNSURE, Recogniser, mode

MOST_CENTRES = 256  # bounds a model's size, and the time to read a face
_RIDGES = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
_AS_GOOD = 1.01  # times the least error: within it, the smoothest fit carries over best
# The weights of a description's parts that are tried, with and without the person's own rest.
_BLENDS = {False: ((1.0, 0.0, 0.0), (1.0, 0.0, 0.5), (1.0, 1.0, 0.5)), True: ((0.0, 0.0, 1.0),)}
# An expression needs this many standard deviations of evidence, and this share of its usual peak.
_EVIDENT = {False: 3.5, True: 2.6}
_FAINTEST = 0.4
_LEAST_WITHIN = 0.02  # variance within a label, so that a few examples prove no feature perfect
_FINEST = 0.1  # millimetres: a feature that varies less is not magnified further
_SHRINKAGE = 0.1  # of each variance among resting faces, added to it, as few people were seen


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The features of examples, measured on the whole face or on the lower one.

    Attributes:
        labels: (n,) text.
        origins: (n,) the example of each row. One that was held has a second, after all the first.
        people: (n,) a number for each subject; one of its own for a file without a subject.
        rests, peaks: (n, features).
        shapes: (n, 68, 2) metres from rest to peak.
    """

    labels: NDArray[np.str_]
    origins: Indices
    people: Indices
    rests: Floats
    peaks: Floats
    shapes: Floats

    @classmethod
    def of(cls, examples: Sequence[Example], lower_face: bool) -> FeatureTable:
        """Turn examples to the front, and measure them."""
        view = LOWER if lower_face else WHOLE
        held = {n: replace(e, peak=e.held) for n, e in enumerate(examples) if e.held is not None}
        origins, examples = np.array([*range(len(examples)), *held]), [*examples, *held.values()]
        rests = np.array([view.frontals(one.rest)[0].mean(axis=0) for one in examples])
        peaks = np.array([view.frontals(one.peak)[0].mean(axis=0) for one in examples])
        names = [one.subject or f"/{one.source}" for one in examples]
        return cls(
            np.array([one.label for one in examples]),
            origins,
            np.unique(names, return_inverse=True)[1],
            features.measure(rests),
            features.measure(peaks),
            peaks - rests,
        )

    def only(self, rows: Mask) -> FeatureTable:
        """Select some of the rows."""
        return FeatureTable(**{name: column[rows] for name, column in vars(self).items()})

    def groups(self) -> Indices:
        """Return the groups (n,) for cross-validation: the people or, of one, the examples."""
        return self.people if np.ptp(self.people) else self.origins

    def emotions(self) -> tuple[str, ...]:
        """Return the sorted labels, without neutral."""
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
    views = {lower: FeatureTable.of(examples, lower) for lower in (False, True)}
    classifiers = {
        mode(lower, static): fit(measured, lower, static, centres)
        for lower, measured in views.items()
        for static in (False, True)
    }
    return Recogniser(views[False].emotions(), views[False].mean_shapes(), classifiers)


def fit(
    measured: FeatureTable, lower_face: bool, static: bool, centres: int = MOST_CENTRES
) -> Classifier:
    """Learn one mode, with the settings that do best on each subject in turn when left out."""
    used, average = features.used(lower_face), measured.rests.mean(axis=0)
    calm = noise.COVARIANCE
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
        relevance = _relevance(described, truth)
        described *= relevance
        kept = described[chosen].astype(np.float16).astype(float)  # as the file has them
        width = max(2.0 * float(described.var(axis=0).sum()), 1.0)
        error, votes = _ridge(described, kept, width, truth - 1 / truth.shape[1], shown.groups())
        made = Classifier(average, scales, relevance, kept, width, votes, *gate)
        fits.append((error, made))
    return min(fits, key=lambda pair: pair[0])[1]


def _relevance(described: Floats, truth: Floats) -> Floats:
    """A mild weight for each column, from Fisher's ratio of variance between and within labels."""
    means = truth.T @ described / truth.sum(axis=0)[:, None]
    within = (described - truth @ means).var(axis=0)
    ratio: Floats = (means.var(axis=0) / (within + _LEAST_WITHIN)) ** 0.25
    return ratio


def _filters(means: Floats, calm: Floats, used: Mask) -> tuple[Floats, Floats]:
    """Return matched filters for signals (labels, features) in noise `calm`, and their gains."""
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
    among = gaussian_kernel(centres, centres, width) + 1e-6 * np.eye(len(centres))
    basis = solve_triangular(np.linalg.cholesky(among), np.eye(len(centres)), lower=True).T
    inputs = gaussian_kernel(described, centres, width) @ basis
    powers, axes = np.linalg.eigh(inputs.T @ inputs)
    inputs, basis = inputs @ axes, basis @ axes
    shrunk = 1.0 / (powers + np.array(_RIDGES)[:, None])  # (ridges, centres)
    weights = shrunk[..., None] * (inputs.T @ targets)
    residuals, errors = targets - inputs @ weights, np.zeros(len(_RIDGES))
    for person in np.unique(people):
        own = people == person
        hat = (inputs[own] * shrunk[:, None]) @ inputs[own].T
        left_out = np.linalg.solve(np.eye(own.sum()) - hat, residuals[:, own])
        errors += (left_out**2).sum(axis=(1, 2))
    best = np.flatnonzero(errors <= _AS_GOOD * errors.min())[-1]
    return float(errors.min()), basis @ weights[best]
