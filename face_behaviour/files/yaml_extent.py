"""Limits on YAML, checked before any value is built or alias expanded."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import yaml

from face_behaviour.core.errors import FileError

MOST_VALUES = 200_000  # with aliases expanded
MOST_CHARACTERS = 2**24  # likewise
DEEPEST_YAML = 20


def check_yaml(text: str, source: str) -> None:
    """Refuse YAML that is too large or too deep. Whoever reads it next reports invalid YAML."""
    # libyaml is far faster, but stops at some text that PyYAML reads, such as `{wave:}`.
    for loader in (getattr(yaml, "CBaseLoader", yaml.BaseLoader), yaml.BaseLoader):
        with suppress(yaml.YAMLError, ValueError, OverflowError):
            return _check_events(yaml.parse(text, loader), source)
    return None


def _check_events(events: Iterable[yaml.Event], source: str) -> None:
    """Count values, characters and levels. An alias counts as what it stands for."""
    values = characters = deepest = 0  # `deepest` is within the innermost open collection
    opened: list[tuple[str | None, int, int, int]] = []
    anchors: dict[str | None, tuple[int, int, int]] = {}
    for event in events:
        more, depth = (0, 0, 0), len(opened)
        if isinstance(event, yaml.ScalarEvent):
            more = anchors[event.anchor] = 1, len(event.value), 0
        elif isinstance(event, yaml.AliasEvent):
            more = anchors.get(event.anchor, (1, 0, 0))
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters, deepest))
            anchors[event.anchor] = 1, 0, DEEPEST_YAML  # an alias within it would never end
            more, deepest = (1, 0, 0), 0
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, *before = opened.pop()
            anchors[anchor] = values - before[0], characters - before[1], deepest - len(opened)
            depth = before[2]
        values, characters = values + more[0], characters + more[1]
        deepest = max(deepest, depth + more[2])
        if values > MOST_VALUES:
            problem = f"holds more than {MOST_VALUES} values"
        elif characters > MOST_CHARACTERS:
            problem = f"holds more than {MOST_CHARACTERS} characters, with its aliases expanded"
        elif deepest > DEEPEST_YAML:
            problem = f"is nested over {DEEPEST_YAML} deep"
        else:
            continue
        raise FileError(source, problem, event.start_mark.line + 1 if event.start_mark else None)
