"""The file that `--events` names. Its suffix picks the format."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from face_behaviour.core.errors import FileError

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_COLUMNS = ("time", "type", "name", "source")
# Whoever names one of these expects that format. Any other name, such as `run.log`, is JSON Lines.
_OTHER_FORMATS = re.compile(
    r"\.(mcap|db3?|bag|zstd|gz|zip|npz|parquet|xlsx?|ods|ya?ml|xml|html?|pdf|"
    r"png|svg|gif|jpe?g|wav|mp4|webm|fap|glb|gltf|vrm)"
)
_FORMULA = re.compile(r"\s*[-+=@]")  # how a cell starts that a spreadsheet would compute


def check_event_suffix(path: Path | None) -> None:
    """Refuse a name that promises a format in which events are not written."""
    if path and _OTHER_FORMATS.fullmatch(path.suffix.lower()):
        raise FileError(path, "cannot hold events; use .jsonl, .json, .csv or .tsv")


def encode_events(events: Sequence[Mapping[str, Any]], path: Path) -> bytes:
    """The content of a file of that name, for events as `Event.plain` gives them."""
    suffix = path.suffix.lower()
    if suffix in _SEPARATORS:
        return _table(events, _SEPARATORS[suffix]).encode()
    lines = list(map(json.dumps, events))
    if suffix == ".json":
        return ("[\n" + ",\n".join(lines) + "\n]\n").encode()
    return "".join(f"{line}\n" for line in lines).encode()


def _table(events: Sequence[Mapping[str, Any]], separator: str) -> str:
    rows = [
        {key: _as_text(value) for key, value in event.items() if key != "mood"}
        | {f"mood_{emotion}": weight for emotion, weight in event["mood"].items()}
        for event in events
    ]
    columns = dict.fromkeys([*_COLUMNS, *(key for row in rows for key in row)])
    writer = csv.DictWriter(text := io.StringIO(), columns, delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _as_text(value: object) -> object:
    """An apostrophe in front keeps a spreadsheet from taking someone's words for a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
