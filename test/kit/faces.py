"""Synthetic recordings with a known truth."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import smoothstep
from face_behaviour.face import arkit, facs
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.synthetic import performances

RIG = Rig()
REST = np.zeros(arkit.COUNT)
SMILE = arkit.vector({"mouthSmileLeft": 0.9, "mouthSmileRight": 0.9, "jawOpen": 0.1})
FROWN = arkit.vector({"browDownLeft": 0.9, "browDownRight": 0.9, "mouthFrownLeft": 0.7})
GASP = arkit.vector({"jawOpen": 0.6, "browInnerUp": 0.8})


def from_units(intensities):
    """The weights (..., 52) that action units (..., len(facs.UNITS)) make together."""
    return np.clip(intensities @ [facs.ACTION_UNITS[unit] for unit in facs.UNITS], 0, 1)


def acted(*keys, fps=30.0):
    """A recording of weights that eases through (seconds, weights) keys."""
    times = np.arange(round(keys[-1][0] * fps) + 1) / fps
    weights = np.tile(keys[0][1], (len(times), 1))
    for (start, one), (end, other) in zip(keys, keys[1:], strict=False):  # noqa: RUF007
        weights += np.outer(smoothstep(np.clip((times - start) / (end - start), 0, 1)), other - one)
    return Recording("acted", times, weights=weights)


def clip(labels, *keys, name="take", **more):
    return Clip(name, tuple(labels.split()), acted(*keys), **more)


def filmed(recording, seed=0, noise=0.0, turn=0.15, flat=False):
    """The same performance as landmarks in pixels, on a head that turns, drifts and leans in."""
    rng, times = np.random.default_rng(seed), recording.times
    swing = np.sin(np.outer(times, rng.uniform(0.5, 1.5, 3)) + rng.uniform(0, 6, 3))
    turns = Rotation.from_euler("ZYX", turn * swing * ([0, 0, 1] if flat else 1)).as_matrix()
    points = RIG.landmarks(recording.weights) @ turns.transpose(0, 2, 1)
    points = points * (2000 + 100 * swing[:, :1, None]) + 300 + 20 * swing[:, None]
    points += rng.normal(0, noise, points.shape)
    return Recording(recording.source, times, points * [not flat, 1, 1], IBUG68.points)


def filmed_clips(actors, seed=0, **camera):
    clips = performances(np.random.default_rng(seed), actors)
    camera = {"noise": 0.2} | camera
    return [replace(c, recording=filmed(c.recording, n, **camera)) for n, c in enumerate(clips)]


def in_image(recording):
    """Landmarks (frames, 68, 3) with x right, y down and z away, as trackers write them."""
    return recording.landmarks[..., [1, 2, 0]] * [1, -1, -1]


def table(header, rows):
    cells = ([f"{v:.6f}" if isinstance(v, float) else str(v) for v in row] for row in rows)
    return "".join(",".join(line) + "\n" for line in [header, *cells])


def landmark_csv(recording):
    header = ["timestamp", *(f"{axis}_{n}" for axis in "xyz" for n in range(68))]
    points = in_image(recording).transpose(0, 2, 1).reshape(len(recording.times), -1)
    return table(header, np.column_stack([recording.times, points]))


def weights_csv(recording):
    return table(["timestamp", *arkit.NAMES], np.column_stack([recording.times, recording.weights]))


def write_two_takes(folder):
    """A folder for each of two labels, with one take of landmarks in it."""
    for clip in filmed_clips(actors=1)[:2]:
        (take := folder / clip.labels[0]).mkdir(parents=True)
        (take / "a.csv").write_text(landmark_csv(clip.recording))
