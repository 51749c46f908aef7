"""A user's glTF file with one more animation, as a `.glb` that needs no other file."""

from __future__ import annotations

import copy
import json
from typing import Any, BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError, quote
from face_behaviour.files import gltf as container
from face_behaviour.files.gltf import Gltf

ANIMATION = "face_behaviour"
MOST_FRAMES = 216_000  # an hour at 60 a second
LARGEST_OUTPUT = 2**31  # bytes

_ALIGNMENT = 4  # bytes
_VERTEX_DATA = 34962
_TYPES = {width: name for name, width in container.WIDTHS.items()}
_IMAGES = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"RIFF": "webp", b"\xabKTX": "ktx2"}


class GlbBuilder:
    """Adds tracks to a copy of a file's JSON, so that all else in it stays as it was.

    Args:
        gltf: The file.
        times: (frames,) seconds, rising. The animation starts at the first.
    """

    def __init__(self, gltf: Gltf, times: Floats) -> None:
        if not 0 < len(times) <= MOST_FRAMES:
            raise InputError(f"a .glb takes 1 to {MOST_FRAMES} frames; shorten or split the clip")
        seconds = (times - times[0]).astype(np.float32)
        if not (np.diff(seconds) > 0).all():
            raise InputError("a .glb needs each frame to be later than the one before")
        self.tree: dict[str, Any] = copy.deepcopy(gltf.tree)
        self._gltf, self._binary = gltf, bytearray()
        with gltf.checking():
            self._embed_files()
        self._times = self.accessor(seconds[:, None])
        self._animation: dict[str, Any] = {"name": ANIMATION, "samplers": [], "channels": []}

    def append(self, kind: str, item: dict[str, Any]) -> int:
        """Add to one of the file's lists, such as `nodes`, and return the index."""
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def accessor(self, values: Floats, of_vertices: bool = False) -> int:
        """Store values (count, width) as floats, and return the index of their accessor."""
        stored = np.asarray(values, dtype="<f4")
        if not np.isfinite(stored).all():
            raise InputError("a .glb cannot hold a frame with a number that is not finite")
        view = self._view(stored.tobytes(), {"target": _VERTEX_DATA} if of_vertices else {})
        bounds = {"min": stored.min(axis=0).tolist(), "max": stored.max(axis=0).tolist()}
        layout = {"componentType": container.FLOAT, "type": _TYPES[stored.shape[1]]}
        return self.append(
            "accessors", {"bufferView": view, "count": len(stored)} | layout | bounds
        )

    def track(self, node: int, path: str, values: Floats) -> None:
        """Animate a node's `weights`, `translation` or `rotation` by values (frames, width)."""
        if "matrix" in self.tree["nodes"][node]:  # which an animated node may not have
            matrix = self._gltf.local(node)
            turn, scale = _decompose(matrix)
            del self.tree["nodes"][node]["matrix"]
            self.tree["nodes"][node].update(
                translation=matrix[:3, 3].tolist(),
                rotation=Rotation.from_matrix(turn).as_quat().tolist(),
                scale=scale.tolist(),
            )
        output = self.accessor(values.reshape(-1, 1) if path == "weights" else values)
        samplers, target = self._animation["samplers"], {"node": node, "path": path}
        self._animation["channels"].append({"sampler": len(samplers), "target": target})
        samplers.append({"input": self._times, "output": output, "interpolation": "LINEAR"})

    def turn(self, node: int, turns: Floats, pivot: Floats | None = None) -> None:
        """Turn a node by rotations (frames, 3, 3) along the scene's axes, from how it rests.

        They are about its own origin, or about a point (3,) of the scene.
        """
        above, local = self._gltf.above(node), self._gltf.local(node)
        axes = _decompose(above)[0]
        inside = axes.T @ turns @ axes
        self.track(node, "rotation", _quaternions(inside @ _decompose(local)[0]))
        if pivot is not None:
            centre = np.linalg.solve(above, [*pivot, 1.0])[:3]
            self.track(node, "translation", centre + inside @ (local[:3, 3] - centre))

    def turn_scene(self, turns: Floats, pivot: Floats) -> None:
        """Turn all of the scene about a point (3,), by two new nodes above its roots."""
        back = self.append(
            "nodes", {"translation": (-pivot).tolist(), "children": self._gltf.roots}
        )
        top = self.append("nodes", {"translation": pivot.tolist(), "children": [back]})
        if not self.tree.get("scenes"):
            self.tree["scene"] = self.append("scenes", {"nodes": self._gltf.roots})
        for scene in self.tree["scenes"]:
            others = [node for node in scene.get("nodes", ()) if node not in self._gltf.roots]
            if len(others) < len(scene.get("nodes", ())):
                scene["nodes"] = [top, *others]
        self.track(top, "rotation", _quaternions(turns))

    def write(self, stream: BinaryIO) -> None:
        """Write the file. The new animation comes first, as viewers play that one."""
        tree = self.tree | {
            "animations": [self._animation, *self.tree.get("animations", ())],
            "buffers": [{"byteLength": len(self._binary)}],
        }
        text = json.dumps(tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % _ALIGNMENT)
        size = container.HEADER.size + 2 * container.CHUNK.size + len(text) + len(self._binary)
        stream.write(container.HEADER.pack(container.MAGIC, 2, size))
        stream.write(container.CHUNK.pack(len(text), container.JSON_CHUNK) + text)
        stream.write(container.CHUNK.pack(len(self._binary), container.BINARY_CHUNK))
        stream.write(self._binary)

    def _store(self, content: bytes) -> int:
        start = len(self._binary)
        if start + len(content) > LARGEST_OUTPUT:
            raise InputError(
                f"the .glb would pass {LARGEST_OUTPUT / 2**30:g} GiB; shorten the clip"
            )
        self._binary += content + bytes(-len(content) % _ALIGNMENT)
        return start

    def _view(self, content: bytes, more: dict[str, int]) -> int:
        view = {"buffer": 0, "byteOffset": self._store(content), "byteLength": len(content)}
        return self.append("bufferViews", view | more)

    def _embed_files(self) -> None:
        """Bring every buffer and image into the one buffer that a `.glb` holds."""
        starts = [self._store(content) for content in self._gltf.buffers]
        for view in self.tree.get("bufferViews", ()):
            view.update(buffer=0, byteOffset=starts[view["buffer"]] + view.get("byteOffset", 0))
        for image in self.tree.get("images", ()):
            if uri := image.pop("uri", None):
                content = self._gltf.fetch(uri)
                kinds = [kind for mark, kind in _IMAGES.items() if content.startswith(mark)]
                if not kinds:
                    problem = f"its image {quote(uri)} is not PNG, JPEG, WebP or KTX2; convert it"
                    raise FileError(self._gltf.source, problem)
                image.update(bufferView=self._view(content, {}), mimeType=f"image/{kinds[0]}")


def _quaternions(turns: Floats) -> Floats:
    """Convert rotations (frames, 3, 3) to x, y, z, w (frames, 4), with no flips of sign."""
    values: Floats = Rotation.from_matrix(turns).as_quat()
    flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1.0, 1.0)
    values[1:] *= np.cumprod(flips)[:, None]
    return values


def _decompose(matrix: Floats) -> tuple[Floats, Floats]:
    """Split a transform (4, 4) into the nearest rotation (3, 3), and the scale (3,) before it."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    turn = left @ right * np.sign(np.linalg.det(left @ right))
    return turn, np.diag(turn.T @ matrix[:3, :3])
