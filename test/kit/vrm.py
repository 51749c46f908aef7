"""A small VRM of either version: a textured mask and two blue eyes, on a skeleton with a body."""

import io

import numpy as np
from PIL import Image

from face_behaviour.face.meshes.mesh import TO_GLTF
from kit.meshes import BALL, BALL_TRIANGLES, EYES, Model, mask, pulled

SKIN = (40, 200, 60)  # the texture's one colour
_SELLION, _HEAD = np.array([0.0, 1.5, 0.1]), np.array([0.0, 1.45, 0.02])
_BODY = np.array([[-0.2, 0.0, 0.0], [0.2, 0.0, 0.0], [0.2, 1.39, 0.0], [-0.2, 1.39, 0.0]])


def vrm(version, eye_targets=None):
    """No bone or target has a telling name, so only the extension says what each is."""
    model, (vertices, triangles, _) = Model(), mask()
    facing = np.array([-1, 1, -1] if version == 0 else [1, 1, 1])
    places = np.array([[0, 0, 0], _HEAD, *(_SELLION + centre for centre in EYES.values())]) * facing
    bones = [model.node("b0")]
    for place, parent in zip(places[1:], (0, 1, 1), strict=True):
        offset = (place - places[parent]).tolist()
        bones.append(model.node(f"b{len(bones)}", bones[parent], translation=offset))
    binds = np.tile(np.eye(4), (4, 1, 1))
    binds[:, 3, :3] = -places
    skin = model.add("skins", joints=bones, inverseBindMatrices=model.accessor(binds))

    def part(points, faces, bone, targets=None, **colour):
        first = np.tile([1, 0, 0, 0], (len(points), 1))
        skinned = {
            "JOINTS_0": model.accessor(first * bone, "<u2"),
            "WEIGHTS_0": model.accessor(first),
        }
        turned = {name: moves * facing for name, moves in (targets or {}).items()}
        mesh = model.mesh(points * facing, faces, turned, **skinned)
        model.tree["meshes"][mesh]["primitives"][0]["material"] = model.add(
            "materials",
            pbrMetallicRoughness=colour,
            extensions={"KHR_materials_unlit": {}},
            doubleSided=bone > 1,
        )
        return model.node(f"m{mesh}", mesh=mesh, skin=skin), mesh

    png = io.BytesIO()
    Image.new("RGB", (2, 2), SKIN).save(png, "PNG")
    image = model.add("images", bufferView=model.view(png.getvalue()), mimeType="image/png")
    texture = {"index": model.add("textures", source=image)}
    jaw = {"t0": pulled("jawOpen") @ TO_GLTF}
    node, mesh = part(vertices @ TO_GLTF + _SELLION, triangles, 1, jaw, baseColorTexture=texture)
    part(_BODY, [[0, 1, 2], [0, 2, 3]], 0, baseColorFactor=[1, 0, 0, 1])
    for bone, centre in enumerate(EYES.values(), 2):  # irises, which stand out before the mask
        iris = BALL / 2 + _SELLION + centre + [0, 0, 0.03]
        part(iris, BALL_TRIANGLES, bone, eye_targets, baseColorFactor=[0, 0, 1, 1])

    human = dict(zip(("hips", "head", "leftEye", "rightEye"), bones, strict=True))
    if version == 0:
        group = {"name": "JawOpen", "binds": [{"mesh": mesh, "index": 0, "weight": 100}]}
        name, content = "VRM", {"blendShapeMaster": {"blendShapeGroups": [group]}}
        listed = [{"bone": bone, "node": at} for bone, at in human.items()]
    else:
        custom = {"jawOpen": {"morphTargetBinds": [{"node": node, "index": 0, "weight": 1}]}}
        name, content = "VRMC_vrm", {"specVersion": "1.0", "expressions": {"custom": custom}}
        listed = {bone: {"node": at} for bone, at in human.items()}
    model.tree["extensions"] = {name: content | {"humanoid": {"humanBones": listed}}}
    model.tree["extensionsUsed"] = [name, "KHR_materials_unlit"]
    return model
