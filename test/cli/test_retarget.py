import io
import json

import numpy as np
import pytest
from click.testing import CliRunner
from kit import faces, meshes

from face_behaviour.avatars.retargeting.animation import principal_poses
from face_behaviour.avatars.retargeting.bezier import BezierSurface
from face_behaviour.avatars.retargeting.markers import MarkerFit
from face_behaviour.cli.retarget import retarget
from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.face import anatomy, arkit, ibug
from face_behaviour.face.frame import Frame
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.files.gltf import Gltf
from face_behaviour.recordings.formats.frames import write as write_csv

VERTICES, TRIANGLES, PLACES = meshes.mask()
REST = VERTICES[PLACES]
OPEN = anatomy.SHAPES[arkit.INDEX["jawOpen"]]
SMILE = anatomy.SHAPES[arkit.starting("mouthSmile")].sum(axis=0)


def recorded(rest, *moves, angles=(0, 0, 0, 0, 0)):
    """This package's frames, from rest through displacements (68, 3)."""
    stream, poses = io.BytesIO(), [rest, *(rest + move for move in moves)]
    write_csv(
        [Frame(n / 10, p, np.zeros(52), np.array(angles, float)) for n, p in enumerate(poses)],
        stream,
    )
    return stream.getvalue()


@pytest.fixture
def play(tmp_path, write):
    """Runs the command, and returns its result and the displacements of the vertices at a frame."""

    def play(model, recording, *more, places=None, output="out.glb"):
        mesh = model.save(tmp_path / "mesh.glb") if isinstance(model, meshes.Model) else model
        take = write("take.csv", recording) if isinstance(recording, bytes | str) else recording
        if places is not False:
            more += ("--landmarks", meshes.landmark_file(tmp_path / "l.yaml", places))
        words = [take, "--mesh", mesh, "-o", tmp_path / output, "--json", *more]
        result = CliRunner().invoke(retarget, list(map(str, words)), catch_exceptions=False)
        rest = Mesh(mesh).vertices
        return json.loads(
            result.stdout
        ), lambda frame: meshes.played(tmp_path / output, frame) - rest

    return play


def test_the_skin_passes_through_its_landmarks_and_the_rest_stays(play):
    result, moved = play(meshes.head(()), recorded(REST, SMILE, OPEN))
    assert (result["frames"], result["targets"], result["bones"]) == (3, 2, 0)
    for frame, expected in enumerate([0 * SMILE, SMILE, OPEN]):
        np.testing.assert_allclose(moved(frame)[PLACES], expected, atol=0.001)
    assert not moved(2)[-12:].any()  # the eyeballs
    assert np.abs(moved(2)[: len(VERTICES)][VERTICES[:, 2] > 0.04]).max() < 0.001


@pytest.mark.parametrize("gap", [0.0002, 0.0])
@pytest.mark.parametrize("places", [None, False], ids=["placed", "automatic"])
def test_the_lips_part_even_where_their_edges_share_a_place(play, gap, places):
    drop = play(meshes.head((), gap=gap), recorded(REST, OPEN), places=places)[1](1)[
        : len(VERTICES), 2
    ]
    middle = (np.abs(VERTICES[:, 1]) < 0.013) & (np.abs(VERTICES[:, 2] - meshes.SEAM) < 0.007)
    upper = VERTICES[:, 2] > meshes.SEAM - 0.0001
    assert drop[middle & upper].min() > -0.003
    assert drop[middle & ~upper].max() < -0.024


def test_lower_teeth_follow_the_chin_and_a_loose_brow_the_skin(play):
    model = meshes.head(())
    ball = model.mesh(meshes.BALL / 4, meshes.BALL_TRIANGLES)
    for name, at in {
        "Upper": REST[51] - [0.015, 0, 0],
        "Lower": REST[57] - [0.015, 0, 0],
        "Brow": REST[24],
    }.items():
        model.node(name, 0, mesh=ball, translation=(at @ TO_GLTF).tolist())
    raised = np.isin(np.arange(68), ibug.BROWS)[:, None] * [0, 0, 0.008]
    upper, lower, brow = (
        play(model, recorded(REST, OPEN + raised))[1](1)[-18:].reshape(3, 6, 3).mean(axis=1)
    )
    np.testing.assert_allclose([upper, lower, brow], [[0, 0, 0], OPEN[8], raised[24]], atol=0.001)


