"""Small valid files to start from: shipped ones, the package's own output, and short texts."""

from __future__ import annotations

import base64
import io
import json
import struct
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from face_behaviour import Character
from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter
from face_behaviour.face import anatomy
from face_behaviour.recordings.formats import FORMATS
from face_behaviour.speech.sound import Sound, write_wav

CHECKOUT = Path(__file__).resolve().parents[2]

CALIBRATION = b"""units: degrees
poses: {neutral: {jaw: 0, brow: 90}, surprise: {jaw: 16, brow: 104}, nod: {neck_pitch: 12}}
expressions: {nod: {pose: {head_pitch: 0.2}}}
channels: {jaw: [jawOpen]}
"""
SCENARIO = b"""duration: 9
characters: {sunny: cheerful, ada: null}
events:
  - {time: 1, stimulus: thunder, weights: {fear: 0.8}, intensity: 0.5, source: sam, to: ada}
  - {time: 2, look_at: [1, 0.5, 0]}
  - {time: 3, express: curious}
  - {time: 4, state: asleep}
"""
LANDMARKS = b"mesh: Skin\nlandmarks: {0: 1, 8: [0, 1, 0], 30: 2}\n"
DEFINITION = "int32 A=1\nint32 x 2 # y\nfloat64[3] y\nstd_msgs/Empty[2] z\nbool[<=4] b\n"
MANIFEST = b"file,label,subject,peak_frame,start_frame,end_frame\ntake.csv,fear>anger,a,1;2,0,3\n"
LABELS = (b"start,end,label\n0.0,0.1,fear\n0:00.1,0:00.2,anger\n", b"0,0\t0,1\tfear\n\\\t1\t2\n")
AUDIO2FACE = b'{"exportFps": 30, "facsNames": ["jawOpen"], "weightMat": [[0.1], [0.4]]}'
MARKERS = b"time;a_x;a_y;b_x;b_y;c_x;c_y\n0:00,1;1,5;2;3;4;5;6\n0:00,2;1;2;3;4;5;7\n"
URDF = b"""<?xml version="1.0"?><robot name="head"><link name="skull"/>
<joint name="jaw" type="revolute"><limit lower="-0.1" upper="0.5" velocity="2"/></joint>
<joint name="neck" type="continuous"/></robot>"""
MARKUP = b"""<speak><p>Dr. Lee, it's <emphasis level="strong">3:45</emphasis> on 2024-01-02!</p>
<break time="500ms"/><happy intensity="0.5">$1,200.50 &amp; 21st</happy><prosody rate="80%">Slow?
</prosody><look direction="left"/><say-as interpret-as="digits">12</say-as><!-- x --><nod/>
<sub alias="World">W</sub><expression name="curious">Hm.</expression></speak>"""
REPLY = """<think>Hm.</think>[happy] Hi! *laughs softly* See [it](http://a.b) [1] (smiles) 😊 :)
# Tea\n1. **Boil** `it`\n- [x] $x^2$\n| a | b |\n|---|---|\n```py\nx\n```\n<|im_end|>""".encode()
TEXTGRID = b"""File type = "ooTextFile"\nObject class = "TextGrid"\n
xmin = 0\nxmax = 0.4\ntiers? <exists>\nsize = 1\nitem []:\nitem [1]:
class = "IntervalTier"\nname = "phones"\nxmin = 0\nxmax = 0.4\nintervals: size = 2
intervals [1]:\nxmin = 0\nxmax = 5e-02\ntext = "M"
intervals [2]:\nxmin = 5e-02\nxmax = 0.4\ntext = "AE1"
"""
SHORT_TEXTGRID = b"""File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n0.4\n<exists>\n2
"IntervalTier"\n"words"\n0\n0.4\n1\n0\n0.4\n"a"\n"IntervalTier"\n"phones"\n0\n0.4\n1\n0\n0.4\n"AH0"
"""
RHUBARB = (
    b"0.00\tX\n0.05\tD\n0.27\tC\n0.40\tX\n",
    b'{"mouthCues": [{"start": 0, "end": 0.1, "value": "D"}]}',
    b'<rhubarbResult><mouthCue start="0.00" end="0.05">D</mouthCue></rhubarbResult>',
)


def files(*patterns: str) -> list[bytes]:
    """Files of the checkout."""
    return [file.read_bytes() for glob in patterns for file in sorted(CHECKOUT.glob(glob))]


def written(format_name: str) -> bytes:
    """Four frames, as the package writes them."""
    character, stream = Character.load(seed=1), io.BytesIO()
    character.perceive("bang", now=0.0)
    (row,) = (row for row in FORMATS if row.to == format_name)
    row.load().write((character.frame(n / 10) for n in range(4)), stream)
    return stream.getvalue()


