"""A user's YAML file, checked against its JSON Schema in config/schemas."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from typing import Any

import jsonschema

from face_behaviour.core.errors import FileError, InputError, quote, unknown
from face_behaviour.core.names import find, fold
from face_behaviour.files.shipped import shipped
from face_behaviour.files.text import PathLike
from face_behaviour.files.yaml_tree import Keys, Schema, YamlTree, read_yaml

VERSION = 1
KINDS = (
    "character",
    "scenario",
    "servos",
    "rules",
    "regions",
    "landmarks",
    "calibration",
    "expectations",
    "looks",
)

_TYPE_NAMES = {
    "object": "a mapping of keys to values",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "null": "empty",
}
_BOUNDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "minItems": "must have at least {} item(s)",
    "maxItems": "must have at most {} item(s)",
    "minProperties": "must have at least {} key(s)",
    "maxProperties": "must have at most {} key(s)",
    "minLength": "must have at least {} character(s)",
    "maxLength": "must have at most {} character(s)",
}


@cache
def schema(kind: str) -> Schema:
    """The JSON Schema of one kind of file, such as `character`."""
    loaded: Schema = json.loads(shipped(f"schemas/{kind}.json").read_text(encoding="utf-8"))
    return loaded


def kind_of(path: PathLike) -> str:
    """Which of `KINDS` a file is, by the keys that it has."""
    data = YamlTree(read_yaml(path), os.fspath(path), {}).data
    keys = (
        [key for key in data if not find(key, ("version", "name"))]
        if isinstance(data, dict)
        else []
    )

    def likeness(kind: str) -> int:
        return sum(
            bool(get_close_matches(fold(key), schema(kind)["properties"], 1, 0.8)) for key in keys
        )

    kind = max(KINDS, key=likeness)
    if not likeness(kind):
        needs = (f"{kind} ({', '.join(schema(kind).get('required', [kind]))})" for kind in KINDS)
        raise FileError(path, f"has the keys of none of these: {', '.join(needs)}")
    return kind


class Document:
    """A file's `data`, valid by its schema. A reader's own errors get their line from `error`."""

    def __init__(self, kind: str, text: str, source: str, required: bool = True) -> None:
        tree = YamlTree(text, source, schema(kind))
        self.text = text
        self.source = source
        self.data: dict[str, Any] = tree.data
        self._lines = tree.lines
        self._validate(kind, required)

    @classmethod
    def load(cls, kind: str, path: PathLike, required: bool = True) -> Document:
        """Read and check a file; with `required` false, one that may hold any part of its kind."""
        return cls(kind, read_yaml(path), os.fspath(path), required)

    def at(self, keys: Keys) -> Any:
        """The value under those keys, or None."""
        value: Any = self.data
        for key in keys:
            value = value[key] if isinstance(key, int) else (value or {}).get(key)
        return value

    @contextmanager
    def blame(self, keys: Keys) -> Iterator[None]:
        """Turn an `InputError` of the block into an error at those keys."""
        try:
            yield
        except InputError as error:
            raise self.error(keys, str(error)) from None

    def error(self, keys: Keys, problem: str) -> FileError:
        """An error that names the file, the line and the key."""
        line = next(
            self._lines[keys[:n]] for n in range(len(keys), -1, -1) if keys[:n] in self._lines
        )
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        return FileError(self.source, f"{place[1:]}: {problem}" if keys else problem, line)

    def choose(self, keys: Keys, kind: str, name: str, choices: Collection[str]) -> str:
        """The choice that `name` means, or an error at `keys` that lists the choices."""
        found = find(name, choices)
        if found is None:
            raise self.error(keys, unknown(kind, name, choices))
        return found

    def _validate(self, kind: str, required: bool) -> None:
        if not isinstance(self.data, dict):
            keys = ", ".join(schema(kind)["properties"])
            raise self.error((), f"is not a {kind} file, which has the keys {keys}")
        version = self.data.get("version", VERSION)
        if isinstance(version, int) and version > VERSION:
            raise self.error(
                ("version",), f"this release reads version {VERSION}; upgrade face_behaviour"
            )
        rules = schema(kind) if required else schema(kind) | {"required": []}
        errors = jsonschema.Draft7Validator(rules).iter_errors(self.data)
        # A misspelt key is also a missing one, and the misspelling is the better clue.
        first = min(errors, key=lambda e: e.validator != "additionalProperties", default=None)
        if first is not None:
            raise self._explain(first)

    def _explain(self, error: Any) -> FileError:
        keys: Keys = tuple(error.absolute_path)
        rule, limit, value = error.validator, error.validator_value, error.instance
        if rule == "additionalProperties":
            known = error.schema["properties"]
            key = next(key for key in value if key not in known)
            return self.error((*keys, key), unknown("key", key, known))
        if rule == "required":
            key = next(key for key in limit if key not in value)
            return self.error(keys, f"the key {key!r} is missing; required: {', '.join(limit)}")
        if rule == "enum":
            return self.error(keys, unknown("value", value, map(str, limit)))
        if rule == "type":
            wanted = " or ".join(
                _TYPE_NAMES[t] for t in ([limit] if isinstance(limit, str) else limit)
            )
            found = "empty" if value is None else quote(value)
            return self.error(keys, f"must be {wanted}, not {found}")
        if rule in _BOUNDS:
            return self.error(keys, f"{_BOUNDS[rule].format(limit)}, not {quote(value)}")
        return self.error(keys, error.message)
