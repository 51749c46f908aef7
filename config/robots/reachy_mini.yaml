# Reachy Mini's antennas and body, in radians. It has not run on hardware: sweep each joint first.
# Names and directions follow its URDF. The antennas droop outwards with a low mood, and perk up with
# the brows. Its head rides on six parallel links, which need inverse kinematics, and is left out.
version: 1
controllers:
  - {topic: /position_controller/commands, type: Float64MultiArray, joints: [yaw_body, left_antenna, right_antenna]}
joints:
  left_antenna:
    <<: &antenna {max_velocity: 6.0, max_acceleration: 60.0, deadband: 0.008}
    drive: {pleasure: 0.7, arousal: 0.4, browOuterUpLeft: 0.5, browDownLeft: -0.6, mouthFrownLeft: -0.9, head_pitch: -2.0}
    rest: -0.5
    min: -2.4
    max: 0.2
  right_antenna:
    <<: *antenna
    drive: {pleasure: -0.7, arousal: -0.4, browOuterUpRight: -0.5, browDownRight: 0.6, mouthFrownRight: 0.9, head_pitch: 2.0}
    rest: 0.5
    min: -0.2
    max: 2.4
  yaw_body: {drive: {head_yaw: 1.0, gaze_yaw: 0.4}, min: -1.0, max: 1.0, max_velocity: 1.5, max_acceleration: 6.0, deadband: 0.01}
