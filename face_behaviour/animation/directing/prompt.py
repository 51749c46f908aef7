"""The lines of a language model's prompt that tell it what the face can do."""

from __future__ import annotations

from collections.abc import Collection

from face_behaviour.animation.acting import STARTLE
from face_behaviour.animation.repertoire import Repertoire
from face_behaviour.core.names import loose
from face_behaviour.mind.expression_file import common
from face_behaviour.mind.mind_map import Expression, MindMap


def tag_prompt(mind_map: MindMap, labels: Collection[str]) -> str:
    """List a character's expressions and gestures as tags, for a graph with those labels.

    Its own come first. Of the other names for one look, only the first is listed. The gestures
    that are mere reflexes are left out.
    """
    repertoire = Repertoire(labels, mind_map.expressions)
    own, known = [loose(name) for name in mind_map.expressions], repertoire.names
    reflexes = {STARTLE, *(posture.gesture for posture in common().postures.values())}
    usual = [name for name in (*common().expressions, *known) if name not in reflexes]
    distinct: dict[str, Expression] = {}
    for name in filter(known.__contains__, usual):
        if (look := repertoire.resolve(name)) not in distinct.values():
            distinct[name] = look
    looks = {name: repertoire.resolve(name) for name in own if name in known} | distinct
    faces = [f"[{name}]" for name, look in looks.items() if look.facial]
    gestures = [f"[{name}]" for name, look in looks.items() if not look.facial]
    return (
        "You have a face, which you move with tags in square brackets. Tags are not spoken.\n"
        f"Start a sentence with one of these to show how you feel: {' '.join(faces)}\n"
        f"Put one of these where you make a gesture: {' '.join(gestures)}\n"
        "Use no other tags. For example: [happy] Good to see you! [nod] Yes, I can help."
    )
