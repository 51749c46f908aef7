"""Installs the core with pip, for use without ROS. colcon builds with CMakeLists.txt instead."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["face_behaviour*"]), "face_behaviour.config"],
    package_dir={"face_behaviour.config": "config"},
    package_data={"face_behaviour": ["py.typed"], "face_behaviour.config": ["*.*", "*/*.*"]},
)
