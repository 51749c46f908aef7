# The iCub's neck and eyes. It has not run on hardware: sweep each joint first.
# Names, directions and ranges follow its URDF, which gives no real speeds; those here are cautious.
# Its lids and its LED brows and mouth are not joints of that model.
version: 1
units: degrees
controllers:
  - {topic: /head_controller/joint_trajectory, type: JointTrajectory}
joints:
  neck_pitch:
    <<: &neck {max_velocity: 60, max_acceleration: 300, deadband: 0.2}
    drive: {head_pitch: -1, pleasure: 6, dominance: 5}
    min: -30
    max: 20
  neck_roll: {<<: *neck, drive: {head_roll: 1}, min: -18, max: 18}
  neck_yaw:  {<<: *neck, drive: {head_yaw: 1}, min: -45, max: 45}
  eyes_tilt:
    <<: &eye {max_velocity: 200, max_acceleration: 4000, deadband: 0.2}
    drive: {gaze_pitch: -1}
    min: -28
    max: 28
  l_eye_pan_joint: {<<: *eye, drive: {gaze_yaw: -1}, min: -28, max: 28}
  r_eye_pan_joint: {<<: *eye, drive: {gaze_yaw: -1}, min: -28, max: 28}
