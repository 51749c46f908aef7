# The InMoov's head, as pulse widths in microseconds. It has not run on hardware, and every build
# differs: put in your own calibration, and sweep each joint to check its direction.
# The ranges are those of one published build, in which eyes_tilt_joint runs backwards. That gives no
# speeds or directions, so the speeds are cautious, and positive is taken as left and down.
version: 1
units: degrees
feedback: none
joints:
  jaw_joint:
    drive: {jawOpen: 6}
    min: 0
    max: 5
    max_velocity: 15
    max_acceleration: 900
    deadband: 0.1
    output:
      <<: &pulse {type: std_msgs/msg/UInt16, rate: 20}
      topic: pulse/jaw
      range: [550, 2450]
  eyes_pan_joint:
    <<: &eye {max_velocity: 150, max_acceleration: 3000, deadband: 0.4}
    drive: {gaze_yaw: 1}
    min: -30
    max: 30
    output: {<<: *pulse, topic: pulse/eyes_pan, range: [1201, 1800]}
  eyes_tilt_joint:
    <<: *eye
    drive: {gaze_pitch: 1}
    min: -15
    max: 15
    output: {<<: *pulse, topic: pulse/eyes_tilt, range: [1925, 1300]}
  head_pan_joint:
    <<: &neck {max_velocity: 40, max_acceleration: 200, deadband: 0.4}
    drive: {head_yaw: 1}
    min: -100
    max: 90
    output: {<<: *pulse, topic: pulse/head_pan, range: [550, 2450]}
  head_tilt_joint:
    <<: *neck
    drive: {head_pitch: 1, pleasure: -6}
    min: -20
    max: 20
    output: {<<: *pulse, topic: pulse/head_tilt, range: [950, 1700]}
  head_roll_joint:
    <<: *neck
    drive: {head_roll: 1}
    min: -15
    max: 15
    output: {<<: *pulse, topic: pulse/head_roll, range: [950, 1850]}
