import sys

import numpy as np
import pytest
from kit import meshes
from scipy.spatial.transform import Rotation

from face_behaviour.core.errors import FileError, MissingExtraError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.mesh_rig import load_landmark_basis
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.face.meshes.rbf import Warp
from face_behaviour.files.gltf import Gltf

VERTICES, TRIANGLES, PLACES = meshes.mask()
JAW = arkit.INDEX["jawOpen"]


@pytest.mark.parametrize("name", arkit.NAMES)
def test_each_shape_is_known_in_the_common_spellings(name):
    snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in name)

    def sided(left, right):
        return name.replace("Left", left).replace("Right", right)

    spellings = [
        name.upper(),
        snake,
        snake.replace("_", " "),
        f"A07_{snake.title()}",
        f"ARKit_{name}",
    ]
    spellings += [sided("_L", "_R"), sided(".L", ".R"), sided("L", "R"), sided(".Left", ".Right")]
    spellings += [f"blendShape1.{sided('_L', '_R')}", f"face:{name}", f"# {name}"]
    spellings += [f"{side[0]}_{sided('', '')}" for side in arkit.SIDES if name.endswith(side)]
    assert {arkit.shape_index(spelled) for spelled in spellings} == {arkit.INDEX[name]}


def test_halves_share_a_shape_and_a_repeat_is_driven_once():
    names = [
        "cheekPuff_L",
        "cheekPuff_R",
        "jawOpen",
        "Jaw_Open",
        "viseme_aa",
        "",
        "browInnerUp_L",
        "browInnerUp",
    ]
    puff, brow = arkit.INDEX["cheekPuff"], arkit.INDEX["browInnerUp"]
    assert arkit.target_indices(names) == [puff, puff, JAW, None, None, None, None, brow]


@pytest.mark.parametrize("how", ["packed", "sparse", "strided"])
@pytest.mark.parametrize(
    ("name", "beside"), [("a.glb", None), ("a.gltf", None), ("a.gltf", "a b.bin")]
)
def test_every_way_to_store_a_head_reads_alike(tmp_path, how, name, beside):
    mesh = Mesh(meshes.head(how=how).save(tmp_path / name, beside))
    np.testing.assert_allclose(mesh.vertices[: len(VERTICES)], VERTICES, atol=1e-7)
    np.testing.assert_allclose(
        mesh.shape(JAW)[: len(VERTICES)], meshes.pulled("jawOpen"), atol=1e-7
    )
    np.testing.assert_array_equal(mesh.triangles[: len(TRIANGLES)], TRIANGLES)
    np.testing.assert_allclose(mesh.vertices[-6:].mean(axis=0), TO_GLTF @ meshes.EYES["RightEye"])


def test_normalised_integers_are_scaled(tmp_path):
    model = meshes.head()
    index = model.accessor([-32768, 0, 32767], "<i2", normalized=True)
    assert Gltf(model.save(tmp_path / "a.glb")).accessor(index).ravel().tolist() == [-1, 0, 1]


@pytest.mark.parametrize("skinned", [False, True])
def test_node_transforms_and_bones_place_the_vertices(tmp_path, skinned):
    bones = {"Jaw": ("Head", np.full(len(VERTICES), 0.25))}
    model = (
        meshes.boned(bones, **meshes.turned(30)) if skinned else meshes.head(**meshes.turned(30))
    )
    mesh, lean = Mesh(model.save(tmp_path / "a.glb")), Rotation.from_euler("y", 30, degrees=True)
    expected = 0.8 * lean.apply(VERTICES) + [-0.2, 0.1, 1.5]
    np.testing.assert_allclose(mesh.vertices[: len(VERTICES)], expected, atol=1e-6)
    moved = 0.8 * lean.apply(meshes.pulled("jawOpen")) * (not skinned)
    np.testing.assert_allclose(mesh.shape(JAW)[: len(VERTICES)], moved, atol=1e-6)


@pytest.mark.parametrize(
    ("mode", "expected"), [(5, [[0, 1, 2], [3, 2, 1]]), (6, [[0, 1, 2], [0, 2, 3]])]
)
def test_strips_and_fans_become_triangles(tmp_path, mode, expected):
    model = meshes.Model()
    primitive = {"attributes": {"POSITION": model.accessor(meshes.BALL[:4])}, "mode": mode}
    model.node("a", mesh=model.add("meshes", primitives=[primitive]))
    assert Mesh(model.save(tmp_path / "a.glb")).triangles.tolist() == expected


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda tree: tree["asset"].update(version="1.0"), "is not glTF 2.0"),
        (
            lambda tree: tree.update(extensionsUsed=["KHR_draco_mesh_compression"]),
            "without compression",
        ),
        (lambda tree: tree["nodes"][1].update(children=[0]), "form no tree"),
        (lambda tree: tree["nodes"][1].update(mesh=99), "is not valid glTF"),
        (lambda tree: tree["nodes"][0].update(rotation=[0, 0, 0, 0]), "is not valid glTF"),
        (lambda tree: tree["bufferViews"][0].update(byteLength=8), "too short"),
        (lambda tree: tree["accessors"][0].update(count=10**10), "over 1000000 vertices"),
        (lambda tree: tree["accessors"][1].update(count=10**10), "over 16000000 numbers"),
        (lambda tree: tree["scenes"][0].update(nodes=[]), "has no triangles"),
        (
            lambda tree: tree["meshes"][0].pop("extras"),
            "no morph target with an ARKit name.*retarget",
        ),
    ],
)
def test_a_damaged_head_is_refused_in_one_line(tmp_path, damage, message):
    model = meshes.head()
    damage(model.tree)
    with pytest.raises(FileError, match=rf"a\.glb: .*{message}"):
        load_landmark_basis(model.save(tmp_path / "a.glb"))


