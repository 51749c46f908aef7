"""How fast `replay` runs, and in how much memory: python benchmarks/replay.py."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import numpy as np

from face_behaviour.bags.reader import Bag
from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter

MINUTES, TARGET = 5, 50
_EPOCH = 1_800_000_000 * 10**9
_SAID = ("hello", "you idiot", "well done", "bad news", "that is wonderful")


def write_study(path: Path, minutes: float, images: bool = False) -> Path:
    """A face that is tracked at 30 Hz, and changes every minute, and a sentence every 4 s."""
    kinds = {
        "/humans/faces/tracked": "hri_msgs/msg/IdsList",
        "/face/heard": "std_msgs/msg/String",
        "/camera": "sensor_msgs/msg/Image",
    }
    image = make(kinds["/camera"], width=320, height=240, data=np.zeros(320 * 240 * 3, np.uint8))
    with BagWriter(path) as bag:
        for number in range(round(minutes * 60 * 30)):
            messages = {
                "/humans/faces/tracked": make("hri_msgs/msg/IdsList", ids=[f"f{number // 1800}"])
            }
            if number % 120 == 60:
                messages["/face/heard"] = make("std_msgs/msg/String", data=_SAID[number // 120 % 5])
            if images and number % 3 == 0:
                messages["/camera"] = image
            for topic, message in messages.items():
                bag.add(topic, kinds[topic])
                bag.write(topic, _EPOCH + number * 10**9 // 30, message)
    return path


def replay(bag: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of the whole command, start-up included."""
    output = bag.with_suffix(".out.mcap")
    words = ["-m", "face_behaviour", "replay", str(bag), "-o", str(output), "--seed", "1"]
    process = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
    seconds, (_, status, usage) = harness.timed(lambda: os.wait4(process.pid, 0))
    if status:
        sys.exit("replay failed")
    return seconds, usage.ru_maxrss / 1024


def copy(bag: Path) -> None:
    """The baseline: only reading a replay's output, and writing it again."""
    with Bag(bag) as source, BagWriter(bag.with_suffix(".copy.mcap")) as target:
        for name, topic in source.topics.items():
            target.add(name, topic.message_type)
        for entry in source.messages(list(source.topics)):
            target.write(entry.topic, entry.time, entry.cdr())


def main() -> None:
    """Print the figures."""
    harness.machine()
    with tempfile.TemporaryDirectory() as name:
        folder, peaks = Path(name), []
        for label, minutes, images in (
            (f"{MINUTES} minutes", MINUTES, False),
            (f"{10 * MINUTES} minutes", 10 * MINUTES, False),
            (f"{MINUTES} minutes, with 10 images a second", MINUTES, True),
        ):
            seconds, peak = replay(write_study(folder / f"{len(peaks)}.mcap", minutes, images))
            speed = 60 * minutes / seconds
            figure = f"{speed:.0f} times real time, {peak:.0f} MB"
            harness.row(label, figure, f"{TARGET} times", speed >= TARGET)
            peaks.append(peak)
        harness.row(
            "peak memory, long over short",
            f"{peaks[1] / peaks[0]:.2f}",
            "1.05",
            peaks[1] < 1.05 * peaks[0],
        )
        seconds, _ = harness.timed(lambda: copy(folder / "0.out.mcap"))
        harness.row("copying the output alone", f"{60 * MINUTES / seconds:.0f} times real time")


if __name__ == "__main__":
    main()
