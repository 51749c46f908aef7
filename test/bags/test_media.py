import pytest

from face_behaviour.bags.definitions import full_text
from face_behaviour.bags.media import medium_of

CROP = "string id\nsensor_msgs/Image crop\n"


@pytest.mark.parametrize(
    ("topic", "message_type", "text", "medium"),
    [
        ("/humans/voices/a/audio", "audio_common_msgs/msg/AudioData", "uint8[] data", "sound"),
        ("/humans/voices/a/samples", "std_msgs/msg/Int16MultiArray", None, "sound"),
        ("/face/mic_raw", "std_msgs/msg/Float32MultiArray", None, "sound"),
        ("/face/audio/data", "std_msgs/msg/UInt8MultiArray", None, "sound"),
        ("/face/voice", "std_msgs/msg/Int16MultiArray", None, "sound"),
        ("/face/camera/h264", "std_msgs/msg/UInt8MultiArray", None, "images"),
        ("/face/camera/camera_info", "sensor_msgs/msg/CameraInfo", None, None),
        ("/face/heard_from", "face_behaviour/msg/Sound", None, "sound"),
        ("/humans/faces/a/cropped", "sensor_msgs/msg/Image", None, "images"),
        ("/face/eye/compressed", "sensor_msgs/msg/CompressedImage", None, "images"),
        ("/face/eye/h264", "foxglove_msgs/msg/CompressedVideo", "uint8[] data", "images"),
        ("/visitor", "lab_msgs/msg/Visitor", CROP, "images"),
        ("/humans/voices/a/speech", "hri_msgs/msg/LiveSpeech", None, None),
        ("/humans/voices/a/is_speaking", "std_msgs/msg/Bool", None, None),
        ("/humans/faces/a/facs", "hri_msgs/msg/FacialActionUnits", None, None),
        ("/sound_level", "std_msgs/msg/Float32", None, None),
        ("/video_wall/head", "sensor_msgs/msg/JointState", None, None),
        ("/bumpers", "std_msgs/msg/UInt8MultiArray", None, None),
    ],
)
def test_sound_and_images_are_told_from_what_is_derived(topic, message_type, text, medium):
    assert medium_of(topic, message_type, full_text(message_type, text)) == medium


def test_a_type_with_no_definition_is_judged_by_its_name():
    assert medium_of("/x", "naoqi_bridge_msgs/msg/AudioBuffer", "") == "sound"
    assert medium_of("/humans/voices/a/mood", "lab_msgs/msg/Mood", "") is None
