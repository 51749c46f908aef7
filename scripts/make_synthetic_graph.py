#!/usr/bin/env python3
"""Train the built-in graph on synthetic performances. Run it after changing them, or training."""

import sys
from pathlib import Path

import numpy as np

from face_behaviour.graph.training.train import Compression, train
from face_behaviour.recordings.synthetic import performances

SEED = 2017
SHIPPED = Path(__file__).resolve().parent.parent / "config" / "synthetic_graph.npz"

if __name__ == "__main__":
    graph = train(list(performances(np.random.default_rng(SEED))), Compression(0.8))
    graph.save(sys.argv[1] if len(sys.argv) > 1 else SHIPPED)
