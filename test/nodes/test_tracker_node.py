import io
from array import array

import numpy as np
import pytest

pytest.importorskip("mediapipe")

from geometry_msgs.msg import Point, PointStamped
from kit import film
from kit.examples import ada_text
from kit.live import PATIENCE, seconds
from PIL import Image as Picture
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.face.frame import ANGLES
from face_behaviour.nodes.camera_feed import CameraFeed
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.host import to_header

PAIR = film.scene((film.portrait(), 0, 40), (film.portrait(size=200), 260, 60))


def raw(image, padding=0):
    height, width, _ = image.shape
    rows = np.pad(image[..., ::-1].reshape(height, -1), ((0, 0), (0, padding)))
    data = array("B", rows.tobytes())
    return Image(width=width, height=height, encoding="bgr8", step=rows.shape[1], data=data)


def jpeg(image, keep=None):
    Picture.fromarray(image).save(stream := io.BytesIO(), "JPEG")
    return CompressedImage(format="jpeg", data=array("B", stream.getvalue()[:keep]))


def listen(ros):
    ros.listen("faces", message_type=msg.Faces)
    ros.listen("attended_at", message_type=PointStamped)
    return ros.heard["faces"], ros.heard["attended_at"]


def show(ros, image, stamp, topic="camera"):
    """Publish an image, best-effort, and return its faces."""
    image.header = to_header(stamp)
    image.header.frame_id = "lens"
    ros.publish(topic, image, profile=qos.SENSORS)
    return ros.first("faces", lambda faces: faces.header == image.header)


def test_the_node_follows_a_film_survives_bad_images_and_skips_to_the_newest(ros):
    heard, targets = listen(ros)
    process = ros.start("tracker", skin_points=True)
    truth = {name: values[:25] for name, values in film.performance().items()}
    images = [raw(image, padding=7) for image in film.render(truth, height=300)]
    answers = [show(ros, image, 1 + n) for n, image in enumerate(images)]
    assert len({face.id for answer in answers for face in answer.faces}) == 1
    assert (answers[0].width, answers[0].height) == (480, 300)
    assert len(answers[0].faces[0].extra_xy) == 2 * len(answers[0].faces[0].extra_names) == 14
    points = np.array([answer.faces[0].xyz for answer in answers]).reshape(-1, 68, 3)
    assert np.corrcoef(truth["jaw"], points[:, 66, 1] - points[:, 62, 1])[0, 1] > 0.9
    assert np.corrcoef(truth["left"], points[:, 27, 0])[0, 1] > 0.95
    assert ros.until(lambda: targets)[-1].point.y < 0  # right of the image's centre
    assert targets[-1].header.frame_id == ""

    for bad, warning in (
        (Image(), "the image is empty"),
        (Image(width=64, height=64, encoding="32FC1"), "unknown image encoding"),
        (Image(width=64, height=64, encoding="rgb8", step=192, data=b"short"), "has 5 bytes"),
    ):
        ros.publish("camera", bad)
        ros.logged(process, warning)
    assert len(show(ros, images[-1], 50).faces) == 1

    heard.clear()
    for n in range(100):
        images[-1].header = to_header(100 + n)
        ros.publish("camera", images[-1])
    empty = raw(film.scene(height=300))
    empty.header = to_header(200)
    with ros.stream("camera", empty, 5):  # the burst may have filled the transport's buffers
        ros.first("faces", lambda faces: seconds(faces) == 200)
    assert len(heard) < 100
    assert [seconds(faces) for faces in heard] == sorted(map(seconds, heard))
    assert heard[-1].faces == []
    assert process.stop() == 0


