"""The region file: any set of landmarks, and its regions."""

from __future__ import annotations

from face_behaviour.core.names import fold
from face_behaviour.face import ibug
from face_behaviour.face.layout import Layout
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike


def load_layout(path: PathLike) -> Layout:
    """Read a region file. Its landmarks are ordered as its regions list them."""
    document = Document.load("regions", path)
    data = document.data
    points: dict[str, str] = {}
    regions = {}
    for region, names in data["regions"].items():
        for place, name in enumerate(names):
            if fold(name) in points:
                raise document.error(("regions", region, place), f"{name!r} is in two regions")
            points[fold(name)] = name
        regions[region] = tuple(range(len(points) - len(names), len(points)))
    order = list(points.values())
    if len(order) < 3:
        raise document.error(("regions",), "a face needs at least three landmarks")

    def index(name: str, *keys: str | int) -> int:
        return order.index(document.choose(keys, "landmark", name, order))

    anchors = tuple(index(name, "anchors", i) for i, name in enumerate(data.get("anchors", [])))
    matches = data.get("matches", {})
    if matches == "ibug68":
        for name in order:
            if not name.isdecimal() or float(name) >= ibug.COUNT:
                raise document.error(
                    ("matches",), f"{name!r} is no iBUG landmark, which are 0 to 67"
                )
        matches = {name: float(name) for name in order}
    elif isinstance(matches, str):
        raise document.error(("matches",), "must be ibug68, or map each landmark to an iBUG number")
    matched = {index(name, "matches", name): int(match) for name, match in matches.items()}
    return Layout(data["name"], tuple(order), regions, anchors, matched)
