"""Installs the core with pip, for use without ROS. colcon builds with CMakeLists.txt instead."""

from setuptools import find_packages, setup

DATA = {"face_behaviour.config": "config", "face_behaviour.msg_files": "msg"}

setup(
    packages=[*find_packages(include=["face_behaviour*"]), *DATA],
    package_dir=DATA,
    package_data={
        "face_behaviour": ["py.typed"],
        "face_behaviour.web": ["static/*.*", "static/*/*", "static/*/*/*"],
        **{name: ["*.*", "*/*.*"] for name in DATA},
    },
)
