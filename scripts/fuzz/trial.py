"""The property: a parser gives a result or a `FaceBehaviourError`, quickly and in little memory."""

from __future__ import annotations

import resource
import signal
import traceback
import warnings
from pathlib import Path
from random import Random
from types import FrameType

from face_behaviour.core.errors import FaceBehaviourError
from fuzz.targets import Target

PATIENCE = 4.0  # seconds of CPU for one case
ROOM = 200 * 2**10  # KiB by which one case may raise the peak of memory


class _TooSlow(BaseException):
    """Not an `Exception`, which a parser may take for damage."""


def case(target: Target, seed: str) -> bytes:
    """One of a target's files, with a few mutations. The same seed gives the same bytes."""
    rng = Random(seed)
    content = rng.choice(target.seeds)
    for _ in range(rng.choice((1, 1, 1, 2, 2, 4))):
        content = target.mutate(content, rng)
    return content


def attempt(target: Target, content: bytes, folder: Path) -> str:
    """`read`, `refused`, or else what went wrong and where. Crashes leave the file in `folder`."""
    (path := folder / target.name).parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            target.parse(path)
            outcome = "read"
        except FaceBehaviourError as error:
            outcome = "refused" if "\n" not in str(error) else "a message of several lines"
        except (Exception, _TooSlow) as error:
            steps = traceback.extract_tb(error.__traceback__)
            last = [steps[0], *(step for step in steps if "/face_behaviour/" in step.filename)][-1]
            return f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
    for warning in warned:
        if issubclass(warning.category, RuntimeWarning):  # numpy's: a number has overflowed
            return f"{warning.category.__name__} at {Path(warning.filename).name}:{warning.lineno}"
    return outcome


def measured(target: Target, content: bytes, folder: Path) -> str:
    """`attempt`, where taking long or much memory is a fault too."""
    Path("/proc/self/clear_refs").write_text("5")  # Linux forgets the peak so far
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        outcome = attempt(target, content, folder)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return "too much memory" if grown > ROOM else outcome


def _give_up(number: int, frame: FrameType | None) -> None:
    raise _TooSlow
