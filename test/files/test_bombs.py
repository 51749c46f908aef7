"""Past a limit, a small file that stands for a huge one is refused in little memory."""

import io
import json
import sqlite3
import tracemalloc
import zipfile
from contextlib import closing
from functools import cache

import pytest
from kit import foreign_bags, meshes
from mcap.data_stream import RecordBuilder
from mcap.records import Chunk

from face_behaviour.bags import reader, unpacking
from face_behaviour.bags.libraries import library
from face_behaviour.bags.mcap_storage import MAGIC as MCAP_MAGIC
from face_behaviour.bags.reader import Bag
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.files.document import Document
from face_behaviour.files.extent import parse_json
from face_behaviour.files.field_path import FieldPath
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.database import Database
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.recordings.read import read_recording
from face_behaviour.runtime.conditions import Conditions
from face_behaviour.servos import load_head
from face_behaviour.speech.sound import read_wav
from face_behaviour.speech.sources import read_cues

MIB = 2**20
ALIASES = "a: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 12)
)
MERGES = "a: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [{f'*a{n - 1}, ' * 9}]}}\n" for n in range(1, 12)
)
CHAIN = "a: &a0 x\n" + "".join(f"a{n}: &a{n} [[*a{n - 1}], x]\n" for n in range(1, 12))


def refused(read, message, room=50 * MIB):
    tracemalloc.start()
    try:
        with pytest.raises(FaceBehaviourError, match=message):
            read()
        assert tracemalloc.get_traced_memory()[1] < room
    finally:
        tracemalloc.stop()


def scenario(path):
    return Document.load("scenario", path)


def urdf(path):
    return load_head(description=path)


def field(path):
    return FieldPath.parse("data.a").read({"data": path.read_text()})


