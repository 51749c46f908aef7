"""The mood: how a stimulus moves it, and how it decays."""

from __future__ import annotations

from face_behaviour.arrays import Floats
from face_behaviour.mind.mind_map import MindMap, Update


def felt(action: Floats, affection: Floats | None, update: Update) -> Floats:
    """Serra 2017, Eq. 4.1: a stimulus, coloured by the feeling for its source if there is any."""
    if affection is None:
        return action
    return (1 - update.affection) * action + update.affection * affection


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
    """The mood of chapter 4: a weight for each emotion, which decays to the personality."""

    def __init__(self, mind_map: MindMap) -> None:
        self._map = mind_map
        self._stirred = mind_map.personality
        self._since = 0.0

    def at(self, time: float) -> Floats:
        """The weights (emotions,), which sum to 1."""
        progress = self._map.decay.progress(time - self._since)
        return (1 - progress) * self._stirred + progress * self._map.personality

    def stir(self, stimulus: Floats, traits: Floats, intensity: float, time: float) -> None:
        """Move the mood, and start its decay anew."""
        self._stirred = updated(self.at(time), stimulus, traits, intensity, self._map.update)
        self._since = time
