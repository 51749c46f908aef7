"""Reading a ROS 2 parameter file, and matching its sections to nodes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from face_behaviour.core.errors import FileError, quote
from face_behaviour.core.names import fold
from face_behaviour.files.text import PathLike
from face_behaviour.files.yaml_tree import Keys, YamlTree, read_yaml

PARAMETERS_KEY = "ros__parameters"
EVERY_NODE = "/**"

_WILDCARDS = {"*": r"/\w+", "**": r"(/\w+)*"}  # as in rclpy: one part of a name, and any number
_FORM = f"a parameter file has the form {{{EVERY_NODE}: {{{PARAMETERS_KEY}: {{seed: 7}}}}}}"


@dataclass(frozen=True)
class Override:
    """One parameter's value, for the nodes that a section names.

    Attributes:
        section: A node's name, perhaps with wildcards, such as `/face/mind` or `/**`.
        name: The parameter's. Nested names are joined with dots.
        value: As it is written: a text, or a list of texts.
        source: The file, for an error's message.
    """

    section: str
    name: str
    value: str | list[Any]
    source: str
    line: int | None = None

    def applies_to(self, node: str, namespace: str = "/") -> bool:
        """Whether it is for a node's full name. A relative section is taken from `namespace`."""
        full = self.section if self.section.startswith("/") else f"{namespace}/{self.section}"
        parts = (_WILDCARDS.get(part, f"/{re.escape(part)}") for part in full.split("/") if part)
        return re.fullmatch("".join(parts), node) is not None

    @property
    def specificity(self) -> tuple[bool, int]:
        """Greater for a section that ends in a node's name, and then for one with more names."""
        parts = self.section.strip("/").split("/")
        return parts[-1] not in _WILDCARDS, sum(part not in _WILDCARDS for part in parts)

    def error(self, problem: str) -> FileError:
        """An error that names the file and the line."""
        return FileError(self.source, problem, self.line)


def read_params_file(path: PathLike) -> list[Override]:
    """Every value of a file, in its order."""
    source = os.fspath(path)
    tree = YamlTree(read_yaml(path), source, {})

    def sections(mapping: Mapping[str, Any], keys: Keys) -> Iterator[Override]:
        for key, value in mapping.items():
            here = (*keys, key)
            if fold(key) == PARAMETERS_KEY:
                if not keys:
                    raise FileError(source, f"{key} is under no node; {_FORM}", tree.lines[here])
                if not isinstance(value, dict | None):
                    raise FileError(source, f"{key} must hold names; {_FORM}", tree.lines[here])
                section = re.sub("/+", "/", "/".join(map(str, keys)))
                yield from parameters(value or {}, here, section, "")
            elif isinstance(value, dict):
                yield from sections(value, here)
            elif value is not None:
                problem = f"{quote(key)} is not under {PARAMETERS_KEY}; {_FORM}"
                raise FileError(source, problem, tree.lines[here])

    def parameters(
        mapping: Mapping[str, Any], keys: Keys, section: str, prefix: str
    ) -> Iterator[Override]:
        for key, value in mapping.items():
            here = (*keys, key)
            if isinstance(value, dict):
                yield from parameters(value, here, section, f"{prefix}{key}.")
            else:
                yield Override(section, prefix + key, value or "", source, tree.lines[here])

    if not isinstance(tree.data, dict):
        raise FileError(source, f"names no node; {_FORM}")
    return list(sections(tree.data, ()))