def test_movement_takes_the_meshs_size_proportions_and_direction(play):
    model = meshes.head((), scale=[150, 100, 100], rotation=[0, 1, 0, 0])
    corner = play(model, recorded(REST, SMILE))[1](1)[PLACES[54]]
    np.testing.assert_allclose(corner, SMILE[54] * [-100, -150, 100], rtol=0.2)


def test_blendshapes_move_a_mesh_from_their_zero_and_rest_picks_another_frame(play):
    take = faces.weights_csv(faces.acted((0, faces.SMILE), (0.2, faces.REST), fps=10))
    assert play(meshes.head(()), take)[1](0)[PLACES[54], 2] > 0.005
    assert play(meshes.head(()), take, "--rest", 0)[1](2)[PLACES[54], 2] < -0.005


def test_named_markers_need_only_some_places(play):
    marks = {
        "Nose": 30,
        "EyeR": 36,
        "EyeL": 45,
        "Chin": 8,
        "Top": 51,
        "Bottom": 57,
        "LipL": 54,
        "LipR": 48,
    }
    points = (np.array([REST, REST + OPEN])[:, list(marks.values())] @ TO_GLTF * 100).reshape(2, -1)
    take = faces.table([f"{name}_{axis}" for name in marks for axis in "xyz"], points)
    places = {name: PLACES[marks[name]] for name in ("Nose", "EyeR", "EyeL", "Chin")}
    moved = play(meshes.head(()), take, places=places)[1](1)
    np.testing.assert_allclose(
        moved[PLACES[list(marks.values())]], OPEN[list(marks.values())], atol=0.001
    )
    assert moved[PLACES[66], 2] - moved[PLACES[62], 2] < -0.02
    with pytest.raises(FaceBehaviourError, match="say where 3 or more.*Nose, EyeR"):
        play(meshes.head(()), take, places=False)


def test_a_meshs_own_targets_and_animations_stay(play, tmp_path):
    model = meshes.head(("jawOpen",))
    sampler = {"input": model.accessor([0, 1]), "output": model.accessor([0.25, 0.5])}
    model.add(
        "animations",
        samplers=[sampler],
        channels=[{"sampler": 0, "target": {"node": 1, "path": "weights"}}],
    )
    play(model, recorded(REST, SMILE))
    written = Gltf(tmp_path / "out.glb")
    assert written.tree["meshes"][0]["extras"]["targetNames"] == ["jawOpen", "retarget_0"]
    old = written.tree["animations"][1]
    output = old["samplers"][old["channels"][0]["sampler"]]["output"]
    assert written.accessor(output).ravel().tolist() == [0.25, 0, 0.5, 0]


def around(landmark, weight):
    return weight * (np.linalg.norm(VERTICES - REST[landmark], axis=1) < 0.002)


def test_a_bone_follows_its_landmark_by_its_movement_over_the_summed_weights(play, tmp_path):
    bones = {"Brow": ("Head", around(24, 0.4)), "Tip": ("Brow", around(24, 0.1))}
    bones |= {"Corner": ("Head", around(54, 0.6)), "Cheek": ("Head", around(54, 0.3))}
    move = SMILE + np.isin(np.arange(68), ibug.BROWS)[:, None] * [0, 0, 0.008]
    result, moved = play(meshes.boned(bones), recorded(REST, move))
    assert (result["bones"], result["targets"]) == (3, 0)
    found = {
        key[0]: TO_GLTF @ v[1]
        for key, v in meshes.tracks(tmp_path / "out.glb").items()
        if key[1] == "translation"
    }
    np.testing.assert_allclose(found["Brow"], move[24] / 0.5, atol=1e-5)
    np.testing.assert_allclose(found["Corner"], move[54] / 0.6, atol=1e-5)
    np.testing.assert_allclose(found["Cheek"], found["Corner"] * 0.3, atol=1e-5)
    np.testing.assert_allclose(moved(1)[PLACES[24]], move[24], atol=1e-5)


