#!/usr/bin/env python3
"""Train the built-in recogniser on synthetic people. Run it after changing them, or training."""

import sys
from pathlib import Path

import numpy as np

from face_behaviour.perception.recognition.synthetic import examples
from face_behaviour.perception.recognition.training import train

SEED = 2015
SHIPPED = Path(__file__).resolve().parent.parent / "config" / "synthetic_recogniser.npz"

if __name__ == "__main__":
    model = train(examples(np.random.default_rng(SEED)))
    model.save(sys.argv[1] if len(sys.argv) > 1 else SHIPPED)