def table(names: str, cells: str, axes: Iterable[str] = "") -> bytes:
    """Three rows of a tracker's table, with landmarks along those axes. `#` counts the rows."""
    for axis, values in zip(axes, anatomy.NEUTRAL.T[[1, 2, 0]] * -2 + 0.5, strict=False):
        names += "".join(f",{axis}_{point}" for point in range(len(values)))
        cells += "".join(f",{value:.2f}" for value in values)
    return "\n".join([names, *(cells.replace("#", str(n)) for n in range(3))]).encode()


def zipped_take(compression: int) -> bytes:
    """A calibrated Live Link Face take in its zip archive."""
    weights = table("Timecode,BlendShapeCount,JawOpen", "00:00:01:5#.000,61,0.#")
    members = {"A_1_iPhone_cal.csv": weights, "A_1_iPhone_raw.csv": weights, "take.json": b"{}"}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"20250101_A_1/{name}"), content, compression)
    return stream.getvalue()


def head(packed: bool) -> bytes:
    """A skinned triangle with a sparse morph target, as .glb or as .gltf."""
    parts = [np.eye(3, dtype="<f4"), np.arange(4, dtype="<u2"), np.zeros((3, 4), "<u2")]
    parts.append(np.full((3, 4), 0.25, "<f4"))
    content = b"".join(part.tobytes().ljust(48, b"\0") for part in parts)
    kinds = ((5126, "VEC3"), (5123, "SCALAR"), (5123, "VEC4"), (5126, "VEC4"))
    accessors = [
        {"bufferView": n, "componentType": component, "type": kind, "count": 3}
        for n, (component, kind) in enumerate(kinds)
    ]
    sparse = {"count": 1, "indices": accessors[1], "values": {"bufferView": 0}}
    primitive = {"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1}
    primitive |= {"mode": 4, "targets": [{"POSITION": 4}]}
    uri = {} if packed else {"uri": "data:;base64," + base64.b64encode(content).decode()}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Head", "children": [1, 2], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
            {"name": "Skin", "mesh": 0, "skin": 0},
            {"name": "LeftEye", "translation": [0, 1, 0]},
        ],
        "skins": [{"joints": [0, 2]}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["jawOpen"]}}],
        "accessors": [*accessors, {**accessors[0], "bufferView": None, "sparse": sparse}],
        "bufferViews": [{"buffer": 0, "byteOffset": 48 * n, "byteLength": 48} for n in range(4)],
        "buffers": [{"byteLength": len(content), **uri}],
    }
    text = json.dumps(tree).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(content), b"BIN\0") + content
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks if packed else text


def own_bag(path: Path) -> Path:
    """A few frames of blendshapes and of the head."""
    with BagWriter(path, force=True) as bag:
        shapes = make("face_behaviour/msg/Blendshapes", names=["jawOpen"])
        turns = make("sensor_msgs/msg/JointState", name=["head_yaw"])
        for write in (
            bag.stream("/face/blendshapes", shapes, "weights"),
            bag.stream("/face/head", turns, "position"),
        ):
            for number in range(1, 5):
                write(number * 10**8, [number / 10])
    return path


def other_bag(path: Path, compression: str = "") -> bytes:
    """By rosbags: a ROS 1 bag, or an MCAP file with no checksum to hide a mutation behind."""
    old, kind = path.suffix == ".bag", "geometry_msgs/msg/Point"
    store = get_typestore(Stores.ROS1_NOETIC if old else Stores.ROS2_JAZZY)
    plugin = rosbag2.StoragePlugin.MCAP
    writer = rosbag1.Writer(path) if old else rosbag2.Writer(path, version=9, storage_plugin=plugin)
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    serialise = store.serialize_ros1 if old else store.serialize_cdr
    with writer:
        connection = writer.add_connection("/point", kind, typestore=store)
        for number in range(1, 5):
            writer.write(connection, number * 10**8, serialise(store.types[kind](1, 2, 3), kind))
    return (path if old else next(path.glob("*.mcap"))).read_bytes()


def wav() -> bytes:
    """A short ramp."""
    write_wav(Sound(np.arange(24, dtype=np.int16), 8000), stream := io.BytesIO())
    return stream.getvalue()


def picture(kind: str, mode: str) -> bytes:
    """A small gradient."""
    Image.linear_gradient("L").resize((16, 16)).convert(mode).save(stream := io.BytesIO(), kind)
    return stream.getvalue()
