"""A NumPy .npz of plain arrays and one JSON header, as graphs and recognisers are stored."""

from __future__ import annotations

import io
import json
import shutil
import tokenize
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from face_behaviour.core.errors import FileError
from face_behaviour.files.atomic import replacing
from face_behaviour.files.extent import parse_json
from face_behaviour.files.text import PathLike, read_bytes

LARGEST_HEADER = 16 * 2**20  # bytes
LARGEST_NUMBER = 1e12  # far beyond any that training gives, and far from overflowing

_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without bound
_DAMAGE = (
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError, MemoryError),
    *(EOFError, OSError, RuntimeError, SyntaxError),
    *(zipfile.BadZipFile, zlib.error, tokenize.TokenError),
)


class Archive:
    """An open file, whose arrays are unpacked as they are asked for."""

    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed = packed
        self.header: Any = {}
        if "header.npy" in packed.namelist():
            expect(packed.getinfo("header.npy").file_size <= LARGEST_HEADER, "its header's size")
            self.header = parse_json(self.array("header").tobytes().decode())

    def array(self, name: str) -> NDArray[Any]:
        """An array of real numbers, as it is stored."""
        entry = self._packed.getinfo(f"{name}.npy")
        expect(entry.compress_type in _PACKINGS, f"the compression of {name}")
        with self._packed.open(entry) as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # numpy's remarks on an odd description of the array
            # In pieces, since only then does unpacking stop at the size that the entry declares.
            shutil.copyfileobj(stream, content := io.BytesIO())
            content.seek(0)
            values: NDArray[Any] = np.load(content, allow_pickle=False)
        expect(values.dtype.kind in "iuf", name)
        return values

    def floats(self, name: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """An array that must have that shape, and only finite numbers."""
        stored = self.array(name)
        expect(stored.shape == shape, name)
        values = stored.astype(np.float64)
        expect(bool((np.abs(values) < LARGEST_NUMBER).all()), name)
        return values


@dataclass(frozen=True)
class Format:
    """One kind of archive, such as a motion graph.

    Attributes:
        name: The value of `format` in its header.
        largest: The most bytes that it may have, packed or unpacked.
        noun: What an error message calls it.
        command: The subcommand that makes such a file.
    """

    name: str
    version: int
    largest: int
    noun: str
    command: str

    def save(self, path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        """Write a file, whole or not at all."""
        text = json.dumps({"format": self.name, "version": self.version, **header})
        packed = io.BytesIO()  # numpy leaves its archive open if a write fails
        np.savez_compressed(packed, header=np.frombuffer(text.encode(), np.uint8), **arrays)
        with replacing(path) as stream:
            stream.write(packed.getbuffer())

    @contextmanager
    def open(self, path: PathLike) -> Iterator[Archive]:
        """Open a file of this kind. An error within the block is reported as damage to it."""
        content = read_bytes(path, self.largest)
        advice = f"make one with `face-behaviour {self.command}`"
        foreign = FileError(path, f"is not a {self.noun}; {advice}")
        if not content.startswith(b"PK"):
            raise foreign
        with unpacking(path, content, self.largest, "copy it again, or train it again") as archive:
            if archive.header.get("format") != self.name:
                raise foreign
            if (version := archive.header["version"]) > self.version:
                raise FileError(
                    path,
                    f"is a {self.noun} of format version {version}, newer than this release "
                    f"reads ({self.version}); upgrade face_behaviour",
                )
            yield archive


@contextmanager
def unpacking(path: PathLike, content: bytes, largest: int, advice: str) -> Iterator[Archive]:
    """Open a file's content. An error within the block is reported as damage, with the advice."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed, np.errstate(invalid="raise"):
            if sum(entry.file_size for entry in packed.infolist()) > largest:
                raise FileError(path, f"unpacks to more than {largest // 2**20} MiB")
            yield Archive(packed)
    except _DAMAGE as error:
        raise FileError(path, f"is truncated or damaged ({error}); {advice}") from None


def expect(holds: bool, part: str) -> None:
    """Within `unpacking` or `Format.open`, refuse the file as damaged unless something holds."""
    if not holds:
        raise ValueError(f"{part} cannot be right")
