"""What reading one face costs, beside a bare Procrustes alignment and linear classifier."""

from __future__ import annotations

import harness
import numpy as np
from scipy.spatial import procrustes
from scipy.special import softmax

from face_behaviour.face.rig import Rig
from face_behaviour.perception.recognition import FaceReader, Recogniser
from face_behaviour.recordings.synthetic import performances

TARGET = 0.3  # milliseconds
FPS = 30.0


def main() -> None:
    """Time each on the same synthetic frames, turn by turn, so that both meet the same load."""
    harness.machine()
    rng, model = np.random.default_rng(0), Recogniser.load()
    weights = np.concatenate([clip.recording.weights for clip in performances(rng, actors=6)])
    frames = Rig().landmarks(weights)[..., 1:] * [1500, -1500] + 300
    frames += rng.normal(0.0, 0.3, frames.shape)
    sure, linear = np.ones(68), rng.normal(size=(136, 7))
    whole, lower = FaceReader(model), FaceReader(model, lower_face=True)
    ways = {
        "baseline: Procrustes and a linear model": lambda xy, _: softmax(
            procrustes(frames[0], xy)[1].ravel() @ linear
        ),
        "FaceReader.read": lambda xy, now: whole.read(xy, now, sure),
        "FaceReader.read, lower face": lambda xy, now: lower.read(xy, now, sure),
    }
    seconds = [
        [harness.timed(lambda w=way, xy=xy, n=n: w(xy, n / FPS))[0] for way in ways.values()]
        for n, xy in enumerate(frames)
    ]
    for name, taken in zip(ways, 1000 * np.array(seconds).T, strict=True):
        figure = f"mean {taken.mean():.3f} ms, p99 {np.percentile(taken, 99):.3f} ms"
        met = None if name.startswith("baseline") else bool(taken.mean() <= TARGET)
        harness.row(name, figure, f"at most {TARGET} ms", met)


if __name__ == "__main__":
    main()
