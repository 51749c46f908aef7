"""A small glTF head with a known truth: a mask through the built-in face, with a slit for a mouth."""

import base64
import json
import struct
from functools import cache

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from face_behaviour.face import anatomy, arkit
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.files.gltf import Gltf

SEAM, SLIT = -0.071, 0.0235  # the mouth's height and half its width
EYES = {"LeftEye": [0.032, -0.003, -0.028], "RightEye": [-0.032, -0.003, -0.028]}
BALL = 0.012 * np.vstack([np.eye(3), -np.eye(3)])
BALL_TRIANGLES = [[a, b, c] for a in (0, 3) for b in (1, 4) for c in (2, 5)]


@cache
def mask(gap=0.0002):
    """Vertices along the face's axes, triangles, and the vertex of each landmark."""
    ys, zs = np.arange(-28, 29) * 0.003, SEAM + np.arange(-24, 46) * 0.003
    plane = np.stack(np.meshgrid(ys, zs), axis=-1).reshape(-1, 2)
    guides = [(-0.004, 0, 0.06), (0.004, 0, 0.02), (-0.06, 0, -0.14), (-0.025, 0, -0.122)]
    guides += [(-0.07, side * 0.075, 0.06) for side in (-1, 1)]
    known = np.vstack([anatomy.NEUTRAL[:65], guides])
    depth = RBFInterpolator(known[:, 1:], known[:, 0], kernel="linear")(plane)
    vertices = np.column_stack([depth, plane])
    grid = np.arange(len(plane)).reshape(len(zs), len(ys))
    a, b, c, d = (g.ravel() for g in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]))
    triangles = np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    edge = grid[24, np.abs(ys) < SLIT]
    twins = np.arange(len(vertices))
    twins[edge] = len(vertices) + np.arange(len(edge))
    below = vertices[triangles, 2].mean(axis=1) < SEAM
    triangles[below] = twins[triangles[below]]
    vertices = np.vstack([vertices, vertices[edge] - [0, 0, gap]])
    places = cdist(anatomy.NEUTRAL[:, 1:], plane).argmin(axis=1)
    places[65:] = twins[places[65:]]
    return vertices, triangles, places


def pulled(name):
    """A morph target of the mask: each vertex moves as the landmark nearest to it on its own lip."""
    vertices, _, places = mask()
    apart = cdist(vertices, vertices[places])
    fading = np.exp(-((apart.min(axis=1) / 0.02) ** 2))
    return anatomy.SHAPES[arkit.INDEX[name], apart.argmin(axis=1)] * fading[:, None]


