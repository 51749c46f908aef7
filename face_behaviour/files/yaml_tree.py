"""YAML text to plain data, guided by a JSON Schema, remembering the line of every key.

The schema says what each scalar is, so the text is never guessed at: a stimulus called `no` or
`404` stays a name, `1e-3` and `0,7` are numbers, and `Decay:` is the key `decay`.
"""

from __future__ import annotations

import math
import re
from typing import Any

import yaml

from face_behaviour.core.errors import FileError, quote
from face_behaviour.core.names import SURROGATE, find, fold
from face_behaviour.files.text import PathLike, read_bytes
from face_behaviour.files.yaml_extent import check_yaml

Keys = tuple[str | int, ...]
Schema = dict[str, Any]

LARGEST_YAML = 2 * 2**20  # bytes
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d{1,400}([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NULL = "tag:yaml.org,2002:null"
_MERGE = "tag:yaml.org,2002:merge"


class _Decoder(yaml.reader.Reader):
    """PyYAML's decoding by itself. The parser reports other control characters, by their line."""

    NON_PRINTABLE = re.compile("\0")  # type: ignore[misc]


def read_yaml(path: PathLike) -> str:
    """A YAML file's text, with Unix line ends."""
    return decode_yaml(read_bytes(path, LARGEST_YAML), path)


def decode_yaml(content: bytes, source: PathLike) -> str:
    """The text of YAML in UTF-8, or in UTF-16 with a byte order mark."""
    try:
        text = content.decode(_Decoder(content).encoding)
    except yaml.reader.ReaderError as error:
        line = len(content[: error.position + 1].splitlines())
        raise FileError(source, "is not UTF-8 text; save it as UTF-8", line) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")


def too_large(source: str) -> FileError:
    """The error for YAML that has more than `LARGEST_YAML` bytes."""
    return FileError(source, f"is larger than the limit of {LARGEST_YAML >> 20} MiB; shorten it")


class YamlTree:
    """One parsed file: its `data`, and in `lines` the line number of each path of keys."""

    def __init__(self, text: str, source: str, schema: Schema) -> None:
        self._source = source
        self._definitions = schema.get("definitions", {})
        self.lines: dict[Keys, int] = {}
        root = self._compose(text)
        if root is None:
            raise FileError(source, "is empty")
        self.data = self._convert(root, schema, ())

    def _compose(self, text: str) -> yaml.Node | None:
        if len(text.encode(errors="replace")) > LARGEST_YAML:
            raise too_large(self._source)
        check_yaml(text, self._source)
        try:
            root: yaml.Node | None = yaml.compose(text, Loader=yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            problem = error.problem or ""
            if "'\\t'" in problem:
                problem = "it has a tab; indent and separate with spaces"
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            problem = f"it has the control character U+{error.character:04X}; remove it"
        except (ValueError, OverflowError):  # PyYAML passes such numbers on unchecked
            line, problem = None, "a \\U escape or the %YAML version is too large"
        else:
            return root
        raise FileError(self._source, f"is not valid YAML: {problem}", line)

    def _error(self, node: yaml.Node, problem: str) -> FileError:
        return FileError(self._source, problem, node.start_mark.line + 1)

    def _text(self, node: yaml.Node) -> str:
        text: str = node.value.strip()
        if half := SURROGATE.search(text):
            problem = f"\\u{ord(half[0]):04X} is half of a character; write the character itself"
            raise self._error(node, problem)
        return text

    def _convert(self, node: yaml.Node, schema: Schema, keys: Keys) -> Any:
        self.lines.setdefault(keys, node.start_mark.line + 1)
        if "$ref" in schema:
            schema = self._definitions[schema["$ref"].rpartition("/")[2]]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, schema, keys)
        if isinstance(node, yaml.SequenceNode):
            items = schema.get("items", {})
            return [self._convert(item, items, (*keys, i)) for i, item in enumerate(node.value)]
        return self._scalar(node, schema)

    def _mapping(self, node: yaml.MappingNode, schema: Schema, keys: Keys) -> dict[str, Any]:
        known = schema.get("properties", {})
        others = schema.get("additionalProperties") or {}
        mapping = {}
        for key_node, value in self._entries(node).values():
            key = find(key_node.value, known) or key_node.value.strip()
            self.lines[(*keys, key)] = key_node.start_mark.line + 1
            mapping[key] = self._convert(value, known.get(key, others), (*keys, key))
        return mapping

    def _entries(self, node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """A mapping's keys and values by folded name, with `<<` merged in."""
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, "'<<' can only merge a mapping")
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if key.tag == _MERGE:
                for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = self._entries(other) | merged
            elif not isinstance(key, yaml.ScalarNode) or not self._text(key):
                raise self._error(key, "a key must be a name")
            elif node.flow_style and key.value.isdigit() and value.tag == _NULL:
                raise self._error(key, "a decimal comma splits a number here; write 0.7, not 0,7")
            elif fold(key.value) in own:
                raise self._error(key, f"the key {quote(key.value)} is given twice; remove one")
            else:
                own[fold(key.value)] = (key, value)
        return merged | own

    def _scalar(self, node: yaml.Node, schema: Schema) -> Any:
        text = self._text(node)
        types = schema.get("type", [])
        types = [types] if isinstance(types, str) else types
        if node.tag == _NULL:
            return None
        if "string" in types:
            return find(text, schema.get("enum", ())) or text
        if "boolean" in types and fold(text) in BOOLEANS:
            return BOOLEANS[fold(text)]
        digits = text.replace("\N{MINUS SIGN}", "-")
        if ("number" in types or "integer" in types) and _NUMBER.fullmatch(digits):
            if _THOUSANDS.fullmatch(digits):
                point, plain = digits.replace(",", "."), digits.replace(",", "")
                raise self._error(node, f"{text} is ambiguous; write {point} or {plain}")
            number = float(digits.replace(",", "."))
            if math.isfinite(number):
                return int(digits) if digits.lstrip("+-").isdigit() else number
        return text
