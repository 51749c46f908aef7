"""Labels, label lists and manifests, as people type them and as their tools export them."""

import pytest
from kit import faces

from face_behaviour.core.errors import FileError
from face_behaviour.graph.model import MotionGraph
from face_behaviour.recordings import label_list
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.spelling import respelled

TAKE = faces.acted((0, faces.REST), (3, faces.SMILE))


def spelled(*labels, trained=()):
    clips = respelled([Clip("take", (label,), TAKE) for label in labels], trained)
    return [clip.labels[0] for clip in clips]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        *((slip, "happiness") for slip in ("happiness.", "happiness!", "'happiness", "happyness")),
        *((slip, "happiness") for slip in ("hapiness", "happines", "\ufeffhappiness", "hapiness.")),
        *(("suprise", "surprise"), ("agner", "anger"), ("nuetral", "neutral")),
        *((slip, "big_smile") for slip in ("big smile", "big-smile", "bigsmile", "big\xa0 smile")),
        *(("\u201cwink\u201d", "wink"), ("wi\u200bnk", "wink"), ("wink,", "wink")),
        ("\uff57\uff49\uff4e\uff4b", "wink"),
    ],
)
def test_a_plain_slip_is_put_right_and_named(caplog, slip, meant):
    assert spelled(slip, "big_smile", "big_smile", "wink", "wink")[0] == meant
    assert caplog.messages == [f"acted: the label {slip!r} is taken for {meant!r}"]


@pytest.mark.parametrize(
    ("label", "near"),
    [
        *(("thniking", "thinking"), ("thinkng", "thinking"), ("thinking?", "thinking")),
        *(("colere", "colère"), ("suprize", "surprise"), ("feer", "fear"), ("angr", "anger")),
        *(("surprised", "surprise"), ("appiness", "happiness"), ("happ1ness", "happiness")),
        *(("anget", "anger"), ("fer", "fear"), ("thinkinh", "thinking")),
    ],
)
def test_a_near_miss_that_may_be_meant_is_named_and_kept(caplog, label, near):
    assert spelled(label, near, near)[0] == label
    assert caplog.messages == [
        f"acted: the label {label!r} is nearly {near!r}, but is trained apart from it"
    ]


@pytest.mark.parametrize(
    "labels",
    [
        "smile1 smile2 smile11 smile1_1 smilea smileb smile+ smile- happiness2 happiness_l",
        "wink_left wink_right wink_l wink_r wink blink smile smirk aa ah oh ou :) ;) :p ;p 1.5 15",
        "sad mad happy unhappy sadness madness anger danger angry fear tear contempt content",
        "squintl squintr surprised disgusted natural hmm... 笑 哭 😀 😢",
    ],
)
def test_labels_that_differ_on_purpose_are_left_alone(caplog, labels):
    assert spelled(*labels.split()) == labels.split()
    assert not caplog.messages


def test_the_labels_of_a_graph_decide_and_never_change():
    trained = ("big smile", "hapiness")
    assert spelled("big_smile", "big_smile", "hapiness", trained=trained) == [
        *("big smile", "big smile", "hapiness")
    ]


def test_a_slip_in_a_manifest_or_a_folder_makes_no_new_label(write, run):
    write("takes/Big_Smile./1.csv", faces.weights_csv(TAKE))
    rows = "".join(f"takes/Big_Smile./1.csv,{label}\n" for label in ("happiness.", "big smile;"))
    status, _, errors = run("train", write("list.csv", "file,label\n" + rows), "-o", "g.npz")
    assert (status, "'happiness.' is taken for 'happiness'" in errors) == (0, True)
    assert run("train", "takes", "--extend", "g.npz", "-o", "g.npz")[0] == 0
    assert MotionGraph.load("g.npz").labels == ("neutral", "big smile", "happiness")