def test_a_lip_bone_adds_only_what_its_jaw_leaves_in_a_scaled_armature(play):
    bones = {"Jaw": ("Head", around(8, 1.0) + around(57, 0.3)), "Lip": ("Jaw", around(57, 0.7))}
    moved = play(meshes.boned(bones, scale=[2, 2, 2]), recorded(REST, OPEN))[1](1)
    np.testing.assert_allclose(moved[PLACES[[8, 57]]], 2 * OPEN[[8, 57]], atol=1e-5)


def test_a_skeleton_with_no_facial_bone_gets_morph_targets_and_turns_its_head(play, tmp_path):
    model = meshes.boned({"Hat": ("Head", 1.0 * (VERTICES[:, 2] > 0.05))})
    result, _ = play(model, recorded(REST, SMILE, angles=(0.2, 0, 0, 0, 0)))
    assert (result["bones"], result["targets"]) == (0, 1)
    turn = meshes.tracks(tmp_path / "out.glb")["Head", "rotation"][1]
    np.testing.assert_allclose(turn, [0, np.sin(0.1), 0, np.cos(0.1)], atol=1e-6)


def test_bezier_triangles_pass_through_their_sites_keep_a_plane_and_end_at_the_border():
    rng = np.random.default_rng(0)
    sites = np.mgrid[-3:4, -3:4].reshape(2, -1).T + rng.uniform(-0.2, 0.2, (49, 2))
    border, inner = (
        6.0 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]),
        rng.uniform(-1.5, 1.5, (20, 2)),
    )
    surface = BezierSurface(sites, border, np.vstack([sites, inner, [[5.999, 0], [9, 0]]]))
    values, plane = rng.normal(size=(49, 3)), rng.normal(size=(2, 3))
    np.testing.assert_allclose(surface(values)[:49], values, atol=1e-9)
    np.testing.assert_allclose(surface(values)[-2:], 0, atol=0.001)
    np.testing.assert_allclose(surface(sites @ plane + 1)[49:-2], inner @ plane + 1, atol=1e-9)


def test_lids_without_markers_stay_on_their_eyeballs(play):
    marks = [19, 24, 30, 48, 54]
    points = (np.array([REST, REST + [0, 0, 0.005]])[:, marks] @ TO_GLTF).reshape(2, -1)
    take = faces.table([f"m{mark}_{axis}" for mark in marks for axis in "xyz"], points)
    moved = play(meshes.head(()), take, places={f"m{mark}": PLACES[mark] for mark in marks})[1](1)
    np.testing.assert_allclose(moved[PLACES[[19, 24]], 2], 0.005, atol=0.0005)
    assert np.abs(moved[PLACES[list(ibug.EYES)]]).max() < 0.001


def test_components_are_as_few_as_the_tolerance_allows():
    rng = np.random.default_rng(0)
    moves = (
        rng.normal(size=(50, 3)) @ rng.normal(size=(3, 30)) + rng.normal(0, 1e-4, (50, 30))
    ).reshape(50, 10, 3)
    poses, weights = principal_poses(moves, 0.01)
    assert (len(poses), np.abs(weights).max()) == (3, 1)
    np.testing.assert_allclose(np.tensordot(weights, poses, 1), moves, atol=0.001)


def flat():
    model = meshes.Model()
    model.node("Wall", mesh=model.mesh(VERTICES * [0, 1, 1] @ TO_GLTF, TRIANGLES))
    return model


