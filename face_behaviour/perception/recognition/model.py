"""The recogniser, its readings, and its file, which docs/recognition.md describes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

import numpy as np

from face_behaviour.core.arrays import Floats, read_only
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import ibug
from face_behaviour.files.archive import Archive, Format, expect
from face_behaviour.files.shipped import built_in
from face_behaviour.files.text import PathLike
from face_behaviour.perception.recognition import features
from face_behaviour.perception.recognition.classifier import Classifier

FORMAT = Format("face_behaviour.recogniser", 1, 32 * 2**20, "recogniser", "train-recogniser")
UNSURE = "unsure"
MODES = ("differential", "static", "lower_face", "lower_face_static")

_SURE = 0.3  # share among the emotions below which the first of them is only a guess
_CLEARLY = 1.5  # standard deviations of evidence
_BROWS = slice(ibug.BROWS[0], ibug.BROWS[-1] + 1)


def mode(lower_face: bool, static: bool) -> str:
    """Name the classifier for the whole or the lower face, with or without the person's rest."""
    return MODES[2 * lower_face + static]


@dataclass(frozen=True, eq=False)
class Reading:
    """The emotion that the recogniser reads in one face.

    Attributes:
        label: An emotion, `neutral` or `unsure`.
        scores: The probability of each emotion and of neutral. Empty if the face cannot be read.
        intensity: 0 at rest, and 1 at the emotion's usual peak or beyond.
        change: (68, 3) metres from the person's rest, in the built-in face's axes and size, with
            x = 0. Hidden brows are estimated. None if the face cannot be read.
    """

    label: str = UNSURE
    scores: Mapping[str, float] = field(default_factory=dict)
    intensity: float = 0.0
    change: Floats | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class FrontalFace:
    """A frontal face: its landmarks (68, 2) and their features (1, features)."""

    points: Floats
    features: Floats

    @classmethod
    def of(cls, points: Floats) -> FrontalFace:
        """Measure frontal landmarks."""
        return cls(points, features.measure(points[None]))


@dataclass(frozen=True, eq=False)
class Recogniser:
    """Names the emotion on a frontal face. It holds no state, so many readers can share one.

    Attributes:
        labels: The emotions, without neutral.
        shapes: (labels, 68, 2) metres that each moves a face, on average.
        classifiers: One for each of `MODES`.
    """

    labels: tuple[str, ...]
    shapes: Floats = field(repr=False)
    classifiers: Mapping[str, Classifier] = field(repr=False)

    @classmethod
    def load(cls, path: PathLike | None = None) -> Recogniser:
        """Read a model file, or the built-in model. A damaged, foreign or newer file is refused."""
        with FORMAT.open(built_in("recogniser") if path is None else path) as archive:
            labels = tuple(map(str, archive.header["labels"]))
            expect(0 < len(labels) == len(set(labels)), "its labels")
            shapes = read_only(archive.floats("shapes", (len(labels), ibug.COUNT, 2)))
            return cls(labels, shapes, {m: _read_mode(archive, m, len(labels)) for m in MODES})

    def save(self, path: PathLike) -> None:
        """Write a model file."""
        arrays: dict[str, Floats] = {"shapes": self.shapes.astype(np.float32)}
        for name, classifier in self.classifiers.items():
            for part in fields(classifier):
                kind = np.float16 if part.name == "centres" else np.float32
                arrays[f"{name}.{part.name}"] = np.asarray(getattr(classifier, part.name), kind)
        FORMAT.save(path, {"labels": self.labels}, arrays)

    def read(
        self, face: FrontalFace, rest: FrontalFace | None, lower_face: bool = False
    ) -> Reading:
        """Read a face by its change from the person's rest or, with none, from the average face."""
        classifier = self.classifiers[mode(lower_face, rest is None)]
        posture = features.change(face.features, classifier.average)
        moved = posture if rest is None else features.change(face.features, rest.features)
        shares, best, shown, intensity = result = classifier.weigh(moved, posture)
        scores = {label: shown * share for label, share in zip(self.labels, shares, strict=True)}
        scores[NEUTRAL] = 1.0 - shown
        named = self.labels[best] if shares[best] >= _SURE else UNSURE
        change = np.zeros((ibug.COUNT, 3))
        if rest is not None:
            change[:, 1:] = face.points - rest.points
        if rest is None or lower_face:
            guessed = slice(None) if rest is None else _BROWS
            expected = np.dot(shares, self.shapes.reshape(len(shares), -1)).reshape(-1, 2)
            change[guessed, 1:] = intensity * expected[guessed]
        return Reading(NEUTRAL if result.neutral else named, scores, intensity, change)

    def evidence(self, face: FrontalFace, lower_face: bool = False) -> Floats:
        """Return each emotion's evidence (labels,) in a face alone, in standard deviations."""
        static = self.classifiers[mode(lower_face, static=True)]
        return np.asarray(static.filters @ features.change(face.features, static.average)[0])

    def has_relaxed(self, face: FrontalFace, rest: FrontalFace, lower_face: bool = False) -> bool:
        """Whether what was taken for rest was an expression, which the face has now let go.

        A change is one emotion forwards and another backwards: a smile that ends is much like
        sadness that begins. It is taken backwards if the supposed rest looks clearly more like
        its emotion than the face does like the other.
        """
        both = np.concatenate([rest.features, face.features])
        filters = self.classifiers[mode(lower_face, static=False)].filters
        back, forth = (features.change(both, both[::-1]) @ filters.T).argmax(axis=1)
        lead = self.evidence(rest, lower_face)[back] - self.evidence(face, lower_face)[forth]
        return bool(lead > _CLEARLY)


def _read_mode(archive: Archive, name: str, labels: int) -> Classifier:
    count, centres = len(features.NAMES), len(archive.array(f"{name}.votes"))

    def read(part: str, *shape: int) -> Floats:
        return read_only(archive.floats(f"{name}.{part}", shape))

    classifier = Classifier(
        read("average", count),
        read("scales", 3, count),
        read("relevance", 3 * count),
        read("centres", centres, 3 * count),
        float(read("width")),
        read("votes", centres, labels),
        read("filters", labels, count),
        read("typical", labels),
        read("thresholds", labels),
    )
    expect(classifier.width > 0 and classifier.typical.min() > 0, name)
    return classifier
