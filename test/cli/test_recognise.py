import json
from dataclasses import replace

import numpy as np
import pytest
from kit import faces

from face_behaviour.face import ibug
from face_behaviour.files.shipped import shipped

SHAPES = {"grin": faces.SMILE, "scowl": faces.FROWN, "gasp": faces.GASP}


def take(shape, seed=0, **camera):
    acted = faces.acted(
        (0, faces.REST), (0.2, faces.REST), (0.6, shape), (0.9, shape), (1.2, faces.REST), fps=15
    )
    return faces.filmed(acted, seed, noise=0.2, **camera)


@pytest.fixture
def answer(run):
    def answer(*words):
        status, output, errors = run(*words, "--json")
        assert status == 0, errors
        return json.loads(output)

    return answer


@pytest.fixture
def folders(write):
    for label, shape in SHAPES.items():
        for n in range(3):
            write(
                f"takes/{label}/{n}.csv",
                faces.landmark_csv(take(shape * (1 - n / 8), n, flat=True)),
            )
    return "takes"


def test_recognise_finds_the_peak(answer, run, write):
    write("smile.csv", faces.landmark_csv(take(faces.SMILE)))
    result = answer("recognise", "smile.csv")
    assert result["label"] == next(iter(result["scores"])) == "happiness"
    assert 9 <= result["frame"] <= 14
    assert answer("recognise", "smile.csv", "--mode", "static")["label"] == "happiness"
    assert run("recognise", "smile.csv")[1].startswith("happiness")


@pytest.mark.parametrize(
    ("frames", "label", "mode"),
    [(slice(11, 12), "happiness", "static"), (slice(10, 14), "happiness", "static"), (slice(10, None), "happiness", "differential"),
     (np.array([0, 11]), "happiness", "differential"), (slice(0, 1), "neutral", "static"), (slice(0, 4), "neutral", "differential")],
)  # fmt: skip
def test_recognise_reads_any_part_of_a_smile(answer, write, frames, label, mode):
    result = answer(
        "recognise", write("part.csv", faces.landmark_csv(take(faces.SMILE).cut(frames)))
    )
    assert (result["label"], result["mode"]) == (label, mode)


def test_recognise_reads_blendshapes(answer, write):
    smile = faces.acted((0, faces.REST), (0.5, faces.SMILE), (1, faces.SMILE))
    assert (
        answer("recognise", write("weights.csv", faces.weights_csv(smile)))["label"] == "happiness"
    )


def test_a_hidden_upper_face_has_its_brows_estimated(answer, write):
    gasp = take(faces.GASP)
    asked = answer("recognise", write("gasp.csv", faces.landmark_csv(gasp)), "--lower-face")
    gasp.landmarks[:, [*ibug.BROWS, *ibug.EYES]] = np.nan
    assert answer("recognise", write("headset.csv", faces.landmark_csv(gasp))) == asked
    assert asked["label"] == "surprise"
    assert asked["brows"]["inner"] > 0.001


def test_noise_is_unsure(answer, write):
    rest = take(faces.REST)
    noise = replace(rest, landmarks=np.random.default_rng(0).uniform(0, 500, rest.landmarks.shape))
    assert answer("recognise", write("noise.csv", faces.landmark_csv(noise)))["label"] == "unsure"


def test_any_labels_are_learned_from_folders(answer, write, folders):
    assert answer("train-recogniser", folders, "-o", "own.npz")["labels"] == dict.fromkeys(
        SHAPES, 3
    )
    for label, shape in {**SHAPES, "neutral": faces.REST}.items():
        file = write("new.csv", faces.landmark_csv(take(0.9 * shape, seed=9)))
        assert answer("recognise", file, "--model", "own.npz")["label"] == label
    assert answer("evaluate", "recognition", folders, "--model", "own.npz")["accuracy"] == 1


def test_evaluate_reports_each_mode_and_the_raters(answer, run, write, folders):
    rows = [
        [f"takes/{label}/{n}.csv", label, f"s{n}", 90 - 10 * n]
        for label in SHAPES
        for n in range(3)
    ]
    write("takes/rest.csv", faces.landmark_csv(take(faces.REST)))
    write(
        "list.csv",
        faces.table(
            ["file", "label", "subject", "hit_rate"],
            [*rows, ["takes/rest.csv", "neutral", "s0", ""]],
        ),
    )
    result = answer("evaluate", "recognition", "list.csv")
    assert (result["accuracy"], result["balanced_accuracy"], result["folds"]) == (1, 1, 3)
    assert result["confusion"]["grin"] == {"gasp": 0, "grin": 3, "neutral": 0, "scowl": 0}
    assert (
        result["static"].keys()
        == {"accuracy", "balanced_accuracy", "confusion"}
        < result["lower_face"].keys()
    )
    assert result["human_raters"]["accuracy"] == pytest.approx(0.8)
    _, output, errors = run("evaluate", "recognition", folders)
    assert "lower face" in output
    assert "without a subject" in errors
    assert (
        "never answers gasp, grin, scowl"
        in run("evaluate", "recognition", folders, "--model", "built-in")[2]
    )


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["train-recogniser", "one", "-o", "m.npz"], "two labels or more, not only 'grin'"),
        (["train-recogniser", "one", "-o", "m.csv"], "unknown suffix"),
        (["evaluate", "recognition", "one"], "two labels or more"),
        (["recognise", "one/grin/a.csv", "--model", "m.npz"], "m.npz"),
        (["recognise", "markers.csv"], "needs the 68 of iBUG"),
    ],
)
def test_a_mistake_is_one_line(run, write, tmp_path, words, problem):
    write("one/grin/a.csv", faces.landmark_csv(take(faces.SMILE)))
    write(
        "markers.csv",
        "time,Chin_x,Chin_y,Nose_x,Nose_y,Brow_x,Brow_y\n0,1,2,3,4,5,6\n1,1,2,3,4,5,6\n",
    )
    status, output, errors = run(*words)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert problem in errors
    assert not list(tmp_path.glob("m.*"))


def test_check_tells_a_recogniser_from_a_graph(answer):
    files = [shipped("synthetic_recogniser.npz"), shipped("synthetic_graph.npz")]
    assert [file["kind"] for file in answer("check", *files)["files"]] == ["recogniser", "graph"]
