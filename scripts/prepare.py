"""Makes the environment for scripts/env, and prints the path of a script that enters it.

It needs only the standard library. Each step leaves a stamp of its inputs, and is skipped while
they stay the same.
"""

from __future__ import annotations

import configparser
import ctypes.util
import fcntl
import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

CHECKOUT = Path(__file__).resolve().parent.parent
SOURCES = (
    "CMakeLists.txt",
    "package.xml",
    "action",
    "config",
    "face_behaviour",
    "launch",
    "msg",
    "srv",
    "resource",
)
WHEEL_PYTHONS = ((3, 10), (3, 13))


def main() -> None:
    """Prepare what is missing."""
    has_ros = bool(os.environ.get("ROS_DISTRO")) and importlib.util.find_spec("rclpy") is not None
    requirements = list_requirements(has_ros)
    cache = cache_folder()
    # Checkouts with the same needs share a venv. Each has a build of its own.
    python = os.path.realpath(sys.executable)
    venv = (
        cache
        / f"venv-{digest([python, sys.version, os.environ.get('ROS_DISTRO', ''), *requirements])}"
    )
    workspace = cache / f"workspace-{digest([str(CHECKOUT), venv.name])}"
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (venv / "ready").exists():
            make_venv(venv, requirements, has_ros)
        build(workspace, venv, has_ros)
    print(workspace / "enter.bash")


def list_requirements(has_ros: bool) -> list[str]:
    """What pip must install."""
    setup = configparser.ConfigParser()
    setup.read(CHECKOUT / "setup.cfg", encoding="utf-8")
    lines = setup["options"]["install_requires"].splitlines()
    for name in ("tools.txt",) if has_ros else ("tools.txt", "ros-wheels.txt"):
        lines += (CHECKOUT / "scripts" / "requirements" / name).read_text("utf-8").splitlines()
    if has_ros and importlib.util.find_spec("numpy"):  # ROS's own messages are compiled against it
        lines.append(f"numpy<{int(importlib.import_module('numpy').__version__.split('.')[0]) + 1}")
    return [line for line in lines if line and not line.startswith("#")]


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


def install_system_packages() -> None:
    """Install the compiler and the like, or say what to install."""
    version = sysconfig.get_python_version()
    present = {
        "cmake": shutil.which("cmake"),
        "make": shutil.which("make"),
        "g++": shutil.which("c++"),
        f"python{version}-dev": Path(sysconfig.get_paths()["include"], "Python.h").exists(),
        f"python{version}-venv": importlib.util.find_spec("ensurepip"),
        "libgl1": ctypes.util.find_library("GL"),  # these two for MediaPipe's OpenCV
        "libglib2.0-0": ctypes.util.find_library("gthread-2.0"),
    }
    missing = [package for package, found in present.items() if not found]
    if missing and not apt_install(missing):
        fail(f"some tools are missing; run: sudo apt-get install {' '.join(missing)}")


def apt_install(packages: list[str]) -> bool:
    """Whether they could be installed."""
    command = (
        f"apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y {' '.join(packages)}"
    )
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say(f"Installing {', '.join(packages)}")
    if not all(map(shutil.which, ["apt-get", *sudo])):
        return False
    done = subprocess.run([*sudo, "sh", "-c", command], stdout=sys.stderr, check=False)
    return done.returncode == 0


def make_venv(venv: Path, requirements: list[str], has_ros: bool) -> None:
    """Make a venv over the machine's ROS 2, or with wheels of it."""
    oldest, newest = WHEEL_PYTHONS
    suits = (sys.platform, platform.machine()) == (
        "linux",
        "x86_64",
    ) and oldest <= sys.version_info[:2] <= newest
    if not has_ros and not suits:
        fail(
            "without ROS 2 this needs Linux on x86_64 and Python 3.10 to 3.13; install ROS 2 Jazzy"
        )
    install_system_packages()
    if not shutil.which("espeak-ng") and not apt_install(["espeak-ng"]):
        say("Going on without espeak-ng: words that the dictionary lacks will be guessed")
    say(f"Making a Python environment {'over ROS 2' if has_ros else 'with ROS 2 wheels'} in {venv}")
    run(
        [
            sys.executable,
            "-m",
            "venv",
            "--clear",
            *(["--system-site-packages"] if has_ros else []),
            str(venv),
        ]
    )
    run([str(venv / "bin" / "python"), "-m", "pip", "install", "--no-compile", *requirements])
    if not has_ros:
        mend_include_folders(venv)
    (venv / "ready").touch()


def mend_include_folders(venv: Path) -> None:
    """The wheels' CMake files name include folders of the machine that built them."""
    numpy = run([str(venv / "bin" / "python"), "-c", "import numpy; print(numpy.get_include())"])
    python = sysconfig.get_paths()["include"]
    for file in (venv / "share").rglob("*Export.cmake"):
        text = file.read_text("utf-8")
        mended = re.sub(
            r'/opt/python/[^;"]*', lambda m: numpy.strip() if "numpy" in m[0] else python, text
        )
        if mended != text:
            file.write_text(mended, "utf-8")


def build(workspace: Path, venv: Path, has_ros: bool) -> None:
    """Build a copy of the sources with colcon, if they have changed."""
    tops = [CHECKOUT / name for name in SOURCES]
    files = sorted(
        f
        for top in tops
        for f in (top, *top.rglob("*"))
        if f.is_file() and "__pycache__" not in f.parts
    )
    state = digest(f"{file} {file.stat().st_mtime_ns} {file.stat().st_size}" for file in files)
    stamp, copy = workspace / "built", workspace / "src" / "face_behaviour"
    if stamp.exists() and stamp.read_text() == state:
        return
    install_system_packages()
    say("Building face_behaviour" + ("" if stamp.exists() else " (the first time takes a minute)"))
    stamp.unlink(missing_ok=True)
    for stale in (copy, workspace / "install"):  # so that a deleted file is gone
        shutil.rmtree(stale, ignore_errors=True)
    for file in files:
        target = copy / file.relative_to(CHECKOUT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)  # with its time, so that make sees what is unchanged

    enter = [f"source {venv}/bin/activate"]
    if has_ros:  # `ros2 launch` runs on the system's Python, and loads this package's modules
        packages = f"{venv}/lib/python{sysconfig.get_python_version()}/site-packages"
        enter.append(f"export PYTHONPATH={packages}${{PYTHONPATH:+:$PYTHONPATH}}")
    else:
        enter += [
            f"export {name}={venv}${{{name}:+:${name}}}"
            for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH")
        ]
    options = f"-DBUILD_TESTING=OFF -DPython3_EXECUTABLE={venv}/bin/python"
    colcon = f"python -m colcon build --cmake-args {options}"
    run(["bash", "-ec", "\n".join([*enter, f"cd {workspace}", colcon])])
    # colcon's setup.bash starts Python to list packages, and there is only this one.
    enter.append(f"source {workspace}/install/face_behaviour/share/face_behaviour/package.bash\n")
    (workspace / "enter.bash").write_text("\n".join(enter))
    stamp.write_text(state)


def digest(parts: Iterable[str]) -> str:
    """A short name for some text."""
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:12]


def run(command: list[str]) -> str:
    """Run a command quietly, unless it fails."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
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


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
