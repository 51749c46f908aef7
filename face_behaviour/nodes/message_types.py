"""Message types by name, and what their fields hold."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from rosidl_parser import definition

from face_behaviour.errors import InputError, UnknownNameError
from face_behaviour.perception.fields import FieldPath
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
    kind: Any = load_type(type_name)
    if field is None:
        return
    for part in field.parts:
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
    if isinstance(kind, type):
        raise InputError(f"{field.text} is a message; go on to one of: {', '.join(_fields(kind))}")
    if isinstance(kind, definition.AbstractNestedType):
        raise InputError(f"{field.text} is an array; name one element, as in {field.text}[0]")
    holds = "text" if isinstance(kind, definition.AbstractGenericString) else "number"
    if wanted not in ("any", holds):
        raise InputError(f"{field.text} is a {holds} field, and a {wanted} field is needed here")


def _fields(message: Any) -> dict[str, Any]:
    return dict(zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True))
