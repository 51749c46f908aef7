"""Message types by name, and what their fields hold."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rosidl_parser import definition

from face_behaviour.core.errors import InputError, UnknownNameError
from face_behaviour.core.names import fold
from face_behaviour.files.field_path import FieldPath
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.perception.rules_file import Wanted


def load_type(name: str) -> Any:
    """The class of a type such as `std_msgs/msg/String`."""
    package, _, message = name.split("/")
    try:
        module = import_module(f"{package}.msg")
    except ImportError:
        raise InputError(
            f"there are no messages of {package}; install it and source its workspace"
        ) from None
    types = [entry for entry, value in vars(module).items() if hasattr(value, "SLOT_TYPES")]
    if message not in types:
        raise UnknownNameError(f"message of {package}", message, types)
    return getattr(module, message)


def check_field(type_name: str, field: FieldPath | None, wanted: Wanted) -> None:
    """Refuse a type that does not exist, or a path that does not end at one value as wanted."""
    load_type(type_name)
    if field is not None:
        _kinds(type_name, field, wanted, json=True)


def field_writer(
    type_name: str, field: FieldPath, wanted: Wanted
) -> Callable[[Any, float | str], None]:
    """A function that puts a value into that field of a message, as the field's own type.

    An array on the way grows to have the element.
    """
    kinds = _kinds(type_name, field, wanted)

    def write(message: Any, value: float | str) -> None:
        holder = message
        for part, kind in zip(field.parts, kinds, strict=True):
            last = kind is kinds[-1]
            if isinstance(part, str):
                if last:
                    setattr(holder, part, _cast(value, kind, field))
                holder = getattr(holder, part)
                continue
            while len(holder) <= part and hasattr(holder, "append"):
                holder.append(kind() if isinstance(kind, type) else _cast(0, kind, field))
            if not 0 <= part < len(holder):
                raise InputError(f"{field.text} has no element {part}")
            if last:
                holder[part] = _cast(value, kind, field)
            holder = holder[part]

    return write


def _cast(value: float | str, kind: Any, field: FieldPath) -> Any:
    if isinstance(kind, definition.AbstractGenericString):
        return str(value)
    try:
        number = float(BOOLEANS.get(fold(value), value) if isinstance(value, str) else value)
        whole = round(number)
    except (ValueError, OverflowError):
        raise InputError(f"{field.text} needs a number, not {value!r}") from None
    if kind.typename in definition.FLOATING_POINT_TYPES:
        return number
    if isinstance(value, str) and number != whole:
        raise InputError(f"{field.text} needs a whole number, not {value}")
    if kind.typename == "boolean":
        return bool(number)
    bits, signed = int(re.sub(r"\D", "", kind.typename) or 8), kind.typename.startswith("int")
    least, most = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)
    if not least <= whole <= most:
        raise InputError(f"{field.text} holds {least} to {most}, and would be {whole}")
    return bytes([whole]) if kind.typename == "octet" else whole


def _kinds(type_name: str, field: FieldPath, wanted: Wanted, json: bool = False) -> list[Any]:
    """What each part of a path leads to. With `json`, anything may follow a text field."""
    kind, kinds = load_type(type_name), list[Any]()
    for part in field.parts:
        if json and isinstance(kind, definition.AbstractGenericString):
            return kinds
        if isinstance(part, int) and isinstance(kind, definition.AbstractNestedType):
            kind = kind.value_type
        elif isinstance(part, str) and isinstance(kind, type):
            if part not in _fields(kind):
                raise UnknownNameError(f"field of {kind.__name__}", part, _fields(kind))
            kind = _fields(kind)[part]
        else:
            raise InputError(
                f"{field.text} cannot go on with {part!r}; "
                "only an array takes [0], and only a message has fields"
            )
        if isinstance(kind, definition.NamespacedType):
            kind = load_type("/".join(kind.namespaced_name()))
        kinds.append(kind)
    if isinstance(kind, type):
        raise InputError(f"{field.text} is a message; go on to one of: {', '.join(_fields(kind))}")
    if isinstance(kind, definition.AbstractNestedType):
        raise InputError(f"{field.text} is an array; name one element, as in {field.text}[0]")
    holds = "text" if isinstance(kind, definition.AbstractGenericString) else "number"
    if wanted not in ("any", holds):
        raise InputError(f"{field.text} is a {holds} field, and a {wanted} field is needed here")
    return kinds


def _fields(message: Any) -> dict[str, Any]:
    return dict(zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True))
