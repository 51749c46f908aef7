"""What the set-up scripts share: their cache, its locks, and running a command quietly."""

from __future__ import annotations

import configparser
import fcntl
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

CHECKOUT = Path(__file__).resolve().parent.parent
# The extras that tests use, but for `tracker`, which only some Pythons can test.
EXTRAS = ("test", "align", "bags", "gltf", "piper", "sentiment", "speech", "vmc")
QUICK_BUILD = f"-DCMAKE_PROJECT_INCLUDE={CHECKOUT / 'scripts' / 'unity_build.cmake'}"

_PLAIN_PATH = r"[\w/.@+-]+"  # which neither CMake nor a shell needs quoted


def cache_folder() -> Path:
    """Outside the checkout, because ROS's generators cannot build in a path with a space."""
    named = os.environ.get("FACE_BEHAVIOUR_CACHE")
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "face_behaviour")
    cache = Path(named or usual).absolute()
    is_plain = re.fullmatch(_PLAIN_PATH, str(cache))
    if not is_plain and named:
        fail(f"ROS cannot build in '{cache}'; give FACE_BEHAVIOUR_CACHE no spaces or punctuation")
    if not is_plain:
        cache = Path(f"/var/tmp/face_behaviour-{os.geteuid()}")
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        fail(f"cannot make {cache}: {error.strerror}; set FACE_BEHAVIOUR_CACHE to another folder")
    # Anyone can put a folder in /var/tmp, and what it holds would be run.
    if not os.access(cache, os.W_OK) or (not is_plain and cache.lstat().st_uid != os.geteuid()):
        fail(f"{cache} is not yours; set FACE_BEHAVIOUR_CACHE to another folder")
    return cache


def copy_checkout(target: Path) -> Path:
    """The sources without what earlier builds left, for a tool that writes among them."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "install", "log")
    return Path(shutil.copytree(CHECKOUT, target, ignore=left_out))


def declared(extra: str = "") -> list[str]:
    """The requirements in setup.cfg: the core's, or an extra's."""
    setup = configparser.ConfigParser()
    setup.read(CHECKOUT / "setup.cfg", encoding="utf-8")
    lines = (
        setup["options.extras_require"][extra] if extra else setup["options"]["install_requires"]
    )
    return lines.strip().splitlines()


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