@pytest.mark.parametrize(
    "content",
    [
        "0.5 1.0 big smile\n2 2.5 fear\n",
        "```csv\n0.5s,1s,big smile\n00:00:02,00:02.5,fear\n```\n",
        "big smile;0,5;1\nfear;2;2,5\n",
        "onset\tduration\ttrial_type\n0.5\t0.5\tbig smile\n2\t0.5\tfear\n",
        "Start (ms),End (ms),Emotion\n500,1000,big smile\n2000,2500,fear\n",
        "label,start_frame,end_frame\nbig smile,15,30\nfear,60.0,75\n",
        "face\t\t00:00:00.500\t0.5\t00:00:01.000\t1.0\t00:00:00.500\t0.5\tbig smile\n"
        "face\t\t00:00:02.000\t2.0\t00:00:02.500\t2.5\t00:00:00.500\t0.5\tfear\n",
        "face\t500\t1000\tbig smile\ttake.eaf\nface\t2000\t2500\tfear\ttake.eaf\n",
        "Begin Time - ss.msec\tEnd Time - ss.msec\tDuration - ss.msec\tface\n"
        "0.5\t1.0\t0.5\tbig smile\n2.0\t2.5\t0.5\tfear\n",
    ],
)
def test_a_label_list_in_other_forms(write, content):
    clip = label_list.cut(TAKE, write("labels.txt", content))
    assert (clip.labels, clip.spans) == (("big smile", "fear"), ((15, 30), (60, 75)))


def test_labels_that_overlap_a_little_meet_half_way_and_one_may_be_a_point(write):
    clip = label_list.cut(TAKE, write("labels.txt", "0,1.1,a\n0.9,2.1,b\n1.9,2.5,c\n2.8,2.8,d\n"))
    assert clip.spans == ((0, 30), (30, 60), (60, 75), (84, 84))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("about 0.5,1,a\n2,3,b\n", ":1: the row must be a start"),
        ("0,2,a\n1,1,b\n", ":2: the label overlaps"),
        ("face\t0.5\t1.0\ta\nwords\t2.0\t2.5\tb\n", "the tiers face, words; export one"),
        ("Begin Time - msec,End Time - msec,face,words\n500,900,a,b\n", "no column named label"),
        ("start,end,label\n0,5,1,5,a\n", "decimal commas"),
    ],
)
def test_a_label_list_that_could_be_misread_is_refused(write, content, message):
    with pytest.raises(FileError, match=message):
        label_list.cut(TAKE, write("labels.txt", content))


def test_frames_of_a_manifest_may_be_grouped_by_thousands(write):
    rows = "".join(f"{frame / 30},0\n" for frame in range(1300))
    write("take.csv", "timestamp,jawOpen\n" + rows)
    header = "file;label;peak_frame\n"
    (clip,) = read_clips(write("list.csv", header + "take.csv;a -> b;20,000 > 1.200\n"))
    assert (clip.labels, clip.peaks) == (("a", "b"), (20, 1200))
    with pytest.raises(FileError, match=r"list.csv:2: a frame may be 1 or 1000"):
        read_clips(write("list.csv", header + "take.csv;a;1,000\n"))


@pytest.mark.parametrize(
    "row",
    ["#DIV/0!,1,joy", "#WERT!,#WERT!,joy", "#N/A,1,joy", "####,1,joy", "NA,NA,joy", "0,1,#REF!"],
)
@pytest.mark.parametrize("above", ["# a comment, on, it", "start,end,label"])
def test_a_spreadsheets_error_in_a_label_list_is_no_comment_and_no_title(write, row, above):
    with pytest.raises(FileError, match="labels.csv:3: the row must be"):
        label_list.cut(TAKE, write("labels.csv", f"####\n{above}\n{row}\n2,2.5,b\n"))


def test_a_spreadsheets_error_in_a_manifest_is_no_label(write):
    with pytest.raises(FileError, match="list.csv:2: the label is '#N/A'"):
        read_clips(write("list.csv", "file,label\n1.csv,#N/A\n"))
