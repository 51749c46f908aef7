"""Real generated types with the fields of ROS4HRI's, for machines that lack its packages.

Each package would need a build of its own, after those that it depends on. So the skills' types are
generated in hri_msgs too, and `provide_skills` gives them the modules that they are imported from.
"""

import ctypes
import fcntl
import hashlib
import importlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from ament_index_python import get_package_prefix

HEADER = "std_msgs/Header header\n"
FIELDS = {
    "IdsList": HEADER + "string[] ids",
    "NormalizedPointOfInterest2D": "float32 x\nfloat32 y\nfloat32 c",
    "FacialLandmarks": HEADER
    + "NormalizedPointOfInterest2D[] landmarks\nuint32 height\nuint32 width",
    "FacialActionUnits": HEADER + "float32[] intensity\nfloat32[] confidence",
    "Expression": HEADER
    + "string expression\nfloat32 valence\nfloat32 arousal\nfloat32 confidence",
    "LiveSpeech": HEADER + "string incremental\nstring final\nfloat64 confidence\nstring locale",
    "EngagementLevel": HEADER + "uint8 level",
}
_SKILL_MESSAGES = {
    "Meta": "string caller\nuint8 priority",
    "Result": "uint8 error_code\nstring error_msg",
    "Feedback": "bool data_bool\nuint16 data_int\nfloat32 data_float\nstring data_str",
    "SetExpression": "Meta meta\nExpression expression",
}
_SKILL_GOALS = {
    "Say": "string person_id\nstring group_id\nstring input",
    "LookAt": "string policy\ngeometry_msgs/PointStamped target",
}
_SKILL_MODULES = {
    "communication_skills/action.py": "from hri_msgs.action import Say",
    "interaction_skills/action.py": "from hri_msgs.action import LookAt",
    "interaction_skills/msg.py": "from hri_msgs.msg import SetExpression",
}
_DEFINITIONS = {
    **{f"msg/{name}.msg": fields for name, fields in (FIELDS | _SKILL_MESSAGES).items()},
    **{
        f"action/{name}.action": f"Meta meta\n{goal}\n---\nResult result\n---\nFeedback feedback"
        for name, goal in _SKILL_GOALS.items()
    },
}
_FILES = {
    **_DEFINITIONS,
    "package.xml": """<package format="3"><name>hri_msgs</name><version>0.0.0</version>
        <description>For tests</description><license>Apache-2.0</license>
        <maintainer email="maintainers@face-behaviour.invalid">face_behaviour</maintainer>
        <depend>action_msgs</depend>
        <member_of_group>rosidl_interface_packages</member_of_group></package>""",
    "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.16)
        project(hri_msgs)
        find_package(ament_cmake REQUIRED)
        find_package(rosidl_default_generators REQUIRED)
        find_package(std_msgs REQUIRED)
        find_package(geometry_msgs REQUIRED)
        # Python needs neither of these, and they would take a quarter of the time.
        list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^rosidl_typesupport_(introspection_)?cpp:")
        rosidl_generate_interfaces(hri_msgs {" ".join(_DEFINITIONS)} DEPENDENCIES std_msgs geometry_msgs)
        ament_package()""",
}
INSTALLED = importlib.util.find_spec("hri_msgs") is not None


def provide(folder):
    """The module of the messages, and the variables with which another process finds them."""
    if INSTALLED:
        return importlib.import_module("hri_msgs.msg"), {}
    key = repr([_FILES, sys.prefix, get_package_prefix("std_msgs")]).encode()
    root = Path(folder, f"hri_msgs-{hashlib.sha256(key).hexdigest()[:12]}")
    with root.with_suffix(".lock").open("w") as lock:  # several test processes may get here at once
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (root / "ready").exists():
            _build(root)
    libraries = root / "install" / "lib"
    packages = next(root.glob("install/**/hri_msgs/msg/__init__.py")).parents[2]
    # This process's search path is fixed, so each library is loaded before one that needs it.
    for part in (
        "generator_c",
        "typesupport_c",
        "typesupport_introspection_c",
        "typesupport_fastrtps_c",
        "generator_py",
    ):
        ctypes.CDLL(str(libraries / f"libhri_msgs__rosidl_{part}.so"), ctypes.RTLD_GLOBAL)
    sys.path.append(str(packages))
    paths = {"PYTHONPATH": packages, "LD_LIBRARY_PATH": libraries}
    variables = {
        name: f"{os.environ.get(name, '')}:{path}".lstrip(":") for name, path in paths.items()
    }
    return importlib.import_module("hri_msgs.msg"), variables


def provide_skills(folder):
    """Write the skills' modules into a folder, which is then to be put on Python's path."""
    for name, text in _SKILL_MODULES.items():
        Path(folder, name).parent.mkdir(exist_ok=True)
        Path(folder, name).write_text(text + "\n")


def _build(root):
    for name, text in _FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    options = ["-DBUILD_TESTING=OFF", f"-DPython3_EXECUTABLE={sys.executable}"]
    options.append(f"-DCMAKE_PROJECT_INCLUDE={Path(__file__).parents[2]}/scripts/unity_build.cmake")
    for command in (
        ["-S", ".", "-B", "build", f"-DCMAKE_INSTALL_PREFIX={root / 'install'}", *options],
        ["--build", "build", "--parallel", str(os.cpu_count()), "--target", "install"],
    ):
        done = subprocess.run(
            ["cmake", *command], cwd=root, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
    (root / "ready").touch()
