import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Point32, PolygonStamped
from sensor_msgs.msg import Imu

from face_behaviour.core.errors import InputError
from face_behaviour.files.field_path import FieldPath
from face_behaviour.nodes.hosting.message_types import check_field


def test_a_path_reads_nested_fields_and_arrays_of_real_messages():
    polygon = PolygonStamped()
    polygon.polygon.points = [Point32(x=1.0), Point32(x=2.0)]
    for type_name, message, text, value in (
        ("geometry_msgs/msg/PolygonStamped", polygon, "polygon.points[-1].x", 2.0),
        ("geometry_msgs/msg/PolygonStamped", polygon, "polygon.points[5].x", None),
        ("sensor_msgs/msg/Imu", Imu(), "orientation_covariance[3]", 0.0),
        ("diagnostic_msgs/msg/DiagnosticStatus", DiagnosticStatus(level=b"\2"), "level", 2),
    ):
        check_field(type_name, FieldPath.parse(text), "number")
        assert FieldPath.parse(text).read(message) == value


@pytest.mark.parametrize(
    ("type_name", "text", "wanted", "clue"),
    [
        ("no_such_msgs/msg/A", "data", "any", "no messages of no_such_msgs"),
        ("sensor_msgs/msg/Imu", "orientation", "any", "one of: x, y, z, w"),
        ("sensor_msgs/msg/LaserScan", "ranges", "any", r"ranges\[0\]"),
        ("sensor_msgs/msg/Range", "range[0]", "any", "only an array"),
        ("std_msgs/msg/String", "data", "number", "a number field is needed"),
        ("std_msgs/msg/Int16", "data", "text", "a text field is needed"),
    ],
)
def test_a_path_that_cannot_work_is_refused(type_name, text, wanted, clue):
    with pytest.raises(InputError, match=clue):
        check_field(type_name, FieldPath.parse(text), wanted)