@pytest.mark.parametrize(
    ("model", "more", "keys", "message"),
    [
        (meshes.head, [], {"output": "out.csv"}, "unknown suffix"),
        (meshes.head, [], {"output": "mesh.glb"}, "already an input"),
        (meshes.head, ["--rest", 2], {}, "its frames are 0 to 1"),
        (meshes.head, [], {"places": dict.fromkeys(range(8), 5)}, "all in one place"),
        (flat, [], {"places": False}, "no face was found.*--landmarks"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_output(play, tmp_path, model, more, keys, message):
    with pytest.raises(FaceBehaviourError, match=message):
        play(model(), recorded(REST, SMILE), *more, **keys)
    assert not list(tmp_path.glob("*out*"))


@pytest.mark.parametrize("placed", [True, False], ids=["placed", "automatic"])
def test_a_real_heads_landmarks_recover_half_of_its_faces_motion(play, data, placed):
    head = data / "ict-facekit" / "head.glb"
    mesh, known = Mesh(head), np.load(data / "ict-facekit" / "ict_landmarks68.npz")
    rest, deltas = (known[key] @ TO_GLTF.T / 100 for key in ("neutral", "deltas"))
    shapes = np.array(arkit.target_indices(list(map(str, known["names"]))))
    expressions = [("mouthSmile",), ("jawOpen",), ("browInnerUp", "browOuterUp")]
    moves = [deltas[np.isin(shapes, arkit.starting(*e))].sum(axis=0) for e in expressions]
    places = dict(enumerate((rest @ TO_GLTF).tolist())) if placed else False
    _, moved = play(head, recorded(rest, *moves), places=places)
    # The skin in front of the ears, from the chin to a forehead as high as the nose is long.
    forward, _, up = mesh.vertices[mesh.parts[0].rows].T
    hairline = 2 * rest[list(ibug.BROWS), 2].max() - rest[33, 2]
    skin = np.flatnonzero((forward > rest[0, 0]) & (up >= rest[8, 2]) & (up < hairline))
    for frame, expression in enumerate(expressions, 1):
        truth = sum(mesh.shape(shape) for shape in arkit.starting(*expression))[skin]
        missed = np.linalg.norm(moved(frame)[skin] - truth, axis=1).sum()
        assert missed < 0.5 * np.linalg.norm(truth, axis=1).sum()


OPTICAL = """
name: optical
regions:
  upper: [Leyebrow_M, Reyebrow_M, Leyebrow_Inside, Reyebrow_Inside, ForeHead_M, NoseTop, NoseHead, Leye_Outside, Reye_Outside]
  lower: [Mouth_Up, Mouth_Down, Mouth_Lend, Mouth_Rend, Chin]
anchors: [NoseTop, NoseHead, Leye_Outside, Reye_Outside]
matches: {Leyebrow_M: 24, Reyebrow_M: 19, NoseHead: 30, Leye_Outside: 45, Reye_Outside: 36, Mouth_Up: 51, Mouth_Down: 57, Mouth_Lend: 54, Mouth_Rend: 48}
"""
# This file's L and R are the picture's.
PAINTED = """
name: painted
regions: {upper: [DL2, BL2, BR2, DR2], lower: [CL4, BL4, BR4, CR4, BL5, BR5, CL7, BL7, A7, BR7, CR7, A8]}
matches: {DL2: 18, BL2: 21, BR2: 22, DR2: 25, BL7: 48, A7: 51, BR7: 54, A8: 57}
"""


@pytest.mark.parametrize(
    ("name", "regions", "frames", "landmark"),
    [("EyebrowsMoCap.csv", OPTICAL, 902, 24), ("Subject_01.csv", PAINTED, 1714, 54)],
    ids=["optical", "painted"],
)
def test_real_markers_play_on_a_real_head(
    play, data, write, tmp_path, name, regions, frames, landmark
):
    head, more = (
        data / "ict-facekit" / "head.glb",
        ("--regions", write("r.yaml", regions), "--fps", 24),
    )
    result, _ = play(head, data / "markers" / name, *more, places=False)
    assert result["frames"] == frames
    written, mesh = Gltf(tmp_path / "out.glb"), Mesh(head)
    targets = written.tree["meshes"][0]["primitives"][0]["targets"][51:]
    offsets = np.array([written.accessor(target["POSITION"]) for target in targets])
    weights = meshes.tracks(tmp_path / "out.glb")["Skin", "weights"][:, 51:]
    vertex = MarkerFit(mesh, anatomy.NEUTRAL).places[landmark]
    assert 0.005 < np.ptp(weights @ offsets[:, vertex, 1]) < 0.03
    assert np.abs(np.tensordot(weights[::10], offsets, 1)).max() < 0.03
    assert not offsets[
        :, mesh.vertices[mesh.parts[0].rows, 0] < -0.03
    ].any()  # the back of the head
