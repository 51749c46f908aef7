"""The errors and warnings of `check`, each assigned to the node of the map that it is about."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from face_behaviour.animation.repertoire import Repertoire, unplayable, unplayable_warning
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.mind.review import review
from face_behaviour.web.editor.outline import SECTIONS, SOURCE, Outline

MOST_ERRORS = 12

_PLACE = re.compile(rf"{SOURCE}(:\d+)?: ")
# The commonest findings while a map is being built, in the words of someone who sees no YAML.
_PLAINER = {
    "must have at least 1 key(s), not {}": "it is not connected to any emotion",
    "it has no emotion, and no chain reaches it": "connect it to an emotion, or chain it",
}


@dataclass(frozen=True)
class Problem:
    """An error or a warning. One that belongs to no other node is the character's."""

    level: str
    kind: str
    name: str
    text: str


def examine(outline: Outline, labels: Collection[str]) -> tuple[list[Problem], list[str]]:
    """The problems of a character, and the expressions that it can show with a graph's labels.

    The reader stops at the first error. So what it blames is taken out of a copy, which is read
    again. Warnings would then be about another map, and wait until no node has an error.
    """
    text, data, problems = outline.text, dict(outline.data), list[Problem]()
    while len(problems) < MOST_ERRORS:
        try:
            mind_map = parse_mind_map(text, SOURCE)
        except FaceBehaviourError as error:
            finding = _PLACE.sub("", str(error), count=1)
            problems.append(_located("error", finding, outline))
            if not _set_aside(data, problems[-1], finding, outline):
                break
            text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True)
        else:
            repertoire = Repertoire(labels, mind_map.expressions)
            if all(problem.kind == "character" for problem in problems):
                problems += _warnings(mind_map, repertoire, outline)
            return problems, repertoire.names
    return problems, Repertoire(labels, {}).names


def _set_aside(data: dict[str, Any], problem: Problem, finding: str, outline: Outline) -> bool:
    """Take what an error blames out of a character's data, and say whether that changed it."""
    before, key = dict(data), re.split(r"[.:\[]", finding)[0]
    if problem.kind == "reaction":  # emptied, as a chain may lead to it
        data[key] = data[key] | {problem.name: {}}
    elif problem.kind == "stimulus":
        data[key] = {name: row for name, row in data[key].items() if name != problem.name}
    elif key == "personality":
        data[key] = dict.fromkeys(outline.emotions[:1], 1)
    elif key not in ("emotions", *SECTIONS.values()):
        data.pop(key, None)
    return data != before


def _warnings(mind_map: MindMap, repertoire: Repertoire, outline: Outline) -> Iterator[Problem]:
    skipped = unplayable(mind_map, repertoire)
    for name, lacking in skipped.items():
        finding = f"reactions.{name}: the face cannot show {', '.join(lacking)}, so it is skipped"
        yield _located("warning", finding, outline)
    if "in full" in (warning := unplayable_warning(mind_map, repertoire)):
        yield Problem("warning", "character", "", warning)
    for finding in review(mind_map):
        yield _located("warning", finding, outline)


def _located(level: str, finding: str, outline: Outline) -> Problem:
    for name in outline.emotions:
        if finding.startswith(f"emotions: {name} has no "):
            return Problem(level, "emotion", name, finding.removeprefix("emotions: "))
    for kind, section in SECTIONS.items():
        for name in sorted(outline.names(kind), key=len, reverse=True):  # a name may have a dot
            if place := re.match(rf"{section}\.{re.escape(name)}(: |\.)", finding):
                rest = finding[place.end() :]
                return Problem(level, kind, name, _PLAINER.get(rest, rest))
    for name in outline.implied:
        if finding.startswith(f"reactions.{name}: "):
            return Problem(
                level, "emotion", name, f"its own expression{finding.partition(name)[2]}"
            )
    section, _, rest = finding.partition(": ")
    return Problem(
        level, "character", "", f"{section}: {_PLAINER[rest]}" if rest in _PLAINER else finding
    )
