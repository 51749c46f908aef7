<?xml version="1.0"?>
<package format="3">
  <name>dependant</name>
  <version>0.0.0</version>
  <description>Uses face_behaviour's messages, as a robot's own package would.</description>
  <maintainer email="maintainers@face-behaviour.invalid">The face_behaviour maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>face_behaviour</depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
