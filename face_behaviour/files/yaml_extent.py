"""Limits on YAML, checked by the fast parser before any value is built or alias expanded."""

from __future__ import annotations

from contextlib import suppress

import yaml

from face_behaviour.core.errors import FileError

MOST_VALUES = 200_000  # with aliases expanded
MOST_CHARACTERS = 2**24  # likewise
DEEPEST_YAML = 20


def check_yaml(text: str, source: str) -> None:
    """Refuse YAML that is too large or too deep. An alias counts as what it stands for."""
    values = characters = 0
    opened: list[tuple[str | None, int, int]] = []
    anchors: dict[str | None, tuple[int, int]] = {}
    # The parser that follows will say what is wrong.
    with suppress(yaml.YAMLError, ValueError, OverflowError):
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            more = 0, 0
            if isinstance(event, yaml.ScalarEvent):
                more = anchors[event.anchor] = 1, len(event.value)
            elif isinstance(event, yaml.AliasEvent):
                more = anchors.get(event.anchor, (1, 0))
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, values, characters))
                more = 1, 0
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, values_before, characters_before = opened.pop()
                anchors[anchor] = values - values_before, characters - characters_before
            values, characters = values + more[0], characters + more[1]
            if problem := excess(values, len(opened) - 1, characters):
                mark = event.start_mark
                raise FileError(source, problem, mark.line + 1 if mark else None)


def excess(values: int, depth: int, characters: int = 0) -> str:
    """Which limit of YAML those figures pass, if any."""
    if values > MOST_VALUES:
        return f"holds more than {MOST_VALUES} values"
    if characters > MOST_CHARACTERS:
        return f"holds more than {MOST_CHARACTERS} characters, with its aliases expanded"
    return f"is nested over {DEEPEST_YAML} deep" if depth > DEEPEST_YAML else ""
