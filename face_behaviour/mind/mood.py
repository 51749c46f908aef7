"""How a stimulus moves the mood, and how the mood decays (Serra 2017, chapter 4)."""

from __future__ import annotations

from face_behaviour.core.arrays import Floats
from face_behaviour.mind.mind_map import MindMap, Update


def felt(action: Floats, affection: Floats, weight: float) -> Floats:
    """Serra 2017, Eq. 4.1: a stimulus, coloured by the feeling for its source, with λ `weight`."""
    return (1 - weight) * action + weight * affection


def traits(personality: Floats, context: Floats | None) -> Floats:
    """Serra 2017, Eq. 4.2: the personality, met halfway by the background context if any."""
    return personality if context is None else (personality + context) / 2


def updated(
    mood: Floats, stimulus: Floats, traits: Floats, intensity: float, update: Update
) -> Floats:
    """Serra 2017, Eq. 4.3, with its minus read as a plus and its bars as "scaled to sum 1"."""
    beta = update.beta * intensity
    mixed = (1 - beta) * mood + beta * (update.alpha * stimulus + (1 - update.alpha) * traits)
    scaled: Floats = mixed / mixed.sum()
    return scaled


class WeightedMood:
    """A weight for each emotion, which decays to the personality. Only `stir` changes its state."""

    def __init__(self, mind_map: MindMap) -> None:
        self._map = mind_map
        self._stirred = mind_map.personality
        self._pad_from_rest: Floats | None = None
        self._since = 0.0

    def at(self, time: float) -> Floats:
        """The weights (emotions,) at a time in seconds. They sum to 1."""
        progress = self._map.decay.progress(time - self._since)
        if progress in (0.0, 1.0):  # just stirred, or settled: the usual cases
            return self._map.personality if progress else self._stirred
        return (1 - progress) * self._stirred + progress * self._map.personality

    def pad(self, time: float) -> Floats:
        """Pleasure, arousal and dominance (3,). Every frame asks, so only the ends are computed."""
        progress, rest = self._map.decay.progress(time - self._since), self._map.temperament
        if progress == 1.0:
            return rest
        if self._pad_from_rest is None:
            self._pad_from_rest = self._map.pad(self._stirred) - rest
        return rest + (1 - progress) * self._pad_from_rest

    def stir(self, stimulus: Floats, traits: Floats, intensity: float, time: float) -> None:
        """Move the mood by Eq. 4.3, and start its decay anew."""
        self._stirred = updated(self.at(time), stimulus, traits, intensity, self._map.update)
        self._since, self._pad_from_rest = time, None
