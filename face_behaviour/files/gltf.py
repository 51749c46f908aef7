"""A glTF 2.0 file: `.glb`, or `.gltf` with its buffers embedded or beside it."""

from __future__ import annotations

import base64
import json
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import (
    FaceBehaviourError,
    FileError,
    InputError,
    MissingExtraError,
    quote,
)
from face_behaviour.files.extent import parse_json
from face_behaviour.files.text import PathLike, read_bytes

LARGEST_MODEL = 512 * 2**20  # bytes, with its buffers and images
MOST_NUMBERS = 16_000_000  # of one accessor, which may be sparse and so cost the file nothing

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
FLOAT = 5126
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", FLOAT: "<f4"}
_COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


class Gltf:
    """One file, read whole.

    Attributes:
        source: The file, for messages.
        tree: Its JSON, untouched, so that a writer can keep what it does not understand.
        model: The same as pygltflib's objects, with the specification's defaults filled in.
        buffers: The content of each buffer.
        roots: The top nodes of the scene that it shows.
        parents: The parent of each node of that scene, parents first; None for a root.
        world: Each of those nodes' transform (4, 4) into the scene.
    """

    def __init__(self, path: PathLike) -> None:
        try:
            import pygltflib  # noqa: PLC0415 - an extra
        except ImportError:
            raise MissingExtraError("gltf", "pygltflib") from None
        self.source = os.fspath(path)
        content = read_bytes(path, LARGEST_MODEL)
        self._room = LARGEST_MODEL - len(content)
        self.tree, binary = self._unpack(content)
        with self.checking(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # pygltflib's remarks on absent, optional keys
            if packed := set(self.tree.get("extensionsUsed", ())) & set(_COMPRESSIONS):
                raise FileError(path, f"uses {min(packed)}; export it without compression")
            self.model: Any = pygltflib.GLTF2.gltf_from_json(json.dumps(self.tree, allow_nan=False))
            self.buffers = [self.fetch(b.uri) if b.uri else binary for b in self.model.buffers]
            self.roots = self._roots()
            self.parents: dict[int, int | None] = {}
            self.world: dict[int, Floats] = {}
            self._walk()

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Report a bad index, type or size within the block as a `FileError` of this file."""
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                yield
        except FaceBehaviourError:
            raise
        except _DAMAGE as error:
            raise FileError(self.source, f"is not valid glTF ({error}); export it again") from None

    def fetch(self, uri: str) -> bytes:
        """What a buffer's or an image's URI holds. Only the file's own folder is read."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        name = Path(os.path.normpath(unquote(uri)))
        if urlsplit(uri).scheme or name.is_absolute() or ".." in name.parts:
            problem = f"refers to {quote(uri)}, outside its folder; export it as one .glb"
            raise FileError(self.source, problem)
        content = read_bytes(Path(self.source).parent / name, self._room)
        self._room -= len(content)
        return content

    def accessor(self, index: int) -> Floats:
        """An accessor's elements (count, width), with sparse values put in and integers scaled."""
        accessor = self.model.accessors[index]
        shape, component = (accessor.count, WIDTHS[accessor.type]), accessor.componentType
        if float(shape[0]) * shape[1] > MOST_NUMBERS:
            raise FileError(self.source, f"accessor {index} has over {MOST_NUMBERS} numbers")
        values = np.zeros(shape)
        if accessor.bufferView is not None:
            values = self._view(accessor, component, shape)
        if sparse := accessor.sparse:
            rows = self._view(sparse.indices, sparse.indices.componentType, (sparse.count, 1))
            changed = self._view(sparse.values, component, (sparse.count, shape[1]))
            values[rows[:, 0].astype(int)] = changed
        if accessor.normalized:
            values = np.maximum(values / np.iinfo(_COMPONENTS[component]).max, -1.0)
        if not np.isfinite(values).all():
            raise ValueError(f"accessor {index} holds a number that is not finite")
        return values

    def local(self, index: int) -> Floats:
        """A node's transform (4, 4) into its parent."""
        node = self.model.nodes[index]
        if node.matrix:
            return np.array(node.matrix, dtype=float).reshape(4, 4).T
        matrix = np.eye(4)
        turn = Rotation.from_quat(node.rotation or [0, 0, 0, 1]).as_matrix()
        matrix[:3, :3], matrix[:3, 3] = turn * (node.scale or 1.0), node.translation or 0.0
        return matrix

    def above(self, index: int) -> Floats:
        """The transform (4, 4) from a node's parent into the scene."""
        parent = self.parents[index]
        return np.eye(4) if parent is None else self.world[parent]

    def family(self, index: int) -> list[int]:
        """A node and all that descend from it."""
        members = [index]
        for member in members:
            members.extend(self.model.nodes[member].children or ())
        return members

    def _unpack(self, content: bytes) -> tuple[dict[str, Any], bytes]:
        chunks = {JSON_CHUNK: content}
        if content.startswith(MAGIC):
            chunks, at = {}, HEADER.size
            while at + CHUNK.size <= len(content):
                size, kind = CHUNK.unpack_from(content, at)
                at += CHUNK.size + size
                if at > len(content):
                    raise FileError(self.source, "is cut short; copy or export it again")
                chunks.setdefault(kind, content[at - size : at])
        try:
            tree = parse_json(chunks[JSON_CHUNK].decode(json.detect_encoding(chunks[JSON_CHUNK])))
            if tree["asset"]["version"].startswith("2."):
                return tree, chunks.get(BINARY_CHUNK, b"")
        except InputError as error:
            raise FileError(self.source, f"its JSON {error}") from None
        except _DAMAGE:
            pass
        raise FileError(self.source, "is not glTF 2.0; export it as .glb or .gltf")

    def _view(self, place: Any, component: int, shape: tuple[int, int]) -> Floats:
        view, kind = self.model.bufferViews[place.bufferView], np.dtype(_COMPONENTS[component])
        content = memoryview(self.buffers[view.buffer])[view.byteOffset or 0 :][: view.byteLength]
        strides = (view.byteStride or shape[1] * kind.itemsize, kind.itemsize)
        start = place.byteOffset or 0
        if min(start, strides[0]) < 0 or (
            start + (shape[0] - 1) * strides[0] + shape[1] * kind.itemsize > len(content)
        ):
            raise ValueError(f"buffer view {place.bufferView} is too short for its accessor")
        return np.ndarray(shape, kind, content, start, strides).astype(float)

    def _roots(self) -> list[int]:
        if self.model.scenes:
            return list(self.model.scenes[self.model.scene or 0].nodes or ())
        children = {child for node in self.model.nodes for child in node.children or ()}
        return [index for index in range(len(self.model.nodes)) if index not in children]

    def _walk(self) -> None:
        waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(self.roots)]
        while waiting:
            index, parent = waiting.pop()
            if index in self.parents or index < 0:
                raise ValueError(f"its nodes form no tree at node {index}")
            self.parents[index] = parent
            self.world[index] = self.above(index) @ self.local(index)
            waiting += [
                (child, index) for child in reversed(self.model.nodes[index].children or ())
            ]
