"""Writes that really fail."""

import os
import resource
import shutil
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def full_disk(room, pid=0):
    """No file of a process can grow past `room` bytes."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # a .pyc would be cut short
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        sys.dont_write_bytecode = caching
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def unprivileged(*command):
    """A command that permissions hold for, also under root."""
    if os.geteuid():
        return list(command)
    if not shutil.which("setpriv"):
        pytest.skip("root can write anywhere, and setpriv is not installed")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]


def contents(folder):
    """Every file and folder in it, hidden ones too."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
