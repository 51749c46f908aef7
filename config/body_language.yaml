# Postures and gestures that every character has. A character's own take the place of those here.
# docs/gestures.md explains the keys, and cites the work that each follows.
# Angles are radians: positive yaw is to the face's left, and positive pitch is down.

postures:
  # Chin up, head tilted, lively, with the eyes on the other.
  happiness: {head_pitch: -0.09, head_roll: 0.13, tempo: 1.2, vigour: 1.3, glances: 0.7, wander: 0.7, gesture: bounce}
  # Head bowed, eyes cast down, and everything slow and small.
  sadness:   {head_pitch: 0.23, head_roll: -0.07, gaze_pitch: 0.36, tempo: 0.5, vigour: 0.6, glances: 1.6, wander: 0.5}
  # Head thrown back and then frozen, with the eyes fixed on the cause.
  surprise:  {head_pitch: -0.19, tempo: 1.3, vigour: 0.6, glances: 0, wander: 0.15, gesture: jolt}
  # A stare from under the brows, and abrupt, forceful moves.
  anger:     {head_pitch: 0.16, tempo: 1.35, vigour: 1.3, glances: 0, wander: 0.15, gesture: thrust}
  # Head pulled back and aside, watching from the corners of restless eyes.
  fear:      {head_yaw: -0.2, head_pitch: -0.07, head_roll: -0.04, tempo: 1.5, vigour: 0.7, glances: 2.5, wander: 1.1, gesture: tremble}
  # Head and eyes turned away.
  disgust:   {head_yaw: 0.27, head_pitch: 0.03, head_roll: -0.08, gaze_yaw: 0.33, gaze_pitch: 0.08, glances: 1.3, wander: 0.5, gesture: shudder}
  # Looking down the nose, unhurried.
  contempt:  {head_yaw: 0.07, head_pitch: -0.14, head_roll: -0.11, tempo: 0.8, vigour: 0.8, wander: 0.5}

