"""Installs with apt what pip cannot. Run as a script, it installs all that .ci/run needs."""

from __future__ import annotations

import ctypes.util
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from steps import fail, locked, say

Found = dict[str, object]  # by the name of apt's package: something true if the machine has it


def for_venvs() -> Found:
    """Debian's Python comes without the part that puts pip in a venv."""
    return {f"python{sysconfig.get_python_version()}-venv": importlib.util.find_spec("ensurepip")}


def for_building() -> Found:
    """The compiler and the like."""
    headers = Path(sysconfig.get_paths()["include"], "Python.h")
    return {
        "cmake": shutil.which("cmake"),
        "make": shutil.which("make"),
        "g++": shutil.which("c++"),
        f"python{sysconfig.get_python_version()}-dev": headers.exists(),
    }


def for_extras() -> Found:
    """A voice, and what MediaPipe's OpenCV loads. The rest works without them."""
    return {
        "espeak-ng": shutil.which("espeak-ng"),
        "libgl1": ctypes.util.find_library("GL"),
        "libglib2.0-0": ctypes.util.find_library("gthread-2.0"),
    }


def for_pyyaml() -> Found:
    """What compiles PyYAML, where it has no wheel."""
    return {"g++": shutil.which("c++"), "libyaml-dev": Path("/usr/include/yaml.h").exists()}


def for_checks() -> Found:
    """Everything. Ubuntu's Chromium is a snap, which a container cannot run."""
    found = for_venvs() | for_building() | for_extras() | for_pyyaml()
    found["npm"] = shutil.which("npx")
    if platform.freedesktop_os_release()["ID"] == "debian":
        found["chromium"] = shutil.which("chromium")
    return found


def require(look: Callable[[], Found]) -> None:
    """Install what is missing, or say what to install."""
    if missing := install(look):
        fail(f"some tools are missing; run: sudo apt-get install {' '.join(missing)}")


def install(look: Callable[[], Found]) -> list[str]:
    """Try to install what is missing, and return what could not be."""
    if all(look().values()):
        return []
    with locked("apt"):
        importlib.invalidate_caches()  # another script may have installed it meanwhile
        missing = [package for package, found in look().items() if not found]
        return missing if missing and not _apt_install(missing) else []


def _apt_install(packages: list[str]) -> bool:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, ["apt-get", *sudo])):
        return False
    say(f"Installing {', '.join(packages)}")
    command = (
        "apt-get update -qq; DEBIAN_FRONTEND=noninteractive "  # one stale source need not matter
        f"apt-get install -qq --no-install-recommends {' '.join(packages)} >/dev/null"
    )
    done = subprocess.run([*sudo, "sh", "-c", command], stdout=sys.stderr, check=False)
    return done.returncode == 0


if __name__ == "__main__":
    require(for_checks)
