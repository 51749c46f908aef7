"""`train`, `convert` and `evaluate graph`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from kit import faces

from face_behaviour.face import anatomy
from face_behaviour.files.shipped import shipped
from face_behaviour.graph.model import MotionGraph
from face_behaviour.recordings.read import read_recording


@pytest.fixture
def takes(write):
    for clip in faces.filmed_clips(actors=1)[:3]:
        write(f"takes/{clip.labels[0]}/one.csv", faces.landmark_csv(clip.recording))


def test_train_sums_up_each_label_and_region_and_its_graph_animates(run, takes):
    status, output, errors = run("train", "takes", "-o", "g.npz")
    assert (status, errors) == (0, "")
    assert all(word in output for word in ("happiness", "sadness", "brows", "jaw", "3 clips"))
    assert run("animate", "sadness", "--graph", "g.npz", "-o", "a.csv")[0] == 0


def test_a_graph_is_extended_in_place_from_the_projects_own_csv(run, takes, write):
    run("train", "takes", "-o", "g.npz")
    Path("more/smirk").mkdir(parents=True)
    run("animate", "contempt", "-o", "more/smirk/a.csv", "--seed", 1)
    result = json.loads(run("train", "more", "--extend", "g.npz", "-o", "g.npz", "--json")[1])
    assert list(result["labels"]) == ["happiness", "sadness", "smirk", "surprise"]
    assert "smirk" in MotionGraph.load("g.npz").labels


def test_a_failed_train_leaves_the_old_file_whole(run, takes, write):
    old = write("g.npz", b"the old graph")
    write("takes/anger/broken.csv", "timestamp,jawOpen\n0,wide\n")
    status, _, errors = run("train", "takes", "-o", "g.npz")
    assert (status, old.read_bytes()) == (2, b"the old graph")
    assert "broken.csv:2" in errors


def test_the_report_is_one_page_with_every_peak_and_labels_stay_text(run, takes):
    Path("takes/sadness").rename("takes/<b>$\\sad$")
    assert run("train", "takes", "-o", "g.npz", "--report", "r.html")[0] == 0
    page = Path("r.html").read_text()
    assert re.findall(r'src="(\w+):', page) == ["data"] * 5  # three peaks and two plots
    assert "<b>" not in page


def test_convert_takes_the_head_out_of_the_landmarks_and_solves_the_weights(run, write):
    acted = faces.acted((0, faces.REST), (1, faces.SMILE))
    write("in.csv", faces.landmark_csv(faces.filmed(acted, turn=0.3)))
    assert run("convert", "in.csv", "-o", "out.csv")[0] == 0
    out = read_recording("out.csv")
    assert out.landmarks == pytest.approx(faces.RIG.landmarks(acted.weights), abs=1e-5)
    assert out.weights == pytest.approx(acted.weights, abs=0.15)
    assert 0.05 < np.abs(out.angles[:, :3]).max(axis=0).min() < np.abs(out.angles).max() <= 0.301


def test_the_projects_own_csv_survives_convert_unchanged(run):
    run("animate", "thinking", "fear", "-o", "a.csv", "--seed", 1)
    run("convert", "a.csv", "-o", "b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


def test_real_clips_come_back_within_the_targets_as_the_dump_confirms(run, data):
    manifest = data / "pedfe" / "seventy.csv"
    figures = json.loads(run("evaluate", "graph", manifest, "--json", "--dump", "dump")[1])
    assert (figures["clips"], figures["poses"]) == (70, 2374)
    assert figures["node_compression"] >= 0.75
    assert figures["shared_nodes"] >= 0.15
    assert figures["error_percent"] <= 0.25
    assert figures["raw_error_percent"] <= 0.60
    assert figures["velocity_angle_percent"] <= 12
    assert figures["duration_error_frames"] == 0
    assert figures["graph_bytes"] <= 650_000

    errors = []
    for made in Path("dump").glob("*.synthesised.csv"):
        one, other = (
            read_recording(str(made).replace("synthesised", s)).landmarks
            for s in ("synthesised", "cleaned")
        )
        assert np.linalg.norm(other[0, 0] - other[0, 16]) == pytest.approx(anatomy.WIDTH, rel=0.01)
        errors.append(np.linalg.norm((one - other)[..., 1:], axis=2).mean() / anatomy.WIDTH)
    assert (len(errors), 100 * np.mean(errors)) == (
        70,
        pytest.approx(figures["error_percent"], abs=0.002),
    )


def test_at_the_thesis_compression_real_clips_still_come_back(run, data):
    manifest = data / "pedfe" / "seventy.csv"
    figures = json.loads(run("evaluate", "graph", manifest, "--json", "--compression", 0.948)[1])
    assert figures["node_compression"] == pytest.approx(0.948, abs=0.005)
    assert figures["shared_nodes"] >= 0.15
    assert figures["error_percent"] <= 0.40
    assert figures["duration_error_frames"] == 0


def test_converted_frames_train_with_the_region_file_that_made_them(run, takes):
    regions = ["--regions", shipped("regions/thesis23.yaml")]
    Path("few/happiness").mkdir(parents=True)
    run("convert", "takes/happiness/one.csv", "-o", "few/happiness/one.csv", *regions)
    assert run("train", "few", "-o", "g.npz", *regions)[0] == 0
    assert "valid choices: .npz" in run("train", "few", "-o", "g.csv", *regions)[2]


def test_convert_and_solve_say_what_they_cannot_make_good(run, write):
    markers = write("m.csv", "time,A_x,A_y,B_x,B_y,C_x,C_y\n0,1,2,3,4,5,9\n0.1,1,2,3,5,5,9\n")
    assert "blendshapes stay at 0" in run("convert", markers, "-o", "m.fap")[2]
    gap = write("g.csv", "time,jawOpen\n0,0\n0.4,\n0.8,\n1.2,1\n")
    assert "written to a .csv" in run("convert", gap, "-o", "g.glb", "--to", "facs")[2]
    flat = faces.filmed(faces.acted((0, faces.REST), (2, faces.SMILE)), flat=True)
    flat.landmarks[10:40] = np.nan
    write("flat.csv", faces.landmark_csv(flat))
    assert "tracking failed for 1.0 s" in run("convert", "flat.csv", "-o", "o.csv")[2]
    assert (
        "outside a picture of 32 by 24"
        in run("solve", "flat.csv", "-o", "o.csv", "--size", 32, 24)[2]
    )


def test_a_fap_file_keeps_an_expression_between_slow_and_uneven_frames(run, write):
    rows = "".join(f"{time},{int(time == 2.4)}\n" for time in (0, 1, 2, 2.4, 2.8, 4, 5))
    run("convert", write("a.csv", "time,jawOpen\n" + rows), "-o", "a.fap")
    assert read_recording("a.fap").weights.max() > 0.8
