"""Choosing what to do from the mood (Serra 2017, 4.3.1 and 4.4.1)."""

from __future__ import annotations

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.mind.mind_map import Action, MindMap

_FADED = 0.05  # a mood this near to the personality has nothing left to show


def reacting_emotion(mind_map: MindMap, mood: Floats, stimulus: Floats) -> int:
    """The index of the emotion that answers a stimulus."""
    if mind_map.choice == "dominant":
        return int(mood.argmax())
    return int(np.where(stimulus > 0, mood, -1.0).argmax())


def candidates(mind_map: MindMap, emotion: str, level: float) -> list[Action]:
    """The emotion's reactions whose weight is nearest to its level, within the fuzziness."""
    actions = [action for action in mind_map.actions.values() if action.emotion == emotion]
    nearest = min((abs(action.weight - level) for action in actions), default=0.0)
    return [a for a in actions if abs(a.weight - level) <= nearest + mind_map.fuzziness]


def insight_action(mind_map: MindMap, mood: Floats) -> Action | None:
    """The reaction that stands for the mood, if it has one.

    By the `stirred` rule that is the emotion furthest above the personality. The dominant one
    would be neutral for most of the decay in any calm character.
    """
    raised = mood - mind_map.personality
    if mind_map.choice == "stirred" and raised.max() < _FADED:
        return None
    emotion = mind_map.emotions[int((mood if mind_map.choice == "dominant" else raised).argmax())]
    return next((a for a in mind_map.actions.values() if a.insight and a.emotion == emotion), None)
