"""Registers each plug-in under the name by which a launch file asks for it."""

from setuptools import setup

setup(
    name="face_plugins",
    version="0.1.0",
    packages=["face_plugins"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/face_plugins"]),
        ("share/face_plugins", ["package.xml"]),
    ],
    entry_points={
        "face_behaviour.layers": ["breathing = face_plugins:Breathing"],
        "face_behaviour.appraisers": ["punctuation = face_plugins:Punctuation"],
        "face_behaviour.outputs": ["smile_lamp = face_plugins:SmileLamp"],
    },
)
