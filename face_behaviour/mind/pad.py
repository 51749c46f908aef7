"""Pleasure, arousal and dominance (PAD), each from -1 to 1: of emotions, and of a personality."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from face_behaviour.core.arrays import Floats

# The points are the project's own choice: each emotion in the octant where it is commonly put.
BASIC = {
    "neutral": (0.0, 0.0, 0.0),
    "happiness": (0.8, 0.5, 0.4),
    "sadness": (-0.6, -0.4, -0.4),
    "surprise": (0.2, 0.8, -0.1),
    "anger": (-0.7, 0.5, 0.5),
    "fear": (-0.5, 0.8, -0.6),
    "disgust": (-0.7, 0.1, 0.1),
    "contempt": (-0.4, -0.1, 0.6),
}
OCC = {
    "joy": (0.8, 0.5, 0.2),
    "hope": (0.4, 0.3, -0.2),
    "relief": (0.5, -0.5, 0.2),
    "pride": (0.6, 0.3, 0.7),
    "gratitude": (0.6, 0.1, -0.4),
    "love": (0.8, -0.1, 0.1),
    "happy_for": (0.6, 0.3, 0.0),
    "gloating": (0.3, -0.1, 0.6),
    "distress": (-0.7, -0.1, -0.4),
    "fear": BASIC["fear"],
    "disappointment": (-0.5, -0.5, -0.1),
    "remorse": (-0.4, 0.1, -0.7),
    "anger": BASIC["anger"],
    "hate": (-0.8, 0.2, 0.4),
    "sorry_for": (-0.3, -0.3, -0.4),
    "resentment": (-0.5, -0.2, 0.3),
}
POINTS = BASIC | OCC

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")

# Mehrabian's weights, for the traits in that order. His last is stability, so its signs are turned.
_MEHRABIAN = np.array(
    [
        [0.00, 0.00, 0.21, 0.59, -0.19],
        [0.15, 0.00, 0.00, 0.30, 0.57],
        [0.25, 0.17, 0.60, -0.32, 0.00],
    ]
)
_FOCUS = 8  # power of the cosine: an emotion 23° off a direction counts half
_MOST_TEMPER = 0.5  # the share of the mood that the strongest temperament takes from neutral


def temperament(traits: Mapping[str, float]) -> Floats:
    """The PAD point (3,) of OCEAN traits, each from -1 to 1."""
    point: Floats = np.clip(_MEHRABIAN @ [traits.get(name, 0.0) for name in TRAITS], -1.0, 1.0)
    return point


def towards(direction: Floats, points: Floats) -> Floats:
    """Weights (emotions,) that sum to 1, for the emotions that lie that way; zeros if none does."""
    lengths = np.sqrt((points * points).sum(axis=1) * (direction @ direction))
    nearness = np.maximum(points @ direction / np.maximum(lengths, 1e-12), 0.0) ** _FOCUS
    weights: Floats = nearness / max(nearness.sum(), 1e-300)
    return weights


def resting_mood(point: Floats, points: Floats, neutral: int) -> Floats:
    """A temperament as weights (emotions,): neutral, tinged by the emotions in its direction."""
    weights = towards(point, points) * _MOST_TEMPER * min(float(np.linalg.norm(point)), 1.0)
    weights[neutral] += 1.0 - weights.sum()
    return weights
