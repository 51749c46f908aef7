"""Messages without ROS: making them, and turning them into bytes."""

from __future__ import annotations

import ast
import keyword
import re
import struct
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.bags.definitions import full_text, own_text
from face_behaviour.bags.libraries import library, typesys
from face_behaviour.core.errors import InputError, UnknownNameError

_DEFAULT = re.compile(
    r"""^[ \t]*[\w<=\[\]]+[ \t]+([a-z]\w*)[ \t]+("[^"\n]*"|'[^'\n]*'|[^\s#=][^#\n]*)""",
    re.MULTILINE,
)
_DTYPES = {"byte": "uint8", "char": "uint8"}
_ZEROS = {"string": "", "bool": False, "float32": 0.0, "float64": 0.0}


class _Field(NamedTuple):
    default: Callable[[], Any]
    convert: Callable[[Any], Any] | None  # arrays only


def make(message_type: str, /, **fields: Any) -> Any:
    """A message such as `std_msgs/msg/String`. A field left out takes its default."""
    build, known = _class_and_fields(message_type)
    if not fields.keys() <= known.keys():
        raise UnknownNameError(f"field of {message_type}", min(fields.keys() - known.keys()), known)
    for name, (default, convert) in known.items():
        if name not in fields:
            fields[name] = default()
        elif convert is not None:
            fields[name] = convert(fields[name])
    return build(**fields)


def serialise(message: Any, message_type: str, store: Any = None) -> bytes:
    """A message as CDR bytes. Without a typestore, its type must be one that `make` knows."""
    store = store or known_store(message_type)
    try:
        return bytes(store.serialize_cdr(message, message_type, little_endian=True))
    except (
        library("rosbags.serde").SerdeError,
        struct.error,
        AttributeError,
        TypeError,
        ValueError,
        OverflowError,
    ) as error:
        raise InputError(f"the message is not a valid {message_type}: {error}") from None


def store_of(types: dict[str, Any]) -> Any:
    """A typestore of parsed types. Each definition has its own, so two releases never clash."""
    store = typesys().get_typestore(typesys().Stores.EMPTY)
    store.register(types)
    return store


@cache
def known_store(message_type: str) -> Any:
    """The typestore of a type whose definition is found without a bag."""
    try:
        return store_of(typesys().get_types_from_msg(full_text(message_type), message_type))
    except typesys().TypesysError:
        raise InputError(f"the definition of {message_type} cannot be understood") from None


def fields_of(store: Any, message_type: str) -> dict[str, Any]:
    """The description of each field, by the name that it has in Python."""
    return {
        f"{name}_" if keyword.iskeyword(name) else name: description
        for name, description in store.fielddefs[message_type][1]
    }


@cache
def _class_and_fields(message_type: str) -> tuple[Any, dict[str, _Field]]:
    store = known_store(message_type)
    written = dict(_DEFAULT.findall(own_text(message_type)))
    return store.types[message_type], {
        name: _field(description, written.get(name))
        for name, description in fields_of(store, message_type).items()
    }


def _field(description: Any, written: str | None) -> _Field:
    kind, detail = description
    if kind.name == "NAME":
        return _Field(partial(make, detail), None)
    if kind.name == "BASE":
        value = _literal(written, detail[0]) if written else _ZEROS.get(detail[0], 0)
        return _Field(lambda: value, None)
    element, length = detail
    base = element[1][0] if element[0].name == "BASE" else None
    convert: Callable[[Any], Any] = (
        list if base in (None, "string") else partial(_numbers, np.dtype(_DTYPES.get(base, base)))
    )
    if written:
        items = [_literal(item, str(base)) for item in written.strip(" \t[]").split(",") if item]
        return _Field(lambda: convert(items), convert)
    count, one = length if kind.name == "ARRAY" else 0, _field(element, None).default
    return _Field(lambda: convert([one() for _ in range(count)]), convert)


def _numbers(dtype: np.dtype[Any], values: Any) -> Any:
    if isinstance(values, bytes):
        return np.frombuffer(values, dtype)
    return np.array(values, dtype).ravel()


def _literal(text: str, base: str) -> Any:
    text = text.strip()
    if base == "string":
        return ast.literal_eval(text) if text[0] in "\"'" else text
    if base == "bool":
        return text.lower() in ("true", "1")
    return float(text) if base.startswith("float") else int(text)