# Each keyframe is [seconds, value].
gestures:
  nod:
    keyframes:
      head_pitch: [[0.23, 0.165], [0.475, 0], [0.7, 0.105], [0.95, 0]]
  shake:
    either_side: true
    keyframes:
      head_yaw: [[0.18, 0.09], [0.44, -0.185], [0.71, 0.185], [0.96, -0.09], [1.15, 0]]
  wink:
    either_side: true
    keyframes:
      eyeBlinkLeft: [[0.11, 1], [0.19, 1], [0.35, 0]]
      eyeWideLeft: [[0.11, -1], [0.19, -1], [0.35, 0]]
      cheekSquintLeft: [[0.18, 0.65], [0.37, 0]]
      browDownLeft: [[0.16, 0.3], [0.35, 0]]
      mouthSmileLeft: [[0.13, 0.45], [0.21, 0.45], [0.37, 0]]
      head_roll: [[0.17, -0.03], [0.37, 0]]
  brow_flash:
    keyframes:
      browInnerUp: [[0.16, 0.75], [0.32, 0.7], [0.62, 0]]
      browOuterUp: [[0.16, 0.85], [0.32, 0.8], [0.62, 0]]
      browDown: [[0.16, -1], [0.32, -1], [0.62, 0]]
      eyeWide: [[0.14, 0.3], [0.3, 0.25], [0.55, 0]]
      mouthSmile: [[0.3, 0.2], [0.7, 0]]
      head_pitch: [[0.22, -0.05], [0.7, 0]]
  head_tilt:
    either_side: true
    keyframes:
      head_roll: [[0.45, 0.2], [1.1, 0.18], [1.7, 0]]
      browOuterUp: [[0.45, 0.3], [1.1, 0.25], [1.6, 0]]
  eye_roll:
    either_side: true
    keyframes:
      gaze_yaw: [[0.22, 0.45], [1.05, -0.5], [1.35, -0.5], [1.5, 0]]
      gaze_pitch: [[0.45, -0.62], [0.85, -0.62], [1.3, -0.05], [1.5, 0]]
      eyeBlink: [[0.5, 0.3], [0.9, 0.3], [1.3, 0.35], [1.43, 1], [1.5, 1], [1.72, 0]]
      eyeWide: [[0.3, -1], [1.5, -1], [1.8, 0]]
      browOuterUp: [[0.5, 0.55], [1.0, 0.45], [1.7, 0]]
      mouthSmile: [[0.4, -1], [1.4, -1], [1.8, 0]]
      mouthFrown: [[0.5, 0.3], [1.3, 0.3], [1.8, 0]]
      jawOpen: [[0.6, 0.07], [1.0, 0.07], [1.4, 0]]
      head_yaw: [[0.35, 0.07], [1.2, -0.12], [1.8, 0]]
      head_pitch: [[0.65, -0.14], [1.45, 0.02], [1.8, 0]]
      head_roll: [[0.35, -0.04], [1.1, 0.12], [1.8, 0]]
  double_take:  # it looks idly away, stops, and snaps back
    either_side: true
    keyframes:
      gaze_yaw: [[0.16, 0.5], [0.84, 0.56], [0.97, 0]]
      head_yaw: [[0.05, 0], [0.55, 0.38], [0.86, 0.4], [1.16, -0.05], [1.42, 0]]
      head_pitch: [[0.9, 0], [1.15, -0.09], [1.7, -0.06], [2.15, 0]]
      eyeBlink: [[0.78, 0], [0.89, 1], [0.93, 1], [1.07, 0]]
      eyeWide: [[0.97, 0], [1.12, 0.9], [1.7, 0.75], [2.15, 0]]
      browInnerUp: [[0.92, 0], [1.14, 0.7], [1.7, 0.6], [2.15, 0]]
      browOuterUp: [[0.92, 0], [1.14, 0.8], [1.7, 0.7], [2.15, 0]]
      jawOpen: [[1.0, 0], [1.25, 0.14], [1.7, 0.12], [2.1, 0]]
  sigh:  # a breath in, and a longer one out
    keyframes:
      head_pitch: [[0.75, -0.09], [1.7, 0.12], [2.0, 0.11], [2.6, 0]]
      gaze_pitch: [[0.95, 0], [1.15, 0.22], [2.1, 0.22], [2.25, 0]]
      browInnerUp: [[0.75, 0.5], [1.8, 0.3], [2.5, 0]]
      eyeBlink: [[0.8, 0], [1.3, 0.65], [1.8, 0.55], [2.4, 0]]
      jawOpen: [[0.7, 0.05], [1.05, 0.13], [1.7, 0.08], [2.2, 0]]
      mouthFunnel: [[0.75, 0], [1.05, 0.3], [1.7, 0.2], [2.2, 0]]
      cheekPuff: [[0.8, 0], [1.05, 0.25], [1.9, 0]]
      mouthSmile: [[0.8, -0.7], [1.9, -0.7], [2.6, 0]]
  yawn:
    keyframes:
      jawOpen: [[0.7, 0.25], [1.9, 0.92], [2.9, 0.95], [3.8, 0]]
      mouthFunnel: [[1.2, 0.3], [2.9, 0.2], [3.7, 0]]
      mouthUpperUp: [[0.8, 0], [2.0, 0.35], [2.9, 0.35], [3.6, 0]]
      mouthSmile: [[1.0, -1], [3.6, -1], [4.6, 0]]
      mouthPress: [[3.6, 0], [4.0, 0.4], [4.6, 0]]
      eyeBlink: [[0.6, 0.2], [1.7, 1], [3.2, 1], [3.9, 0.25], [4.1, 1], [4.18, 1], [4.6, 0]]
      eyeSquint: [[1.8, 0.7], [3.0, 0.7], [3.9, 0]]
      eyeWide: [[1.0, -1], [4.1, -1], [4.6, 0]]
      browInnerUp: [[1.0, 0.55], [2.9, 0.45], [4.2, 0]]
      noseSneer: [[1.0, 0], [2.1, 0.25], [2.9, 0.25], [3.6, 0]]
      head_pitch: [[2.0, -0.2], [2.9, -0.22], [3.9, 0.05], [4.6, 0]]
      head_roll: [[2.4, 0.07], [4.4, 0]]
  laugh:  # five notes, 0.21 s apart, each weaker than the one before
    either_side: true
    keyframes:
      mouthSmile: [[0.3, 0.9], [1.4, 0.85], [2.3, 0]]
      mouthFrown: [[0.3, -1], [1.4, -1], [2.3, 0]]
      browDown: [[0.3, -0.8], [1.4, -0.8], [2.3, 0]]
      cheekSquint: [[0.35, 0.8], [1.4, 0.7], [2.2, 0]]
      eyeSquint: [[0.35, 0.7], [1.4, 0.6], [2.1, 0]]
      eyeBlink: [[0.4, 0.3], [1.2, 0.25], [1.8, 0]]
      mouthUpperUp: [[0.3, 0.35], [1.3, 0.3], [1.9, 0]]
      jawOpen: [[0.28, 0.42], [0.39, 0.24], [0.49, 0.4], [0.6, 0.22], [0.7, 0.35], [0.81, 0.18], [0.91, 0.29], [1.02, 0.14], [1.12, 0.22], [1.7, 0]]
      head_pitch: [[0.28, -0.13], [0.39, -0.1], [0.49, -0.125], [0.6, -0.085], [0.7, -0.1], [0.81, -0.05], [0.91, -0.06], [1.02, -0.01], [1.12, -0.015], [1.5, 0.04], [2.2, 0]]
      head_roll: [[0.6, 0.06], [1.3, 0.05], [2.2, 0]]

  # A reflex to the stimuli that a character lists under `startles`.
  startle:
    keyframes:
      eyeBlink: [[0.085, 1], [0.135, 1], [0.3, 0]]
      eyeWide: [[0.085, -1], [0.135, -1], [0.3, 0]]
      eyeSquint: [[0.15, 0.6], [0.34, 0]]
      browDown: [[0.17, 0.4], [0.38, 0]]
      mouthStretch: [[0.13, 0.35], [0.42, 0]]
      head_pitch: [[0.15, -0.14], [0.24, -0.13], [0.7, 0]]

  # These go with the postures.
  bounce:
    keyframes:
      head_pitch: [[0.25, -0.05], [0.52, 0.025], [0.8, -0.03], [1.2, 0]]
  jolt:
    keyframes:
      head_pitch: [[0.22, -0.08], [0.75, 0]]
  thrust:
    keyframes:
      head_pitch: [[0.2, -0.04], [0.42, 0.08], [1.0, 0]]
  tremble:
    keyframes:
      head_yaw: [[0.4, 0], [0.52, 0.012], [0.65, -0.012], [0.77, 0.011], [0.9, -0.01], [1.03, 0.009], [1.15, -0.007], [1.35, 0]]
  shudder:
    keyframes:
      head_yaw: [[0.3, 0.06], [0.5, -0.035], [0.7, 0.04], [0.9, -0.02], [1.15, 0]]
