"""YAML as a tree of PyYAML's events, which can be changed and written back.

Events keep each value as it was typed, with its quotes and its anchor. ruamel.yaml's round trip
would not do: it loses comments within `{…}` and `[…]`, and those that follow a deleted key.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from face_behaviour.core.names import find
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.web.editor.comments import emit_with_comments

MERGE = "<<"


@dataclass(eq=False)
class _Node:
    """A scalar, an alias, a list or a mapping.

    Attributes:
        event: The event that begins it.
        children: A list's items, or a mapping's keys and values in turn.
        target: The node that an alias stands for.
    """

    event: Any
    children: list[_Node] = field(default_factory=list)
    target: _Node | None = None

    @property
    def resolved(self) -> _Node:
        return self.target or self

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent)

    @property
    def text(self) -> str:
        return str(getattr(self.resolved.event, "value", "")).strip()

    def entries(self) -> dict[str, tuple[_Node, _Node]]:
        """A mapping's keys and values by name, with those that `<<` merges in."""
        pairs = zip(self.children[::2], self.children[1::2], strict=True) if self.is_mapping else ()
        own = {key.text: (key, value) for key, value in pairs}
        merged: dict[str, tuple[_Node, _Node]] = {}
        if MERGE in own:
            sources = own[MERGE][1].resolved
            for source in [sources] if sources.is_mapping else sources.children:
                merged = source.resolved.entries() | merged
        return {name: entry for name, entry in merged.items() if not find(name, own)} | own

    def entry(self, key: str | int) -> tuple[_Node, _Node] | None:
        """The key and the value under a name. In a list, the item is both."""
        if isinstance(key, int):
            return self.children[key], self.children[key]
        entries = self.entries()
        return entries.get(find(key, entries) or "")

    def copy(self) -> _Node:
        """The same value, with no anchors or aliases."""
        event = copy.copy(self.resolved.event)
        event.anchor = None
        return _Node(event, [child.copy() for child in self.resolved.children])

    def become(self, other: _Node) -> None:
        """Take another node's value. The anchor stays, and so does the line with its comment."""
        other.event.anchor = None if self.target else self.event.anchor
        other.event.start_mark = self.event.start_mark
        self.event, self.children, self.target = other.event, other.children, None

    def events(self, written: set[_Node]) -> Iterator[yaml.Event]:
        """The events to emit. If an anchor was deleted, its first alias takes its place."""
        node = self if self.target in written else self.resolved
        written.add(node)
        yield node.event
        for child in node.children:
            yield from child.events(written)
        if isinstance(node.event, yaml.CollectionStartEvent):
            yield yaml.MappingEndEvent() if node.is_mapping else yaml.SequenceEndEvent()


class EditableYaml:
    """A valid YAML text whose values are addressed by their keys, such as `("decay", "curve")`.

    A change to an anchored value reaches its aliases, as its author meant. A change by way of
    an alias is made to a copy, which takes the alias's place.
    """

    def __init__(self, text: str) -> None:
        self._original, self._root = text, _parse(text)

    def dump(self) -> str:
        """The text with the changes so far, and with all of its comments."""
        return emit_with_comments(list(self._root.events(set())), self._original)

    def get(self, keys: Keys) -> str:
        """A scalar as it is written; empty if there is none under those keys."""
        node = self._find(keys)
        return node.text if node else ""

    def put(self, keys: Keys, value: Any, own_line: bool = False) -> None:
        """Set a value. With `own_line`, the first entry of a mapping starts a block."""
        if self._find(keys):
            self._own(keys).become(_node_of(value))
            return
        if not (parent := self._find(keys[:-1])) or not parent.is_mapping:
            self.put(keys[:-1], {})
        parent = self._own(keys[:-1])
        if own_line and not parent.children:
            parent.event.flow_style = False
        parent.children += [_node_of(keys[-1]), _node_of(value)]

    def append(self, keys: Keys, value: Any) -> None:
        """Add an item to a list."""
        self._own(keys).children.append(_node_of(value))

    def rename(self, keys: Keys, name: str) -> None:
        """Change a key, if it is there."""
        if self._find(keys) and (entry := self._unmerged_parent(keys).entry(keys[-1])):
            entry[0].become(_node_of(name))

    def remove(self, keys: Keys) -> None:
        """Take an entry out, if it is there."""
        if self._find(keys) and (entry := (parent := self._unmerged_parent(keys)).entry(keys[-1])):
            parent.children = [child for child in parent.children if child not in entry]

    def _find(self, keys: Keys) -> _Node | None:
        node = self._root
        for key in keys:
            if (entry := node.entry(key)) is None:
                return None
            node = entry[1].resolved
        return node

    def _own(self, keys: Keys) -> _Node:
        """The node under those keys, first copied there if an alias or a merge only lends it."""
        node = self._root
        for key in keys:
            if (entry := node.entry(key)) is None:
                raise KeyError(key)
            name, value = entry
            if value not in node.children:
                node.children += [name.copy(), value := value.copy()]
            if value.target:
                value.become(value.copy())
            node = value
        return node

    def _unmerged_parent(self, keys: Keys) -> _Node:
        """An entry's parent, with its `<<` written out if that would bring the key back."""
        parent = self._own(keys[:-1])
        merge = parent.entry(MERGE)
        if merge and _Node(parent.event, list(merge)).entry(keys[-1]):
            for name in parent.entries():
                self._own((*keys[:-1], name))
            parent.children = [child for child in parent.children if child not in merge]
        return parent


def _parse(text: str) -> _Node:
    opened, anchors = [_Node(None)], dict[str | None, _Node]()
    events: Iterator[Any] = yaml.parse(text, Loader=yaml.SafeLoader)
    for event in events:
        if type(event) in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
            start = opened.pop().event
            # The emitter would put all of `{…}` on one line, where no comment fits.
            start.flow_style = start.flow_style and start.start_mark.line == event.end_mark.line
        elif isinstance(event, yaml.AliasEvent):
            opened[-1].children.append(_Node(event, target=anchors[event.anchor]))
        elif isinstance(event, yaml.NodeEvent):
            anchors[event.anchor] = node = _Node(event)
            opened[-1].children.append(node)
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append(node)
            elif node.event.implicit[0] and (node.event.value or opened[-1].event.flow_style):
                node.event.value = (
                    node.event.value or "null"
                )  # within brackets it cannot be left empty
                node.event.implicit = True, True  # so that quotes, if it needs any, bring no tag
    return opened[0].children[0]


def _node_of(value: Any) -> _Node:
    text = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=2**31
    )
    return _parse(text).children[0]
