"""Reading an hour of frames from a CSV, beside `numpy.loadtxt` on the same file.

Usage: tables.py [MINUTES]. An hour takes about 1.5 GB in the temporary folder. Each figure is of
a process of its own: its CPU time, and its peak of resident memory, Python's own included.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
import numpy as np

from face_behaviour.face import arkit, facs
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.rig import Rig
from face_behaviour.recordings.formats import frames

FPS = 30
SPEED_UP = 100  # over real time
MEMORY = 3  # times that of the file's numbers, at 8 bytes each

READ = "from face_behaviour.recordings.read import read_recording as read; read(sys.argv[1])"
LOADTXT = "import numpy; numpy.loadtxt(sys.argv[1], delimiter=',', skiprows=1)"


def synthetic(count: int) -> Iterator[Frame]:
    """Frames in which every weight and angle moves."""
    rig, paces = Rig(), np.random.default_rng(0).uniform(0.2, 2, arkit.COUNT + len(ANGLES))
    for time in np.arange(count) / FPS:
        weights, angles = np.split(0.2 * np.sin(paces * time) ** 2, [arkit.COUNT])
        yield Frame(time, rig.landmarks(weights), weights, angles)


def write_resaved(own: Path, path: Path) -> None:
    """Save a CSV again as a spreadsheet does in much of Europe."""
    with own.open() as lines, path.open("w", encoding="utf-8-sig", newline="\r\n") as stream:
        stream.write("Sitzung 1 \N{EN DASH} Küche\n\n")
        stream.writelines(line.replace(",", ";").replace(".", ",") for line in lines)


def write_openface(count: int, path: Path) -> None:
    """Write a table with the 714 columns of a full OpenFace export."""
    names = ["frame", "timestamp", "confidence", "success", *(f"AU{n:02d}_r" for n in facs.UNITS)]
    names += [f"{axis}_{point}" for axis in "xyXYZ" for point in range(68)]
    names += [f"eye_lmk_{n}" for n in range(714 - len(names))]
    second = np.random.default_rng(0).uniform(0, 500, (FPS, len(names) - 4))
    rows = [", ".join(f"{value:.1f}" for value in row) for row in second]
    with path.open("w") as stream:
        stream.write(", ".join(names) + "\n")
        stream.writelines(
            f"{n + 1}, {n / FPS:.3f}, 0.98, 1, {rows[n % FPS]}\n" for n in range(count)
        )


def cost(*arguments: str | Path) -> tuple[float, float]:
    """The CPU seconds and the peak of bytes of a run of Python."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main() -> None:
    """Write the files, and read each."""
    harness.machine()
    seconds = 60 * float(sys.argv[1] if sys.argv[1:] else 60)
    count = round(seconds * FPS)
    with tempfile.TemporaryDirectory() as folder:
        own, resaved, openface, out = (Path(folder, f"{name}.csv") for name in "abcd")
        with own.open("wb") as stream:
            frames.write(synthetic(count), stream)
        write_resaved(own, resaved)
        write_openface(count, openface)
        read, loadtxt = (["-c", f"import sys; {code}"] for code in (READ, LOADTXT))
        for name, command, file, columns in (
            ("own CSV, numpy.loadtxt", loadtxt, own, 262),
            ("own CSV", read, own, 262),
            ("with a title, semicolons and CRLF", read, resaved, 262),
            ("OpenFace, numpy.loadtxt", loadtxt, openface, 714),
            ("OpenFace", read, openface, 714),
            ("convert, own CSV", ["-m", "face_behaviour", "convert", "-o", out], own, 262),
        ):
            cpu, peak = cost(*command, file)
            speed, memory = seconds / cpu, peak / (8 * count * columns)
            harness.row(
                f"{name} ({file.stat().st_size / 1e6:.0f} MB)",
                f"{cpu:.1f} s, {speed:.0f}×; {peak / 1e6:.0f} MB, {memory:.1f}×",
                f"{SPEED_UP}× real time, {MEMORY}× its numbers",
                (speed >= SPEED_UP and memory <= MEMORY) if command is read else None,
            )


if __name__ == "__main__":
    main()
