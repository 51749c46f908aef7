"""Turning the bytes of a bag's messages into objects, by the bag's definitions or by ours."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

from face_behaviour.bags.definitions import (
    LARGEST_DEFINITION,
    SEPARATOR,
    candidates,
    standard_types,
)
from face_behaviour.bags.libraries import typesys
from face_behaviour.bags.storage import ZSTD_MAGIC, Schema
from face_behaviour.bags.types import fields_of, known_store, make, serialise, store_of
from face_behaviour.bags.unpacking import unpack
from face_behaviour.core.errors import InputError, quote

MOST_FIELDS = 5000  # of a type and the types within it

# ROS 1 builds in the first two, and its header has a field more, which rosbags' conversion skips.
_AS_IN_ROS2 = (
    "builtin_interfaces/msg/Time",
    "builtin_interfaces/msg/Duration",
    "std_msgs/msg/Header",
)


class Decoder:
    """Decodes the messages of one schema. Its definition is not parsed until one is asked for.

    rosbags runs generated code on the bytes, which may fail in any way if they or the definition
    are damaged. So every exception of it counts as bad input here.
    """

    def __init__(self, schema: Schema) -> None:
        self.message_type = schema.message_type
        self._schema = schema

    def message(self, data: bytes) -> Any:
        """The message, with the attributes that it has in ROS 2."""
        if self._schema.serialisation == "ros1":
            return self._from_ros1(data)
        data = self.cdr(data)
        for store in self._usable_stores():
            with suppress(Exception):
                return store.deserialize_cdr(data, self.message_type)
        raise self._damaged()

    def cdr(self, data: bytes) -> bytes:
        """The message serialised as CDR, as ROS 2 sends it."""
        if self._schema.serialisation == "ros1":
            message = self._from_ros1(data)
            try:
                known_store(self.message_type)
            except InputError:
                return serialise(message, self.message_type, self._stores[0])
            return serialise(_as_ros2(message, self.message_type), self.message_type)
        if self._schema.serialisation != "cdr":
            raise InputError(f"is serialised as {quote(self._schema.serialisation)}, not for ROS")
        if data.startswith(ZSTD_MAGIC):  # which CDR never does
            try:
                data, whole = unpack(data, "zstd")
            except InputError as error:
                raise InputError(f"a message {error}") from None
            if not whole:
                raise self._damaged()
        return data

    def _from_ros1(self, data: bytes) -> Any:
        store = self._usable_stores()[0]
        with suppress(Exception):
            cdr = store.ros1_to_cdr(data, self.message_type)
            return store.deserialize_cdr(cdr, self.message_type)
        raise self._damaged()

    def _damaged(self) -> InputError:
        return InputError(f"a message is not a valid {self.message_type}")

    def _usable_stores(self) -> list[Any]:
        if not self._stores:
            state = "cannot be understood" if self._schema.definition else "is not in the bag"
            raise InputError(
                f"the definition of {self.message_type} {state}; source the workspace that has it"
            )
        return self._stores

    @cached_property
    def _stores(self) -> list[Any]:
        if self._schema.definition.strip() and len(self._schema.definition) <= LARGEST_DEFINITION:
            with suppress(Exception):
                return [self._store(self._schema.definition)]
        with suppress(Exception):
            return [self._store(text) for text in candidates(self.message_type)]
        return []

    def _store(self, text: str) -> Any:
        text = text.replace("\r\n", "\n")
        types = {}
        if text.startswith(f"{SEPARATOR}IDL: "):
            for part in text.split(SEPARATOR)[1:]:
                lines = part.splitlines(keepends=True)[1:]
                idl = "".join(line for line in lines if not line.startswith("#include"))
                types.update(typesys().get_types_from_idl(idl))
        else:
            types.update(typesys().get_types_from_msg(text, self.message_type))
        if self._schema.serialisation == "ros1":
            types = {
                name: (constants, [(field.lower(), kind) for field, kind in fields])
                for name, (constants, fields) in types.items()
            } | {name: standard_types().fielddefs[name] for name in _AS_IN_ROS2}
        if (
            sum(_field_count(kind) for _, fields in types.values() for _, kind in fields)
            > MOST_FIELDS
        ):
            raise InputError("it has too many fields")
        store = store_of(types)
        store.get_msgdef(self.message_type)  # fails if a nested type is missing
        return store


def _field_count(field: Any) -> int:
    """What a field counts as. rosbags generates code for each text or message of a fixed array."""
    kind, detail = field
    if kind.name != "ARRAY":
        return 1
    (item_kind, item), length = detail
    return max(int(length), 1) if item_kind.name == "NAME" or item[0] == "string" else 1


def _as_ros2(message: Any, message_type: str) -> Any:
    """A ROS 1 message with the fields of its ROS 2 namesake, which may have more or fewer."""
    fields = {}
    for name, (kind, detail) in fields_of(known_store(message_type), message_type).items():
        if (value := getattr(message, name, None)) is None:
            continue
        if kind.name == "NAME":
            value = _as_ros2(value, detail)
        elif kind.name != "BASE" and detail[0][0].name == "NAME":
            value = [_as_ros2(item, detail[0][1]) for item in value]
        fields[name] = value
    return make(message_type, **fields)
