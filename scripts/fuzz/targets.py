"""Each parser: how to call it on a file, how to spoil its files, and which to start from."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from face_behaviour import Character
from face_behaviour.avatars.drawing import load_looks
from face_behaviour.avatars.glb import write_glb
from face_behaviour.bags.decoding import Decoder
from face_behaviour.bags.definitions import full_text
from face_behaviour.bags.reader import Bag
from face_behaviour.bags.storage import Schema
from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.meshes.landmark_file import load_places
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.region_file import load_layout
from face_behaviour.files.document import Document
from face_behaviour.files.field_path import FieldPath
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.database import Database
from face_behaviour.perception.recognition.model import Recogniser
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.read import read_recording
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.scenario import Scenario
from face_behaviour.servos import Servos, load_head
from face_behaviour.servos.calibration_file import calibrate
from face_behaviour.speech.markup import SentenceReader, parse_markup
from face_behaviour.speech.sound import read_wav
from face_behaviour.speech.sources import read_cues
from face_behaviour.studies.figures.expectations import load_expectations
from face_behaviour.tracking.images import decompress
from fuzz import samples
from fuzz.mutations import Mutation, binary, glb, json_text, npz, text, yaml_text
from fuzz.samples import files, table, written

_graph = cache(MotionGraph.load)
_frame = cache(lambda: Character.load(graph=_graph(), seed=1).frame(0.0))


class Target(NamedTuple):
    """`parse` is given a file called `name`, in the folder that `targets` has filled."""

    parse: Callable[[Path], object]
    mutate: Mutation
    seeds: Sequence[bytes]
    name: str = "case"


def _markup(path: Path) -> None:
    """A text gives the same sentences whole and a character at a time."""
    written, reader, sentences = _text(path), SentenceReader(), []
    whole = parse_markup(written)
    for character in written:
        reader.write(character)
        sentences += iter(reader.read, None)
    reader.close()
    assert [*sentences, *iter(reader.read, None)] == whole or reader.retractions


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")


def _act(character: Character) -> None:
    for label in list(character.mind.map.stimuli)[:2]:
        character.perceive(label, now=0.0, source="sam")
    for now in (0.0, 0.5, 20.0):
        assert np.isfinite(character.frame(now).landmarks).all()


def _perform(path: Path) -> None:
    character = Character.load(graph=(graph := MotionGraph.load(path)), seed=1)
    character.express(next(iter(graph.labels), "curious"), now=0.0)
    _act(character)


def _servos(path: Path) -> None:
    assert np.isfinite(Servos(load_head(path)).follow(_frame())).all()


def _recording(path: Path) -> None:
    assert np.isfinite(read_recording(path).times).all()


def _bag(path: Path) -> None:
    with Bag(path) as bag:
        for entry in bag.messages(bag.topics):
            with suppress(InputError):
                entry.message  # noqa: B018 - decodes it
        has_face = "/face/blendshapes" in bag.topics
    if has_face:
        _recording(path)


def _memory(path: Path) -> None:
    with closing(Database(path)) as database:
        assert all(isinstance(name, str) for name in database.memory.people)


def _fields(path: Path) -> None:
    field, _, content = _text(path).partition("\n")
    with suppress(KeyError):  # how `read` tells of a missing key
        FieldPath.parse(field).read({"data": content})


def targets(folder: Path) -> dict[str, Target]:
    """By name. The files that some of them need beside their own are put into `folder`."""
    (take := folder / "take.csv").write_bytes(table("time,jawOpen", "0.#,0.#") + b"\n0.3,0")
    (servos := folder / "servos.yaml").write_text("joints: {jaw: {drive: {jawOpen: 1}, rest: 0}}")
    (head := folder / "head.glb").write_bytes(samples.head(packed=True))
    mesh, bag = Mesh(head), samples.own_bag(folder / "bag")
    openface = "frame,face_id,timestamp,confidence,success,pose_Rx,pose_Ry,pose_Rz,AU12_r,AU45_c"
    conditions = Conditions(
        "/a", "a", files={"a": File.of("a")}, limits={"jaw": {"min": 0}}, seed=1
    )
    return {
        "character": Target(
            lambda path: _act(Character.load(path, graph=_graph(), seed=1)),
            yaml_text,
            files("config/character.yaml", "config/characters/*", "test/stored/character*"),
        ),
        "scenario": Target(
            lambda path: Scenario(path).characters(_graph(), 1),
            yaml_text,
            [*files("config/scenario.yaml"), samples.SCENARIO],
        ),
        "servos": Target(_servos, yaml_text, files("config/servos.yaml", "config/robots/*")),
        "rules": Target(load_rules, yaml_text, files("config/rules.yaml", "config/rules/*")),
        "expectations": Target(load_expectations, yaml_text, files("config/expectations.yaml")),
        "looks": Target(load_looks, yaml_text, files("config/looks.yaml", "test/stored/looks*")),
        "regions": Target(load_layout, yaml_text, files("config/regions/*")),
        "landmarks": Target(
            lambda path: load_places(path, mesh, IBUG68.points),
            yaml_text,
            [samples.LANDMARKS],
        ),
        "calibration": Target(
            lambda path: calibrate(Document.load("calibration", path), _graph()),
            yaml_text,
            [samples.CALIBRATION],
        ),
        "tables": Target(
            _recording,
            text,
            [
                *map(written, ("csv", "live-link", "facs")),
                table(openface, "#,0,0.#,0.9,1,0.1,0.2,0.3,2.#,1"),
                table(openface, "#,0,0.#,0.9,1,0.1,0.2,0.3,2.#,1", "XYZ"),
                table("frame,FaceRectX,AU12", "#,10,0.#", "xy"),
                table("timestamp_ms,face,_neutral,jawOpen", "#00,0,0.9,0.#", "xyz"),
                table("Timecode,JawOpen,HeadYaw", "00:00:01:5#.000,0.#,0.1"),
                table("Time (ms),JawOpen [0-1],HeadYaw\nms,0-1,deg", "#00,0.#,1#") + b"\nSum,1,2",
                samples.MARKERS,
            ],
        ),
        "take": Target(
            _recording,
            binary,
            [samples.zipped_take(how) for how in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED)],
            "case.zip",
        ),
        "audio2face": Target(_recording, json_text, [samples.AUDIO2FACE]),
        "fap": Target(_recording, text, [written("fap")]),
        "manifest": Target(read_clips, text, [samples.MANIFEST]),
        "labels": Target(lambda path: read_clips(take, labels=path), text, samples.LABELS),
        "ckplus": Target(
            lambda path: _recording(path.parent),
            text,
            ["".join(f"{y:.2f} {z:.2f}\n" for _, y, z in anatomy.NEUTRAL * 1000).encode()],
            "sequence/1_landmarks.txt",
        ),
        "graph": Target(_perform, npz, files("test/stored/graph*")),
        "recogniser": Target(Recogniser.load, npz, files("test/stored/recogniser*")),
        "gltf": Target(
            lambda path: write_glb([_frame()], io.BytesIO(), path),
            lambda content, rng: (glb if content[:1] == b"g" else json_text)(content, rng),
            [samples.head(packed=True), samples.head(packed=False)],
        ),
        "urdf": Target(lambda path: load_head(servos, description=path), text, [samples.URDF]),
        "mcap": Target(
            _bag,
            binary,
            [next(bag.glob("*.mcap")).read_bytes(), samples.other_bag(folder / "plain")],
            "case.mcap",
        ),
        "sqlite": Target(
            _bag, binary, [samples.own_bag(folder / "a.db3").read_bytes()], "case.db3"
        ),
        "ros1": Target(
            _bag,
            binary,
            [samples.other_bag(folder / f"a{how}.bag", how) for how in ("", "BZ2", "LZ4")],
            "case.bag",
        ),
        "metadata": Target(
            lambda path: Bag(path).close(),
            yaml_text,
            [(bag / "metadata.yaml").read_bytes()],
            "bag/metadata.yaml",
        ),
        "definitions": Target(
            lambda path: Decoder(Schema("a/msg/B", _text(path))).message(b"\0\1" + bytes(42)),
            text,
            [full_text("a/msg/B", samples.DEFINITION).encode()],
        ),
        "markup": Target(_markup, text, [samples.MARKUP, samples.REPLY]),
        "textgrid": Target(read_cues, text, [samples.TEXTGRID, samples.SHORT_TEXTGRID]),
        "rhubarb": Target(read_cues, json_text, samples.RHUBARB),
        "wav": Target(read_wav, binary, [samples.wav()]),
        "fields": Target(_fields, text, [b'data.a[0]["b c"]\n{"a": [{"b c": 1.5}, null]}']),
        "images": Target(
            lambda path: decompress(path.read_bytes()),
            binary,
            [samples.picture(*form) for form in (("JPEG", "RGB"), ("PNG", "P"), ("PNG", "I;16"))],
        ),
        "memory": Target(_memory, binary, files("test/stored/memory*")),
        "conditions": Target(
            lambda path: Conditions.parse(_text(path)), json_text, [conditions.to_json().encode()]
        ),
    }
