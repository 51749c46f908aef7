"""What the benchmarks share: timing, processes, and one way to print a result."""

from __future__ import annotations

import os
import platform
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the product

Result = TypeVar("Result")


def machine() -> None:
    """Say what the figures were taken on."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), "")
    print(
        f"{model or platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    """The seconds that a call takes, and what it returns."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def row(name: str, figure: str, target: str = "", met: bool | None = None) -> None:
    """Print one figure, with its target if it has one."""
    verdict = "" if met is None else f"{'met' if met else 'MISSED'}: {target}"
    print(f"{name:44} {figure:34} {verdict}".rstrip(), flush=True)


def megabytes(pid: int) -> float:
    """A process's resident memory."""
    return _memory(pid, "VmRSS")


def heap_megabytes(pid: int) -> float:
    """Its memory without mapped files, whose unused pages the kernel drops and so hides a leak."""
    return _memory(pid, "RssAnon") + _memory(pid, "VmSwap")


def _memory(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    """The time that all of a process's threads have run."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def processes(commands: Sequence[Sequence[str]]) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Run commands for the length of a block."""
    started = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        yield started
    finally:
        for process in started:
            process.send_signal(signal.SIGINT)
        for process in started:
            process.wait()
