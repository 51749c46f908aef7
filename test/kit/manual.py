"""The manual's examples, and the files of a reader's own that they speak of."""

import re
import shlex
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from face_behaviour.cli.main import main
from face_behaviour.face import arkit
from face_behaviour.files.shipped import shipped
from kit import faces, meshes
from kit.examples import ADA

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_SHAPES = {"happiness": faces.SMILE, "anger": faces.FROWN, "surprise": faces.GASP}


def blocks(page, *languages):
    return [text for kind, text in _BLOCK.findall(page.read_text()) if kind in languages]


def prose(page):
    return _BLOCK.sub("", page.read_text())


def commands(page, program):
    """The words after a program's name, in each line that runs it."""
    lines = "".join(blocks(page, "sh", "bash")).replace("\\\n", "").splitlines()
    split = (shlex.split(line, comments=True) for line in lines)
    return [words[1:] for words in split if words[:1] == [program]]


def _write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@cache
def _take(label="happiness", actor=0):
    peak = _SHAPES[label] * (1 - actor / 8)
    keys = (0, faces.REST), (0.2, faces.REST), (0.6, peak), (0.9, peak), (1.2, faces.REST)
    return faces.filmed(faces.acted(*keys, fps=15), actor, noise=0.2)


def _takes(name):
    rows, folder = [], name.split("/")[0]
    for label in _SHAPES:
        for actor in range(3):
            _write(f"{folder}/{label}/{actor}.csv", faces.landmark_csv(_take(label, actor)))
            rows.append((f"{label}/{actor}.csv", label, actor))
    if name.endswith(".csv"):
        _write(name, faces.table(["file", "label", "subject"], rows))


def _bag(name):
    _write("story.yaml", "duration: 5\nevents: [{time: 1, express: happiness}]")
    assert main(["simulate", "story.yaml", "-o", "story.mcap", "--seed", "1"]) == 0
    if name.endswith(".mcap"):
        shutil.move("story.mcap", name)
    else:
        assert main(["replay", "story.mcap", "-o", name]) == 0


def _video(name):
    pytest.importorskip("mediapipe")
    from kit import film  # noqa: PLC0415 - needs the extra

    film.write_video(Path(name), film.render(film.performance(count=6)))


def _speech(name):
    assert main(["say", "Hello there", "--voice", "espeak-ng", "-o", f"{name[:-4]}.csv"]) == 0


def _textgrid(name):
    tier = '"IntervalTier"\n"Speaker2"\n0\n0.3\n2\n0\n0.1\n"M"\n0.1\n0.3\n"IY1"\n'
    _write(
        name, f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n0.3\n<exists>\n1\n{tier}'
    )


_OWN_FILES = {
    r"ada\.yaml": lambda name: _write(name, ADA),
    r"my_looks\.yaml": lambda name: shutil.copy(shipped("looks.yaml"), name),
    r"(?:take|clip)\.csv": lambda name: _write(name, faces.landmark_csv(_take())),
    r"takes/|clips/manifest\.csv": _takes,
    r"labels\.csv": lambda name: _write(name, "start,end,label\n0.8,4.9,happiness\n"),
    r"(?:my_)?head\.glb": lambda name: meshes.head(arkit.NAMES).save(Path(name)),
    r"scan\.glb": lambda name: meshes.head(()).save(Path(name)),
    r"study\.mcap|study_03": _bag,
    r"take\.mp4": _video,
    r"hello\.wav": _speech,
    r"talk\.TextGrid": _textgrid,
    r"config(?=/)": lambda name: Path(name).symlink_to(ROOT / name),
}


def provide(example):
    """Put the files that an example names into the current folder, unless they are there."""
    for pattern, make in _OWN_FILES.items():
        for name in re.findall(rf"(?<![\w/])(?:{pattern})", example):
            if not Path(name).exists():
                make(name)


def own_values():
    """The variables that the examples take for granted."""
    take = _take()
    pixels = faces.in_image(take)[..., :2]
    moved = faces.RIG.landmarks(np.array([faces.SMILE, faces.GASP])) - faces.RIG.neutral
    return {
        "times": take.times,
        "pixels": pixels,
        "moved": moved.reshape(2, -1),
        "xy": pixels[0],
        "now": 0.0,
        "confidence": None,
    }