def test_composed_it_finds_the_topic_s_type_and_looks_at_the_attended_face(ros):
    _, targets = listen(ros)
    process = ros.start("composed", camera="eye", field_of_view=1)
    ros.logged(process, "watching")
    ros.publish("eye", jpeg(PAIR, keep=2000))
    ros.logged(process, "corrupt")
    small = max(show(ros, jpeg(PAIR), 1, "eye").faces, key=lambda face: face.xyz[0])
    assert len(small.extra_xy) == len(small.extra_names) == 0
    with ros.stream("eye", jpeg(PAIR), 10):
        assert ros.first("attended_at").point.y > 0
        ros.publish("attention", String(data=small.id), profile=qos.LATCHED)
        ros.until(lambda: targets[-1].point.y < 0)
    assert process.stop() == 0


def test_look_at_holds_while_the_tracker_sees_a_face_and_then_gives_way_to_it(ros, write):
    _, targets = listen(ros)
    ros.listen("head")
    camera = ros.node.create_publisher(CompressedImage, "eye", qos.SENSORS)
    image = jpeg(film.scene((film.portrait(), 0, 40)))
    ros.node.create_timer(0.1, lambda: camera.publish(image))
    still = write("still.yaml", ada_text(life={"gaze": 0, "glances": 0, "sway": 0, "idle": False}))
    ros.start("composed", camera="eye", character=still, voice=False, rate=20)

    def faces(point):
        yaw = pytest.approx(np.arctan2(point.y, point.x), abs=0.03)
        return ros.heard["head"] and ros.heard["head"][-1].position[0] == yaw

    ros.until(lambda: targets and faces(targets[-1].point))
    assert targets[-1].point.y > 0.15 * targets[-1].point.x
    ros.publish("look_at", PointStamped(point=(asked := Point(x=1.0, y=-0.5))))
    ros.until(lambda: faces(asked))
    targets.clear()
    ros.until(lambda: len(targets) > 5)
    assert faces(asked)
    ros.publish("look_at", PointStamped())
    ros.until(lambda: faces(targets[-1].point))
    assert ros.node.count_publishers("look_at") == 1


def test_a_camera_in_the_head_adds_its_turn_and_ids_differ_between_runs(ros):
    heard, targets = listen(ros)
    process = ros.start("tracker", mount="head", camera="eye/compressed")
    ros.start("tracker", f"{ros.namespace}/again", camera=f"{ros.namespace}/eye/compressed")
    ros.listen("again/faces", message_type=msg.Faces)
    broken = JointState(name=ANGLES, position=[np.nan] * 5)
    ros.publish("head", broken)
    ros.logged(process, "not finite")
    ros.publish("head", JointState(name=ANGLES, position=[0.8, 0.0, 0.0, 0.4, 0.0]))
    image, others = jpeg(film.scene((film.portrait(), 120, 40))), ros.heard["again/faces"]
    with ros.stream("eye/compressed", image, 10):
        ros.until(lambda: len(targets) > 1 and heard and others)
    assert np.arctan2(targets[-1].point.y, targets[-1].point.x) == pytest.approx(0.8, abs=0.03)
    assert heard[0].faces[0].id != others[0].faces[0].id


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"field_of_view": 60}, "0.1 to 3 radians"),
        ({"camera": "faces"}, "error: tracker: cannot use faces for Image: it has another type"),
    ],
)
def test_a_wrong_parameter_is_one_line(ros, wrong, message):
    process = ros.start("tracker", **wrong)
    assert process.popen.wait(PATIENCE) == 2
    assert message in process.output


def test_it_reports_images_as_its_rate_and_warns_while_none_come(ros):
    listen(ros)
    ros.start("tracker", mount="head")
    ros.start("animator", rate=10)
    _, values = ros.report(
        "tracker", lambda s, v: "no images come" in s.message and v["input_rate"]
    )
    assert values["rate"] == 0
    show(ros, raw(PAIR), 1)
    ros.report("tracker", lambda status, _: status.message == "running")


def test_an_image_that_gives_way_to_a_newer_one_is_counted(ros):
    feed = CameraFeed(ros.node, "camera")
    ros.node.now = lambda: 1.0
    for image in (b"old", b"new"):
        feed._store(image)
    assert (feed.take().serialised, feed.skipped) == (b"new", 1)
