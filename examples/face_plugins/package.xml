<?xml version="1.0"?>
<package format="3">
  <name>face_plugins</name>
  <version>0.1.0</version>
  <description>An example of a layer, an appraiser and an output for face_behaviour.</description>
  <maintainer email="maintainers@face-behaviour.invalid">The face_behaviour maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>face_behaviour</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
