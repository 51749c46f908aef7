"""What the set-up scripts share: their cache, its locks, and running a command quietly."""

from __future__ import annotations

import fcntl
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

CHECKOUT = Path(__file__).resolve().parent.parent


def cache_folder() -> Path:
    """Outside the checkout, because ROS's generators cannot build in a path with a space."""
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = Path(os.environ.get("FACE_BEHAVIOUR_CACHE") or base / "face_behaviour").absolute()
    if re.search(r"\s", str(cache)):
        fail(f"ROS cannot build in '{cache}'; set FACE_BEHAVIOUR_CACHE to a path without spaces")
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fail(f"cannot make {cache}: {error.strerror}; set FACE_BEHAVIOUR_CACHE to another folder")
    return cache


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Wait until no other script works on the thing of this name."""
    with (cache_folder() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run(command: list[str], **options: Any) -> str:
    """Run a command quietly, unless it fails."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        say(done.stdout + done.stderr)
        fail(f"this failed: {shlex.join(command)[:200]}")
    return done.stdout


def say(text: str) -> None:
    """Standard output is for scripts/env."""
    print(text, file=sys.stderr, flush=True)


def fail(problem: str) -> NoReturn:
    """Stop with one line."""
    say(f"error: {problem}")
    sys.exit(2)
