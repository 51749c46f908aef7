"""Choosing what to do from the mood (Serra 2017, 4.3.1 and 4.4.1)."""

from __future__ import annotations

from face_behaviour.core.arrays import Floats
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind_map import Action, MindMap

_FADED = 0.05  # an emotion that is weaker, or nearer to the personality, has nothing to show


def reacting_emotion(mind_map: MindMap, mood: Floats, stimulus: Floats, felt: Floats) -> int:
    """The index of the emotion that answers a stimulus, which is `felt` so from its source.

    A feeling for the source takes over only where it outweighs the stimulus itself. So a grudge
    sours a greeting, and a friend's bang still startles.
    """
    if mind_map.choice == "dominant":
        return int(mood.argmax())
    strongest = int(felt.argmax())
    stirred = stimulus.nonzero()[0]
    return int(stirred[mood[stirred].argmax()]) if stimulus[strongest] else strongest


def candidates(mind_map: MindMap, emotion: str, level: float) -> list[Action]:
    """The emotion's reactions whose weight is nearest to its level, within the fuzziness."""
    if level < _FADED and mind_map.choice == "stirred":
        return []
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


def explanation(
    mind_map: MindMap,
    stimulus: Stimulus,
    freshness: float,
    before: Floats,
    after: Floats,
    emotion: int,
    options: list[Action],
    chosen: Action | None,
) -> str:
    """The stimulus, the mood before and after it, the candidates and the choice, in one line."""
    name = mind_map.emotions[emotion]
    dulled = f", dulled to {freshness:.0%}" if freshness < 1 else ""
    moods = zip(mind_map.emotions, before.tolist(), after.tolist(), strict=True)
    moved = ", ".join(
        [f"{each} {old:.2f} > {new:.2f}" for each, old, new in moods if old + new >= 0.005]
    )
    own = [action for action in mind_map.actions.values() if action.emotion == name]
    listed = ", ".join(f"{action.name} {action.weight:g}" for action in own)
    how = "nearest" if len(options) == 1 else f"drawn from the {len(options)} nearest"
    silence = "it is too weak to show" if own else "it has no reaction"
    verdict = f"candidates: {listed}; chose {chosen.name} ({how})" if chosen else silence
    cause = f"{stimulus.label} at {stimulus.intensity:.2g}{dulled}"
    return f"{cause}; mood: {moved}; {name} reacts; {verdict}"
