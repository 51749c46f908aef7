"""Makes the environment for scripts/env, and prints the shell commands that enter it.

It needs only the standard library. Each step leaves a stamp of its inputs, and is skipped while
they stay the same.
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs
import venvs
from steps import CHECKOUT, EXTRAS, QUICK_BUILD, cache_folder, declared, fail, locked, run, say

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
    base = [os.path.realpath(sys.executable), sys.version, os.environ.get("ROS_DISTRO", "")]
    venv = cache / f"venv-{digest([*base, *requirements])}"
    workspace = cache / f"workspace-{digest([str(CHECKOUT), venv.name])}"
    with locked(venv.name):
        if not (venv / "ready").exists():
            make_venv(venv, requirements, has_ros)
    if "--no-build" in sys.argv:
        print("\n".join(entry(venv, has_ros)))
        return
    with locked(workspace.name):
        build(workspace, venv, has_ros)
    # colcon's setup.bash starts Python to list packages, and there is only this one.
    package = f"source {workspace}/install/face_behaviour/share/face_behaviour/package.bash"
    print("\n".join([*entry(venv, has_ros), package]))


def list_requirements(has_ros: bool) -> list[str]:
    """What pip must install."""
    # The tracker's tests need the model inside MediaPipe.
    extras = (*EXTRAS, "tracker") if sys.version_info < (3, 13) else EXTRAS
    lines = [*declared(), *(line for extra in extras for line in declared(extra))]
    for name in ("tools.txt",) if has_ros else ("tools.txt", "ros-wheels.txt"):
        lines += (CHECKOUT / "scripts" / "requirements" / name).read_text("utf-8").splitlines()
    if has_ros and importlib.util.find_spec("numpy"):  # ROS's own messages are compiled against it
        lines.append(f"numpy<{int(importlib.import_module('numpy').__version__.split('.')[0]) + 1}")
    return [line for line in lines if line and not line.startswith("#")]


def make_venv(venv: Path, requirements: list[str], has_ros: bool) -> None:
    """Make a venv over the machine's ROS 2, or with wheels of it."""
    oldest, newest = WHEEL_PYTHONS
    is_pc = (sys.platform, platform.machine()) == ("linux", "x86_64")
    if not has_ros and not (is_pc and oldest <= sys.version_info[:2] <= newest):
        fail(
            "without ROS 2 this needs Linux on x86_64 and Python 3.10 to 3.13; install ROS 2 Jazzy"
        )
    say(f"Making a Python environment {'over ROS 2' if has_ros else 'with ROS 2 wheels'} in {venv}")
    if os.geteuid() != 0:  # sudo may ask or refuse, and that should not come after a long wait
        programs.require(programs.for_building)
    with ThreadPoolExecutor() as pool:
        extras = pool.submit(programs.install, programs.for_extras)
        venvs.install(venvs.create(venv, over_system=has_ros), requirements, over_system=has_ros)
    if missing := extras.result():
        say(f"For speech and the tracker, later run: sudo apt-get install {' '.join(missing)}")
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
            file.unlink()  # it may be a hard link into uv's cache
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
    programs.require(programs.for_building)
    say("Building face_behaviour" + ("" if stamp.exists() else " (the first time takes a minute)"))
    stamp.unlink(missing_ok=True)
    for stale in (copy, workspace / "install"):  # so that a deleted file is gone
        shutil.rmtree(stale, ignore_errors=True)
    for file in files:
        target = copy / file.relative_to(CHECKOUT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)  # with its time, so that make sees what is unchanged

    options = f"-DBUILD_TESTING=OFF -DPython3_EXECUTABLE={venv}/bin/python"
    colcon = f"python -m colcon build --cmake-args {options} {shlex.quote(QUICK_BUILD)}"
    run(["bash", "-ec", "\n".join([*entry(venv, has_ros), colcon])], cwd=workspace)
    stamp.write_text(state)


def entry(venv: Path, has_ros: bool) -> list[str]:
    """The shell commands that enter the venv."""
    if has_ros:  # `ros2 launch` runs on the system's Python, and loads this package's modules
        paths = {"PYTHONPATH": f"{venv}/lib/python{sysconfig.get_python_version()}/site-packages"}
    else:
        paths = {"AMENT_PREFIX_PATH": str(venv), "CMAKE_PREFIX_PATH": str(venv)}
    exports = [f"export {name}={path}${{{name}:+:${name}}}" for name, path in paths.items()]
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):  # else every process would compile scipy anew
        kept = f"export PYTHONPYCACHEPREFIX={venv.parent}/bytecode"
        exports += ["unset PYTHONDONTWRITEBYTECODE", kept]
    return [f"source {venv}/bin/activate", *exports]


def digest(parts: Iterable[str]) -> str:
    """A short name for some text."""
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:12]


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
