"""Makes a venv and fills it."""

from __future__ import annotations

import ast
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import programs
from steps import cache_folder, run, say

# uv does not read pip's settings. These are handed to it; with any other, pip does the work.
UV_OPTIONS = ("index-url", "extra-index-url", "find-links", "constraint")
UV_VARIABLES = {
    "cert": "SSL_CERT_FILE",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}
WITHOUT_EFFECT = (
    "break-system-packages",
    "disable-pip-version-check",
    "progress-bar",
    "require-virtualenv",
    "root-user-action",
)


def create(venv: Path, *, over_system: bool = False) -> str:
    """Make an empty venv, and return its Python."""
    programs.require(programs.for_venvs)
    options = ["--system-site-packages"] if over_system else []
    run([sys.executable, "-m", "venv", "--clear", *options, str(venv)])
    return str(venv / "bin" / "python")


def create_with(version: str, venv: Path) -> str:
    """Make an empty venv of another Python, which uv finds or downloads, and return its Python."""
    variables = os.environ | {
        "PYENV_VERSION": version,  # pyenv's shims run only the version that is selected
        "UV_PYTHON_INSTALL_DIR": str(cache_folder() / "python"),
        "UV_CACHE_DIR": str(cache_folder() / "uv"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        own = create(Path(scratch))
        run([own, "-m", "pip", "install", "uv"])
        uv = [own, "-m", "uv", "run", "--no-project", "--python", version]
        run([*uv, "python", "-m", "venv", "--clear", str(venv)], env=variables)
    return str(venv / "bin" / "python")


def leave_ros() -> None:
    """Keep a sourced ROS 2, and the packages built over it, out of every later process."""
    for name in ("PYTHONPATH", "AMENT_PREFIX_PATH"):
        os.environ.pop(name, None)


def install(python: str, requirements: list[str], *, over_system: bool = False) -> None:
    """Install with uv, which is several times quicker, or else with pip."""
    # uv overlooks the system's packages, and would hide those of ROS behind newer ones.
    if over_system or not _install_with_uv(python, requirements):
        run([python, "-m", "pip", "install", "--no-compile", *requirements])


def uv_settings(pip_config: str) -> tuple[list[str], dict[str, str]] | None:
    """The options and variables that make uv obey `pip config list`, if there are such."""
    sections: dict[str, dict[str, str]] = {"global": {}, "install": {}, ":env:": {}}
    for line in pip_config.splitlines():
        key, _, value = line.partition("=")
        section, _, name = key.partition(".")
        sections.get(section, {})[name] = ast.literal_eval(value)
    options, variables = ["--index-strategy=unsafe-best-match"], {}  # which is pip's way
    for name, value in (sections["global"] | sections["install"] | sections[":env:"]).items():
        if name in UV_OPTIONS:
            options += [f"--{name}={word}" for word in value.split()]
        elif name in UV_VARIABLES:
            variables[UV_VARIABLES[name]] = value
        elif name not in WITHOUT_EFFECT:
            return None
    return options, variables


def _install_with_uv(python: str, requirements: list[str]) -> bool:
    settings = uv_settings(run([python, "-m", "pip", "config", "list"]))
    if settings is None:
        return False
    options, variables = settings
    variables |= {"UV_CACHE_DIR": str(cache_folder() / "uv"), **os.environ}
    for words in (["pip", "install", "uv"], ["uv", "pip", "install", *options, *requirements]):
        command = [python, "-m", *words]
        if subprocess.run(command, env=variables, capture_output=True, check=False).returncode:
            say("uv could not install the packages; trying with pip")
            return False
    return True
