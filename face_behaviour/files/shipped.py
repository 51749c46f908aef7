"""Where the files of config/ are, in a checkout, a colcon install or a pip install."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def shipped(name: str) -> Path:
    """The path of a file that comes with the package, such as `rules.yaml`."""
    installed = _PACKAGE / "config"
    return (installed if installed.is_dir() else _PACKAGE.parent / "config") / name