class Model:
    """Writes glTF without the package's help."""

    def __init__(self):
        self.binary = b""
        self.tree = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}

    def add(self, kind, **item):
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def view(self, content, **more):
        start, self.binary = len(self.binary), self.binary + content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **more)

    def accessor(self, values, kind="<f4", how="packed", **more):
        values = np.asarray(values).astype(kind).reshape(len(values), -1)
        count, width = values.shape
        if how == "sparse":
            rows = np.flatnonzero(values.any(axis=1))
            more["sparse"] = {
                "count": len(rows),
                "indices": {
                    "bufferView": self.view(rows.astype("<u2").tobytes()),
                    "componentType": 5123,
                },
                "values": {"bufferView": self.view(values[rows].tobytes())},
            }
        elif how == "strided":
            padded = np.hstack([np.full_like(values, 7), values])
            more["bufferView"] = self.view(padded.tobytes(), byteStride=2 * width * values.itemsize)
            more["byteOffset"] = width * values.itemsize
        else:
            more["bufferView"] = self.view(values.tobytes())
        return self.add(
            "accessors",
            componentType={"<f4": 5126, "<u2": 5123, "<i2": 5122}[kind],
            type={1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width],
            count=count,
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
            **more,
        )

    def mesh(self, vertices, triangles, targets=None, how="packed", **attributes):
        attributes["POSITION"] = self.accessor(vertices, how="packed" if how == "sparse" else how)
        primitive = {"attributes": attributes, "indices": self.accessor(np.ravel(triangles), "<u2")}
        if not targets:
            return self.add("meshes", primitives=[primitive])
        primitive["targets"] = [{"POSITION": self.accessor(t, how=how)} for t in targets.values()]
        return self.add("meshes", primitives=[primitive], extras={"targetNames": list(targets)})

    def node(self, name, parent=None, **node):
        index = self.add("nodes", name=name, **node)
        if parent is None:
            self.tree["scenes"][0]["nodes"].append(index)
        else:
            self.tree["nodes"][parent].setdefault("children", []).append(index)
        return index

    def save(self, path, beside=None):
        buffer = {"byteLength": len(self.binary)}
        if beside:
            (path.parent / beside).write_bytes(self.binary)
            buffer["uri"] = beside.replace(" ", "%20")
        elif path.suffix == ".gltf":
            buffer["uri"] = (
                "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            )
        content = json.dumps(self.tree | {"buffers": [buffer]}).encode()
        if path.suffix == ".glb":
            content += b" " * (-len(content) % 4)
            content = struct.pack("<I4s", len(content), b"JSON") + content
            content += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
            content = struct.pack("<4sII", b"glTF", 2, 12 + len(content)) + content
        path.write_bytes(content)
        return path


SHAPES = ("jawOpen", "mouthSmileLeft", "mouthSmileRight", "eyeBlinkLeft", "eyeBlinkRight")


def head(shapes=SHAPES, how="packed", name="Head", eye_targets=None, gap=0.0002, **transform):
    """The mask and two eyeballs under one node. `shapes` may map a spelling to an ARKit name."""
    shapes = shapes if isinstance(shapes, dict) else {shape: shape for shape in shapes}
    model, (vertices, triangles, _) = Model(), mask(gap)
    top = model.node(name, **transform)
    targets = {spelled: pulled(shape) @ TO_GLTF for spelled, shape in shapes.items()}
    model.node("Skin", top, mesh=model.mesh(vertices @ TO_GLTF, triangles, targets, how))
    for eye, centre in EYES.items():
        model.node(eye, top, translation=centre, mesh=model.mesh(BALL, BALL_TRIANGLES, eye_targets))
    return model


def boned(bones, **transform):
    """The mask on a skin. `bones` maps a name to its parent's name and its weights (n,)."""
    model, (vertices, triangles, _) = Model(), mask()
    nodes = {"Head": model.node("Head", model.node("Armature", **transform))}
    for name, (parent, _) in bones.items():
        nodes[name] = model.node(name, nodes[parent])
    weights = np.column_stack([weight for _, weight in bones.values()])
    weights = np.column_stack([1 - weights.sum(axis=1), weights, np.zeros((len(weights), 3))])
    joints = np.argsort(-weights, axis=1)[:, :4]
    weights = np.take_along_axis(weights, joints, axis=1)
    skinned = {
        "JOINTS_0": model.accessor(joints * (weights > 0), "<u2"),
        "WEIGHTS_0": model.accessor(weights),
    }
    mesh = model.mesh(vertices @ TO_GLTF, triangles, **skinned)
    model.node("Skin", mesh=mesh, skin=model.add("skins", joints=list(nodes.values())))
    return model


def landmark_file(path, places=None):
    places = dict(enumerate(mask()[2])) if places is None else places
    path.write_text("landmarks:\n" + "".join(f"  {name}: {at}\n" for name, at in places.items()))
    return path


def tracks(path):
    """The first animation's values (frames, width), by the name of their node and their path."""
    gltf = Gltf(path)
    animation, found = gltf.tree["animations"][0], {}
    for channel in animation["channels"]:
        sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
        found["times"] = gltf.accessor(sampler["input"])[:, 0]
        name = gltf.tree["nodes"][target["node"]].get("name", target["node"])
        found[name, target["path"]] = gltf.accessor(sampler["output"]).reshape(
            len(found["times"]), -1
        )
    return found


def played(path, frame):
    """The vertices, along the face's axes, that a viewer shows at a frame of the first animation."""
    tree, values = Gltf(path).tree, tracks(path)
    for index, node in enumerate(tree["nodes"]):
        for what in ("translation", "rotation", "weights"):
            if (key := (node.get("name", index), what)) in values:
                node[what] = values[key][frame].tolist()
    for mesh in tree["meshes"]:
        mesh.pop("extras", None)  # unnamed targets rest at their default weights
    still = Model()
    still.tree, still.binary = tree, Gltf(path).buffers[0]
    return Mesh(still.save(path.with_name("still.glb"))).vertices


def turned(degrees):
    """A node's transform that leans and shrinks what is under it."""
    rotation = Rotation.from_euler("x", degrees, degrees=True).as_quat().tolist()
    return {"rotation": rotation, "scale": [0.8] * 3, "translation": [0.1, 1.5, -0.2]}
