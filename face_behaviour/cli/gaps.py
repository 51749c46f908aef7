"""Writing a recording's frames, and telling the user what became of its gaps."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.cli.writing import Destination
from face_behaviour.face.frame import Frame
from face_behaviour.recordings.conversion.gaps import Gaps

log = logging.getLogger(__name__)

_MOST_LISTED = 3  # gaps in a warning
_CAPTION = "not tracked"
_STILL = "holds the face still there"
_IN_A_GAP = {
    "csv": "has nan, or no row, for what was not measured there",
    "live-link": f"{_STILL}, with a BlendShapeCount of 0",
    "facs": f"{_STILL}, with a success of 0",
    "gif": f"{_STILL}, under the caption {_CAPTION!r}",
}


def write_with_gaps(
    destination: Destination, frames: Iterable[Frame], gaps: Gaps
) -> dict[str, Any]:
    """Write the frames so that no gap plays as a motion. Returns fields of the command's result."""
    to = destination.format
    frames = frames if to == "csv" else gaps.without_glides(frames)
    written = destination.write(frames, lambda time: _CAPTION if gaps.covers(time) else "")
    return {"frames": written} | tell_of_gaps(gaps, destination.path, to)


def tell_of_gaps(gaps: Gaps, output: Path, to: str) -> dict[str, Any]:
    """Warn of any long gaps, and return the fields that a command's result has about them."""
    if spans := gaps.spans:
        listed = ", ".join(f"{start:.1f} to {end:.1f} s" for start, end in spans[:_MOST_LISTED])
        more = f" and in {len(spans) - _MOST_LISTED} more gap(s)" * (len(spans) > _MOST_LISTED)
        log.warning(
            "%s: tracking failed for %.1f s, from %s%s; %s %s",
            gaps.seen.source, np.diff(spans).sum(), listed, more,
            output, _IN_A_GAP.get(to, f"cannot mark a gap, and {_STILL}"),
        )  # fmt: skip
    return {"unmeasured_frames": int(np.count_nonzero(~gaps.measured)), "gaps": spans}


def frame_count(result: Mapping[str, Any]) -> str:
    """A result's frames as its sentence gives them, such as `90 frames (4 not measured)`."""
    unmeasured = result["unmeasured_frames"]
    return f"{result['frames']} frames" + (f" ({unmeasured} not measured)" if unmeasured else "")
