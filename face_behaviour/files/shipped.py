"""Where the files of config/ and msg/ are, in a checkout, a colcon install or a pip install."""

from __future__ import annotations

import os
from pathlib import Path

from face_behaviour.core.errors import FileError
from face_behaviour.core.names import find
from face_behaviour.files.text import PathLike, expanded

BUILT_IN = "built-in"  # in place of a path, it names the shipped graph or recogniser

_PACKAGE = Path(__file__).parent.parent


def shipped(name: str) -> Path:
    """The path of a file that comes with the package, such as `rules.yaml`."""
    installed = _PACKAGE / "config"
    return (installed if installed.is_dir() else _PACKAGE.parent / "config") / name


def built_in(kind: str) -> Path:
    """The path of the synthetic `graph`, `recogniser` or `lips`."""
    return shipped(f"synthetic_{kind}.npz")


def shipped_message(name: str) -> Path:
    """The .msg file of one of the package's messages, such as `Mood`."""
    installed = _PACKAGE / "msg_files"  # `msg` is taken by the classes that ROS generates
    return (installed if installed.is_dir() else _PACKAGE.parent / "msg") / f"{name}.msg"


def locate(name: PathLike, collection: str, folder: Path = Path()) -> Path:
    """A file, relative to a folder; or else the one of that name in config/`collection`."""
    path = folder / expanded(name)
    if os.path.isfile(path) or Path(name).suffix or len(Path(name).parts) != 1:  # noqa: PTH113 - never raises
        return path
    known = {file.stem: file for file in sorted(shipped(collection).glob("*.yaml"))}
    if (found := find(os.fspath(name), known)) is None:
        raise FileError(
            name, f"no such file, nor one of the shipped {collection}: {', '.join(known)}"
        )
    return known[found]
