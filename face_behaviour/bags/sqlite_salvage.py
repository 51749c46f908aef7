"""Rescues the rows of a damaged sqlite3 bag, page by page (sqlite.org/fileformat.html).

SQLite refuses a file that is shorter than its header says, and cannot reach a page whose parent in
the tree is lost. The leaves hold the rows, though, and a row's shape tells its table.
"""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

_HEADER_SIZE = 100
_SMALLEST_PAGE = 512
_TABLE_LEAF = 13
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}


def is_cut_short(path: Path) -> bool:
    """Whether the file lacks pages, or part of one."""
    with path.open("rb") as file:
        page_size, pages = _geometry(file)
    size = path.stat().st_size
    return page_size < _SMALLEST_PAGE or size % page_size != 0 or size < pages * page_size


def salvage(source: Path, database: sqlite3.Connection) -> None:
    """Fill an empty bag's database with every topic, definition and message that is whole."""
    with source.open("rb") as file:
        database.execute("PRAGMA synchronous = OFF")
        for key, row in _rows(file, source.stat().st_size):
            match row:
                case [None, int(), int(), bytes()]:
                    table, values = "messages", row[1:]
                case [None, str(), "ros2msg" | "ros2idl", str(), str()]:
                    table, values = "message_definitions", row[1:]
                case [None, str(), str(), "cdr", *rest] if all(isinstance(x, str) for x in rest):
                    table, values = "topics", [*row, "", ""][1:6]
                case _:
                    continue
            query = f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * len(values)})"
            database.execute(query, (key, *values))
        database.commit()


def _geometry(file: BinaryIO) -> tuple[int, int]:
    """The size of a page, and how many the header promises."""
    page_size, pages = struct.unpack_from(">H10xI", file.read(_HEADER_SIZE).ljust(32, b"\0"), 16)
    return 2**16 if page_size == 1 else page_size, pages


def _rows(file: BinaryIO, size: int) -> Iterator[tuple[int, list[Any]]]:
    page_size, _ = _geometry(file)
    if page_size < _SMALLEST_PAGE:
        return
    for offset in range(page_size, size, page_size):
        file.seek(offset)
        page = file.read(page_size)
        if page[0] != _TABLE_LEAF:
            continue
        for cell in range(min(int.from_bytes(page[3:5], "big"), page_size // 2)):
            with suppress(struct.error, LookupError, ValueError):
                (start,) = struct.unpack_from(">H", page, 8 + 2 * cell)
                length, start = _varint(page, start)
                key, start = _varint(page, start)
                if length < size:
                    yield key, _columns(_payload(file, page[start:], length, page_size))


def _payload(file: BinaryIO, cell: bytes, length: int, page_size: int) -> bytes:
    """A row's bytes: those in its cell, and those on the chain of pages that they overflow to."""
    most, least = page_size - 35, (page_size - 12) * 32 // 255 - 23
    local = length
    if length > most:
        local = least + (length - least) % (page_size - 4)
        local = local if local <= most else least
    payload, link = bytearray(cell[:local]), cell[local : local + 4]
    while len(payload) < length:
        (number,) = struct.unpack(">I", link)
        if not number:
            raise ValueError("the chain ends early")
        file.seek((number - 1) * page_size)
        link = file.read(4)
        payload += file.read(page_size - 4)
    return bytes(payload[:length])


def _columns(payload: bytes) -> list[Any]:
    header_end, cursor = _varint(payload, 0)
    end = header_end
    values: list[Any] = []
    while cursor < header_end:
        kind, cursor = _varint(payload, cursor)
        if kind in _CONSTANTS:
            values.append(_CONSTANTS[kind])
            continue
        start, end = end, end + ((kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES[kind])
        field = payload[start:end]
        if kind < 12:
            values.append(int.from_bytes(field, "big", signed=True))
        else:
            values.append(field.decode() if kind % 2 else field)
    if end != len(payload):
        raise ValueError("not a row")
    return values


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    value = 0
    for end in range(offset, offset + 8):  # no length or key of a bag needs the ninth byte
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("not a row")