def test_a_cut_file_and_a_buffer_outside_the_folder_are_refused(tmp_path, write):
    with pytest.raises(FileError, match="cut short"):
        Mesh(write("b.glb", meshes.head().save(tmp_path / "a.glb").read_bytes()[:-100]))
    (tmp_path / "inner").mkdir()
    with pytest.raises(FileError, match="outside its folder"):
        Mesh(meshes.head().save(tmp_path / "inner" / "a.gltf", "../a.bin"))


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygltflib", None)
    with pytest.raises(MissingExtraError, match="'gltf'.*pip install pygltflib"):
        load_landmark_basis("a.glb")


@pytest.mark.parametrize("by_position", [False, True])
def test_a_landmark_file_gives_the_heads_own_basis(tmp_path, caplog, by_position):
    places = {
        n: (VERTICES[v] @ TO_GLTF).tolist() if by_position else v for n, v in enumerate(PLACES)
    }
    file = meshes.landmark_file(tmp_path / "l.yaml", places)
    neutral, shapes = load_landmark_basis(meshes.head().save(tmp_path / "a.glb"), file)
    np.testing.assert_allclose(neutral, VERTICES[PLACES] - VERTICES[PLACES[27]], atol=1e-7)
    np.testing.assert_allclose(shapes[JAW], meshes.pulled("jawOpen")[PLACES], atol=1e-7)
    assert not shapes[arkit.INDEX["cheekPuff"]].any()
    assert not caplog.text


@pytest.mark.parametrize("scale", [1, 100])
def test_landmarks_are_found_unasked_in_any_unit_and_a_warning_says_so(tmp_path, caplog, scale):
    head = meshes.head(scale=[scale] * 3, translation=[1, 2, 3]).save(tmp_path / "a.glb")
    neutral, shapes = load_landmark_basis(head)
    assert np.linalg.norm(neutral - anatomy.NEUTRAL, axis=1).mean() < 0.005
    assert (shapes[JAW, ibug.LOWER_LIP, 2] < -0.02).all()
    assert (shapes[JAW, ibug.UPPER_LIP, 2] > -0.005).all()
    assert "placed automatically" in caplog.text


def test_a_few_landmarks_place_the_rest_on_a_head_that_looks_backwards(tmp_path):
    file = meshes.landmark_file(
        tmp_path / "l.yaml", {n: PLACES[n] for n in (8, 27, 30, 36, 45, 48, 54)}
    )
    head = meshes.head(rotation=[0, 1, 0, 0]).save(tmp_path / "a.glb")
    neutral, shapes = load_landmark_basis(head, file)
    assert np.linalg.norm(neutral - anatomy.NEUTRAL, axis=1).mean() < 0.005
    assert shapes[arkit.INDEX["mouthSmileLeft"], 54, 1] > 0.005


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("landmarks: {68: 0}", "unknown landmark '68'"),
        ("landmarks: {Chin: 0}", "unknown landmark 'Chin'"),
        ("landmarks: {8: 99999}", "has only the vertices"),
        ("landmarks: {8: [0, 11, 0]}", "from the mesh; use the scene's unit"),
        ("landmarks: {8: [0, 1]}", "at least 3"),
        ("{mesh: Skn, landmarks: {8: 0}}", "did you mean 'Skin'"),
    ],
)
def test_a_wrong_landmark_file_is_blamed(tmp_path, write, text, message):
    with pytest.raises(FileError, match=rf"l\.yaml:1: .*{message}"):
        load_landmark_basis(meshes.head().save(tmp_path / "a.glb"), write("l.yaml", text))


def test_check_knows_a_landmark_file(run, write):
    assert run("check", write("l.yaml", "mesh: Skin\nlandmarks: {8: 3}"))[1].endswith(
        "valid landmarks file\n"
    )
    assert run("check", write("l.yaml", "landmarks: {8: chin}"))[0] == 2


def test_a_warp_passes_through_its_points_and_keeps_a_similarity():
    rng = np.random.default_rng(0)
    source, target, others = rng.normal(size=(3, 12, 3))
    np.testing.assert_allclose(Warp(source, target)(source), target, atol=1e-9)
    turn = Rotation.from_rotvec([0.3, -1, 2])
    warp = Warp(source[:3], 2 * turn.apply(source[:3]) + 5, softness=0.2)
    np.testing.assert_allclose(warp(others), 2 * turn.apply(others) + 5, atol=1e-4)


def test_automatic_landmarks_lie_near_those_of_a_real_head(data):
    neutral, shapes = load_landmark_basis(data / "ict-facekit" / "head.glb")
    truth = np.load(data / "ict-facekit" / "ict_landmarks68.npz")["neutral"] @ TO_GLTF.T / 100
    assert np.linalg.norm(neutral - (truth - truth[27]), axis=1).mean() < 0.008
    assert (shapes[JAW, [55, 57, 59, *ibug.LOWER_LIP], 2] < -0.02).all()
    assert (shapes[JAW, [49, 51, 53, *ibug.UPPER_LIP], 2] > -0.01).all()