TEXTS = {
    "merges": (scenario, lambda: MERGES, "more than 200000 values"),
    "values": (scenario, lambda: f"[&a [{'1,' * 999}]{', *a' * 200}]", "more than 200000 values"),
    "aliases within aliases": (scenario, lambda: CHAIN, "nested over 20"),
    "an alias within itself": (scenario, lambda: "&a {<<: *a}", "nested over 20"),
    "past what libyaml reads": (scenario, lambda: "b: {c:}\n" + ALIASES, "more than 200000 values"),
    "one long alias": (scenario, lambda: f"[&a {'x' * MIB}{', *a' * 999}]", "16777216 characters"),
    "lines": (read_recording, lambda: "jawOpen" + "\n0" * 2_000_001, "2000000 lines"),
    "line": (read_recording, lambda: "jawOpen\n" + "0," * MIB, ":2: the line is longer"),
    "columns": (read_recording, lambda: "a," * 10_000 + "jawOpen", "10000 columns"),
    "cells": (read_recording, lambda: "a," * 999 + "jawOpen" + "\n0" * 250_001, "250000000 cells"),
    "FAP lines": (read_recording, lambda: "2.1 a 25 1" + "\n" * 2_000_001, "2000000 lines"),
    "JSON values": (read_recording, lambda: '{"a": [' + "[," * 7_500_000, "15000000 values"),
    "JSON depth": (read_recording, lambda: '{"a":' * 101, "nested over 100"),
    "glTF values": (Mesh, lambda: "[" + "[]," * 500_000, "1000000 values"),
    "glTF depth": (Mesh, lambda: "[" * 9999, "nested over 100"),
    "cue values": (read_cues, lambda: '{"a": [' + "[]," * 500_000, "1000000 values"),
    "cue tags": (read_cues, lambda: "<a>" * 250_001, "250000 tags"),
    "cue lines": (read_cues, lambda: "0 X\n" * 1_000_001, "1000000 lines"),
    "URDF tags": (urdf, lambda: "<a>" * 250_001, "250000 tags"),
    "URDF entities": (urdf, lambda: '<!DOCTYPE r [<!ENTITY a "aa">]><robot>&a;</robot>', "plain"),
    "field depth": (field, lambda: "[" * 101 + "]" * 101, "nested over 100"),
    "field length": (field, lambda: " " * MIB + "1", "longer than 1048576"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_that_holds_too_much(write, name):
    read, make, message = TEXTS[name]
    path = write("bomb", make())
    refused(lambda: read(path), message)


def test_brackets_in_json_text_are_no_nesting():
    tree = [["\\", '"' + "[" * 200]] * 200
    assert parse_json(json.dumps(tree)) == tree


def test_conditions_that_are_too_long():
    text = " " * (32 * MIB + 1)
    refused(lambda: Conditions.parse(text), "may have 33554432 characters", MIB)


@pytest.mark.parametrize(
    "read", [scenario, urdf, read_cues, read_wav, Mesh, MotionGraph.load, Recogniser.load, Database]
)
def test_a_file_that_is_too_large_is_not_read(tmp_path, read):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(2**30 + 1)
    refused(lambda: read(path), r"larger than .*\d MiB")


def archive(packing, claimed=None):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", packing) as packed:
        packed.writestr("header.npy", bytes(40 * MIB))
        packed.filelist[0].file_size = claimed or 40 * MIB
    return stream.getvalue()


@pytest.mark.parametrize(
    ("read", "packing", "claimed", "message"),
    [
        (Recogniser.load, zipfile.ZIP_DEFLATED, None, "unpacks to more than 32 MiB"),
        (MotionGraph.load, zipfile.ZIP_DEFLATED, 2**30, "unpacks to more than 512 MiB"),
        (MotionGraph.load, zipfile.ZIP_DEFLATED, None, "header's size"),
        (MotionGraph.load, zipfile.ZIP_DEFLATED, 100, "damaged"),
        (MotionGraph.load, zipfile.ZIP_BZIP2, 100, "the compression of header"),
    ],
)
def test_an_archive_that_inflates_whatever_size_it_claims(write, read, packing, claimed, message):
    path = write("a.npz", archive(packing, claimed))
    refused(lambda: read(path), message, 2 * MIB)


@cache
def zeros(compression, size):
    return library(unpacking.CODECS[compression]).compress(bytes(size))


@pytest.mark.parametrize("compression", ["zstd", "lz4"])
def test_a_chunk_that_inflates(write, compression):
    packed = zeros(compression, 257 * MIB)
    Chunk(compression, packed, 0, 0, 0, 0).write(record := RecordBuilder())
    path = write("a.mcap", MCAP_MAGIC + record.end())
    refused(lambda: Bag(path), "has a chunk that unpacks to more than 256 MiB")


def test_a_large_chunk_within_the_limit_is_whole():
    assert unpacking.unpack(zeros("bz2", 33 * MIB), "bz2") == (bytes(33 * MIB), True)


def test_a_message_that_inflates(tmp_path):
    message = "/chat", foreign_bags.STRING, 1, zeros("zstd", 257 * MIB)
    with foreign_bags.humble(path := tmp_path / "a.db3", [message]):
        refused(lambda: foreign_bags.texts(path), "a message unpacks to more than 256 MiB")


def test_a_compressed_file_that_inflates(write, monkeypatch):
    monkeypatch.setattr(reader, "LARGEST_CHUNK", MIB)  # spares the disk
    path = write("a.mcap.zstd", zeros("zstd", 257 * MIB))
    refused(lambda: Bag(path), "unpacks to more than 1000 times its size")


def test_a_damaged_length_does_not_load_the_rest_of_a_long_bag(write):
    with (path := write("a.mcap", MCAP_MAGIC + b"\5" + b"\xff" * 8)).open("ab") as file:
        file.truncate(2**30)
    refused(lambda: Bag(path), "holds no message that is whole")


def test_a_database_whose_messages_never_end(tmp_path):
    with foreign_bags.humble(path := tmp_path / "a.db3", []):
        pass
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            DROP TABLE messages;
            CREATE VIEW messages AS WITH RECURSIVE n(id) AS (SELECT 1 UNION SELECT id + 1 FROM n)
            SELECT id, 1 topic_id, id timestamp, x'00' data FROM n""")
    refused(lambda: Bag(path), "holds no message")


@pytest.mark.parametrize("text", [ALIASES, MERGES, "[" * MIB], ids=["aliases", "merges", "depth"])
def test_a_bag_is_read_without_metadata_that_passes_a_limit(tmp_path, caplog, text):
    foreign_bags.ros2(tmp_path / "a", content := foreign_bags.lines(3))
    with (tmp_path / "a" / "metadata.yaml").open("a") as file:
        file.write(text)
    assert foreign_bags.texts(tmp_path / "a") == content
    assert "metadata.yaml is damaged" in caplog.text


@pytest.mark.parametrize(
    ("count", "copies", "message"),
    [(10**9, 1, "has over 16000000 numbers"), (3, 101, "10000 primitives")],
)
def test_a_model_that_repeats_or_invents_its_geometry(tmp_path, count, copies, message):
    model = meshes.Model()
    mesh = model.mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
    model.tree["accessors"][1] = {"componentType": 5123, "type": "SCALAR", "count": count}
    model.tree["meshes"][mesh]["primitives"] *= copies
    for _ in range(copies):
        model.node("copy", mesh=mesh)
    refused(lambda: Mesh(model.save(tmp_path / "a.glb")), message)
