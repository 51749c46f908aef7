"""SMPTE timecode, `HH:MM:SS:FF`, whose last field counts frames at a rate that is not stored."""

from __future__ import annotations

import math
import re

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, quote

DAY = 86400  # seconds, after which a timecode starts again

_TIMECODE = re.compile(r"(\d{1,9})[:;](\d{1,9})[:;](\d{1,9})[:;.](\d{1,9}(?:[.,]\d+)?)")
_HUNDREDTHS = re.compile(r"\d\d:\d\d:\d\d\.[0-5]\d")
_RATES = (24, 25, 30, 48, 50, 60, 100, 120, 240, 1000)  # the last is for HH:MM:SS:mmm
_NTSC = 1000 / 1001  # of their nominal rate, at which 23.976, 29.97 and 59.94 run
_DROPPED = {30: 2, 60: 4}  # frame numbers that drop-frame skips in nine minutes of ten


def recognises(texts: list[str]) -> bool:
    """Whether a column is a timecode. `00:00:01.29` is one only if its frames count up by one."""
    if re.match(r"(\d+[:;]){3}", texts[0]):
        return True
    if not all(map(_HUNDREDTHS.fullmatch, texts)):
        return False
    steps = np.diff([int(text[-2:]) for text in texts])
    return len(steps) > 0 and bool(np.median(steps) == 1)


def seconds(texts: list[str], fps: float | None, source: str, lines: list[int]) -> Floats:
    """The seconds (rows,) of timecodes. One with a semicolon is drop-frame."""
    fields = []
    for line, text in zip(lines, texts, strict=True):
        match = _TIMECODE.fullmatch(text)
        if match is None:
            raise FileError(source, f"the timecode {quote(text)} is not HH:MM:SS:FF", line)
        fields.append([float(part.replace(",", ".")) for part in match.groups()])
    whole, frames = past_midnight(np.array(fields)[:, :3] @ [3600, 60, 1]), np.array(fields)[:, 3]
    # A column that has a number which drop-frame skips only borrows its semicolon.
    skipped = (whole % 60 == 0) & (whole % 600 != 0) & (frames < min(_DROPPED.values()))
    drops = ";" in texts[0] and not skipped.any()
    nominal = math.ceil(fps) if fps else _rate(whole, frames, drops, source)
    if (beyond := frames >= nominal).any():
        problem = f"frame {int(frames[beyond][0])} does not exist at {fps:g} frames a second"
        advice = "give the timecode's rate with --fps"
        raise FileError(source, f"{problem}; {advice}", lines[beyond.argmax()])
    rate = nominal * _NTSC if drops and nominal in _DROPPED else fps or nominal
    return _counted(whole, frames, nominal, drops) / rate


def past_midnight(times: Floats) -> Floats:
    """Seconds of the day (rows,), counted on where a new day begins."""
    days = np.cumsum(np.diff(times, prepend=times[0]) < -DAY / 2)
    counted: Floats = times + DAY * days
    return counted


def _counted(whole: Floats, frames: Floats, rate: int, drops: bool) -> Floats:
    """The number of each frame since midnight."""
    dropped = drops * _DROPPED.get(rate, 0) * (whole // 60 - whole // 600)
    numbers: Floats = whole * rate + frames - dropped
    return numbers


def _rate(whole: Floats, frames: Floats, drops: bool, source: str) -> int:
    """The rate shows where the frame count starts again at a new second."""
    rates = [rate for rate in _RATES if rate > frames.max()]
    within, turns = np.diff(frames)[np.diff(whole) == 0], np.diff(whole) == 1
    for rate in rates if len(within) else ():
        across = np.diff(_counted(whole, frames, rate, drops))[turns]
        if (np.abs(across - np.median(within)) < 0.5).any():
            return rate
    # No usual rate lies just above these two, so a high count is enough to show them.
    if rates and (rates[0] in (60, 1000) or len(frames) == 1):
        return rates[0]
    raise FileError(source, "the rate of its timecode cannot be told from the file; give --fps")
