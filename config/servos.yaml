# A small generic head with hobby servos, in radians. It has not run on hardware: before it drives
# yours, put in your own joints' names, directions and limits.
version: 1
feedback: none
joints:
  brow_left:
    <<: &small {rest: 0.0, max_velocity: 5.0, max_acceleration: 80.0, deadband: 0.004}
    drive: {browInnerUp: 0.3, browOuterUpLeft: 0.2, browDownLeft: -0.4}
    min: -0.45
    max: 0.5
  brow_right:
    <<: *small
    drive: {browInnerUp: 0.3, browOuterUpRight: 0.2, browDownRight: -0.4}
    min: -0.45
    max: 0.5
  lid_left:
    <<: &quick {rest: 0.0, max_velocity: 9.0, max_acceleration: 250.0, deadband: 0.004}
    drive: {eyeBlinkLeft: 0.7, eyeSquintLeft: 0.15, eyeWideLeft: -0.25, eyeLookDownLeft: 0.3, eyeLookUpLeft: -0.15}
    min: -0.25
    max: 0.7
  lid_right:
    <<: *quick
    drive: {eyeBlinkRight: 0.7, eyeSquintRight: 0.15, eyeWideRight: -0.25, eyeLookDownRight: 0.3, eyeLookUpRight: -0.15}
    min: -0.25
    max: 0.7
  lip_corner_left:  {<<: *small, drive: {mouthSmileLeft: 0.6, mouthFrownLeft: -0.5}, min: -0.5, max: 0.6}
  lip_corner_right: {<<: *small, drive: {mouthSmileRight: 0.6, mouthFrownRight: -0.5}, min: -0.5, max: 0.6}
  jaw:        {drive: {jawOpen: 0.5}, min: 0.0, max: 0.45, max_velocity: 3.0, max_acceleration: 40.0, deadband: 0.004}
  eyes_yaw:   {<<: *quick, drive: {gaze_yaw: 1.0}, min: -0.6, max: 0.6}
  eyes_pitch: {<<: *quick, drive: {gaze_pitch: 1.0}, min: -0.4, max: 0.4}
  neck_yaw:   {drive: {head_yaw: 1.0}, min: -0.8, max: 0.8, max_velocity: 1.5, max_acceleration: 8.0, deadband: 0.004}
  neck_pitch: {drive: {head_pitch: 1.0}, min: -0.4, max: 0.5, max_velocity: 1.5, max_acceleration: 8.0, deadband: 0.004}
