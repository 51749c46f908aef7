"""Film of the synthetic face, whose every movement is known."""

import struct
import zipfile
from copy import copy
from functools import cache
from pathlib import Path

import cv2
import flatbuffers
import mediapipe
import numpy as np
from mediapipe.tasks.metadata import schema_py_generated as tflite

from face_behaviour.avatars.picture import paint
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.face.rig import Rig

RIG = Rig()
SIZE = 240  # pixels of a portrait


@cache
def portrait(jaw=0.0, smile=0.0, brows=0.0, yaw=0.0, roll=0.0, size=SIZE):
    weights = np.zeros(arkit.COUNT)
    weights[arkit.starting("jawOpen")] = jaw
    weights[arkit.starting("mouthSmile")] = smile
    weights[arkit.starting("browInnerUp", "browOuterUp")] = brows
    angles = np.array([yaw, 0.0, roll, 0.0, 0.0])
    return np.asarray(paint(Frame(0.0, RIG.landmarks(weights), weights, angles), size))


def scene(*placed, width=480, height=320):
    """An RGB image with each (portrait, left, top) on the portraits' own background."""
    image = np.full((height, width, 3), portrait()[0, 0])
    for picture, left, top in placed:
        shift = np.array([[1.0, 0, left], [0, 1, top]])
        cv2.warpAffine(picture, shift, (width, height), image, borderMode=cv2.BORDER_TRANSPARENT)
    return image


def performance(count=60, fps=20.0):
    """The truth of each channel (count,), each at a pace of its own."""
    times = np.arange(count) / fps

    def wave(period):
        return np.sin(2 * np.pi * times / period)

    return {
        "jaw": 0.5 * wave(2.0) ** 2,
        "smile": 0.9 * wave(3.3) ** 2,
        "brows": 0.9 * wave(1.5) ** 2,
        "yaw": 0.25 * wave(2.6),
        "roll": 0.15 * wave(1.9),
        "left": 120 + 70 * wave(3.0),
        "top": 40 + 25 * wave(1.3),
    }


def render(truth, size=SIZE, **view):
    rows = zip(*truth.values(), strict=True)
    return [scene((portrait(*row[:5], size), *row[5:]), **view) for row in rows]


def write_video(path, images, fps=20.0, codec="mp4v"):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), fps, images[0].shape[1::-1])
    for image in images:
        writer.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def as_from_a_phone(path, images, slow_from):
    """An MP4 stored on its side with a note to turn it, at 20 and then 10 frames a second."""
    write_video(path, [np.ascontiguousarray(np.rot90(image)) for image in images])
    data = bytearray(path.read_bytes())
    moov = data.rindex(b"moov")
    matrix = (0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    struct.pack_into(">9i", data, data.index(b"tkhd", moov) + 44, *matrix)
    data[data.index(b"edts", moov) : data.index(b"edts", moov) + 4] = (
        b"free"  # it would cut the end
    )
    table = data.index(b"stts", moov)
    count, step = struct.unpack_from(">2I", data, table + 12)
    data[table + 8 : table + 20] = struct.pack(
        ">5I", 2, slow_from, step, count - slow_from, 2 * step
    )
    for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts"):
        size = data.index(name, moov) - 4
        struct.pack_into(">I", data, size, struct.unpack_from(">I", data, size)[0] + 8)
    path.write_bytes(data)
    return path


def task_file(path):
    """A bundle for MediaPipe's Tasks interface, made of the models that come with the library."""
    models = Path(mediapipe.__file__).parent / "modules"
    detector = models / "face_detection/face_detection_short_range.tflite"
    mesh = (models / "face_landmark/face_landmark.tflite").read_bytes()
    with zipfile.ZipFile(path, "w") as bundle:
        bundle.write(detector, "face_detector.tflite")
        bundle.writestr("face_landmarks_detector.tflite", with_irises(mesh))
    return path


def with_irises(content):
    """That interface expects 478 points of a mesh model, so ten are added, at the origin."""
    model = tflite.ModelT.InitFromObj(tflite.Model.GetRootAsModel(content, 0))
    graph = model.subgraphs[0]
    points, size, wider = (
        int(graph.outputs[0]),
        len(graph.tensors),
        copy(graph.tensors[graph.outputs[0]]),
    )
    wider.shape = [1, 1, 1, 3 * 478]
    amounts, values = tflite.TensorT(), tflite.BufferT()
    amounts.shape, amounts.type, amounts.buffer = (
        [4, 2],
        tflite.TensorType.INT32,
        len(model.buffers),
    )
    values.data = np.array([0] * 7 + [30], "<i4").view(np.uint8)
    code, pad = tflite.OperatorCodeT(), tflite.OperatorT()
    code.builtinCode = code.deprecatedBuiltinCode = tflite.BuiltinOperator.PAD
    pad.opcodeIndex, pad.inputs, pad.outputs = len(model.operatorCodes), [points, size], [size + 1]
    model.buffers.append(values)
    model.operatorCodes.append(code)
    graph.tensors += [amounts, wider]
    graph.operators.append(pad)
    graph.outputs = [size + 1, *graph.outputs[1:]]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
