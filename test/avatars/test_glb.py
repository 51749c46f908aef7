import numpy as np
import pytest
from kit import meshes
from scipy.spatial.transform import Rotation

from face_behaviour.avatars.glb import write_glb
from face_behaviour.core.errors import InputError
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import look_weights
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.files.gltf import Gltf


def frame(time, head=(0, 0, 0), gaze=(0, 0), **shapes):
    weights = arkit.vector(shapes)
    weights[arkit.GAZE] = look_weights(np.array(gaze))
    return Frame(time, anatomy.NEUTRAL, weights, np.array([*head, *gaze], dtype=float))


@pytest.fixture
def animate(tmp_path):
    def animate(model, *frames, name="head.glb", beside=None):
        head = model.save(tmp_path / name, beside) if isinstance(model, meshes.Model) else model
        with (tmp_path / "out.glb").open("wb") as stream:
            assert write_glb(iter(frames), stream, head) == len(frames)
        return tmp_path / "out.glb", Mesh(head).vertices

    return animate


def test_weights_are_matched_by_name_and_other_targets_keep_their_default(animate, caplog):
    model = meshes.head(
        {"mouthSmile_L": "mouthSmileLeft", "Fat": "cheekPuff", "Jaw_Open": "jawOpen"}
    )
    model.tree["meshes"][0]["weights"] = [0.1, 0.25, 0.1]
    out, _ = animate(model, frame(5), frame(5.5, jawOpen=0.5, mouthSmileLeft=1, browInnerUp=1))
    assert meshes.tracks(out)["times"].tolist() == [0, 0.5]
    assert meshes.tracks(out)["Skin", "weights"].tolist() == [[0, 0.25, 0], [1, 0.25, 0.5]]
    assert "no morph target for browInnerUp" in caplog.text


@pytest.mark.parametrize(
    "model",
    [
        meshes.head,
        lambda: meshes.head(name="mixamorig:Head", **meshes.turned(25)),
        lambda: meshes.head(matrix=[0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]),
        lambda: meshes.head(name="Anything", **meshes.turned(25)),
    ],
)
def test_the_whole_head_turns_along_the_faces_axes(animate, model):
    out, rest = animate(model(), frame(0), frame(1, head=(0.4, 0.2, -0.1)))
    np.testing.assert_allclose(meshes.played(out, 0), rest, atol=1e-6)
    moved, turn = meshes.played(out, 1), Rotation.from_euler("ZYX", [0.4, 0.2, -0.1])
    np.testing.assert_allclose(moved - moved[0], turn.apply(rest - rest[0]), atol=1e-6)
    assert np.linalg.norm(moved.mean(axis=0) - rest.mean(axis=0)) < 0.1


@pytest.mark.parametrize("origin_at_centre", [True, False])
def test_an_eyeball_turns_in_its_socket(animate, origin_at_centre):
    model = meshes.head()
    if not origin_at_centre:
        eye = model.tree["nodes"][3]
        eye["mesh"] = model.mesh(meshes.BALL + eye.pop("translation"), meshes.BALL_TRIANGLES)
    out, rest = animate(model, frame(0, gaze=(0.3, 0.2)))
    pupil = meshes.played(out, 0)[-4] - rest[-6:].mean(axis=0)
    left_and_down = [np.cos(0.3) * np.cos(0.2), np.sin(0.3) * np.cos(0.2), -np.sin(0.2)]
    np.testing.assert_allclose(pupil, 0.012 * np.array(left_and_down), atol=1e-6)


def test_an_eyeball_that_its_own_targets_turn_is_not_turned_twice(animate):
    down = Rotation.from_euler("x", 0.61).apply(meshes.BALL) - meshes.BALL
    out, _ = animate(meshes.head(eye_targets={"eyeLookDownLeft": down}), frame(0, gaze=(0, 0.305)))
    assert meshes.tracks(out)["LeftEye", "weights"].tolist() == [[0.5]]
    assert ("LeftEye", "rotation") not in meshes.tracks(out)


def test_all_else_in_the_head_is_kept_and_its_files_are_taken_in(animate, write):
    model, picture = meshes.head(how="sparse"), b"\x89PNG and so on"
    write("skin.png", picture)
    model.add("images", uri="skin.png")
    model.add("materials", extensions={"KHR_materials_unlit": {}}, extras={"tags": [], "by": None})
    model.add("animations", name="wave", channels=[], samplers=[])
    out, rest = animate(model, frame(0), name="head.gltf", beside="head.bin")
    written = Gltf(out)
    for kind in ("materials", "meshes", "nodes", "scenes"):
        assert written.tree[kind] == model.tree[kind]
    assert [a["name"] for a in written.tree["animations"]] == ["face_behaviour", "wave"]
    view = written.tree["bufferViews"][written.tree["images"][0]["bufferView"]]
    assert written.buffers[0][view["byteOffset"] :][: view["byteLength"]] == picture
    np.testing.assert_array_equal(Mesh(out).vertices, rest)


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([], "no frames"),
        ([frame(1), frame(1)], "later than the one before"),
        ([frame(0, jawOpen=np.nan)], "not finite"),
        ([frame(0, head=(np.nan, 0, 0))], "not finite"),
    ],
)
def test_frames_that_gltf_cannot_hold_are_refused(animate, frames, message):
    with pytest.raises(InputError, match=message):
        animate(meshes.head(), *frames)


def test_each_mesh_of_a_real_head_gets_its_own_track(animate, data):
    out, _ = animate(data / "ict-facekit" / "head.glb", frame(0, gaze=(0.2, 0), jawOpen=0.5))
    found = meshes.tracks(out)
    assert [found[name, "weights"].size for name in ("Skin", "Gums", "Teeth")] == [51, 27, 4]
    assert found["Teeth", "weights"].tolist() == [[0, 0, 0.5, 0]]
    for eye in ("LeftEye", "RightEye"):
        turn = Rotation.from_quat(found[eye, "rotation"][0]).as_rotvec()
        np.testing.assert_allclose(TO_GLTF @ turn, [0, 0, 0.2], atol=1e-6)
