"""Rescues the rows of a damaged sqlite3 bag, page by page (sqlite.org/fileformat.html).

A table is a tree of pages, and SQLite cannot reach a leaf whose parent is lost. A leaf is a valid
tree by itself, though. So in a copy of the file, each leaf in turn is made the root of one table.
"""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from face_behaviour.bags.storage_writers import create_database

_TABLE_LEAF = b"\x0d"  # the first byte of such a page
_PAGE_COUNT = 28  # its offset in the header; with 0 there, SQLite goes by the size of the file
_PAGE_SIZES = [2**power for power in range(9, 17)]


def is_cut_short(path: Path) -> bool:
    """Whether the file lacks pages, or part of one."""
    (page_size, pages), size = _geometry(path), path.stat().st_size
    return page_size not in _PAGE_SIZES or size % page_size != 0 or size < pages * page_size


def salvage(source: Path, target: Path) -> None:
    """Write a new database with every topic, definition and message that is whole."""
    with closing(create_database(target)) as database, database:
        for key, *row in _rows(source, target.with_name("leaves")):
            match row:  # the types of its values tell a row's table
                case [int(), int(), bytes(), None, None]:
                    table, values = "messages", row[:3]
                case [str(), "ros2msg" | "ros2idl", str(), str(), None]:
                    table, values = "message_definitions", row[:4]
                case [str(), str(), "cdr", str() | None as qos, _]:
                    table, values = "topics", [*row[:3], qos or "", ""]
                case _:
                    continue
            query = f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * len(values)})"
            database.execute(query, (key, *values))


def _geometry(path: Path) -> tuple[int, int]:
    """The size of a page, and how many the header promises."""
    with path.open("rb") as file:
        page_size, pages = struct.unpack(">16xH10xI", file.read(32).ljust(32, b"\0"))
    return 2**16 if page_size == 1 else page_size, pages


def _rows(source: Path, copy: Path) -> Iterator[tuple[Any, ...]]:
    """The key and the first five values of each row of any table."""
    page_size, _ = _geometry(source)
    if page_size not in _PAGE_SIZES:
        return
    with closing(sqlite3.connect(copy)) as database:
        database.execute(f"PRAGMA page_size = {page_size}")
        database.execute("CREATE TABLE leaf(id INTEGER PRIMARY KEY, a, b, c, d, e)")
    leaves = []
    # The copy keeps its own first page, which holds the schema, and takes all the others.
    with source.open("rb") as old, copy.open("r+b") as new:
        new.seek(_PAGE_COUNT)
        new.write(bytes(4))
        old.seek(new.seek(page_size))
        while len(page := old.read(page_size)) == page_size:
            new.write(page)
            if page.startswith(_TABLE_LEAF):
                leaves.append(new.tell() // page_size)
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        for leaf in leaves:
            database.executescript(
                f"PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = {leaf};"
                "PRAGMA writable_schema = RESET"
            )
            with suppress(sqlite3.DatabaseError):
                for key in database.execute("SELECT id FROM leaf").fetchall():
                    # A long row goes on in other pages, which may be lost.
                    with suppress(sqlite3.DatabaseError, UnicodeError):
                        yield from database.execute("SELECT * FROM leaf WHERE id = ?", key)
    copy.unlink()
