# Expressions and states that every character has. A character's own, and a label that the graph
# was trained on, take the place of those here.
expressions:
  # The names of ROS4HRI
  happy: happiness
  sad: sadness
  surprised: surprise
  angry: anger
  scared: fear
  disgusted: disgust
  pleading:     {blend: {sadness: 0.55}, pose: {browInnerUp: 0.45, eyeWideLeft: 0.6, eyeWideRight: 0.6, mouthPucker: 0.25, head_pitch: 0.1, head_roll: 0.1, gaze_pitch: -0.12}}
  vulnerable:   {blend: {sadness: 0.4, fear: 0.3}, pose: {head_pitch: 0.14, head_roll: -0.06, gaze_pitch: -0.1}}
  despaired:    {blend: {sadness: 0.9, fear: 0.25}, pose: {eyeBlinkLeft: 0.45, eyeBlinkRight: 0.45, mouthLowerDownLeft: 0.5, mouthLowerDownRight: 0.5, jawOpen: 0.12, head_pitch: -0.08}}
  guilty:       {blend: {sadness: 0.55}, pose: {mouthPressLeft: 0.6, mouthPressRight: 0.6, head_pitch: 0.2, gaze_pitch: 0.15, gaze_yaw: 0.35}}
  disappointed: {blend: {sadness: 0.55, anger: 0.2}, pose: {eyeBlinkLeft: 0.15, eyeBlinkRight: 0.15, head_pitch: 0.1, gaze_pitch: 0.15}}
  embarrassed:  {pose: {mouthSmileLeft: 0.5, mouthSmileRight: 0.4, mouthPressLeft: 0.7, mouthPressRight: 0.7, browInnerUp: 0.6, head_pitch: 0.16, head_yaw: -0.14, gaze_yaw: -0.3, gaze_pitch: 0.15}}
  horrified:    {blend: {fear: 1.0, disgust: 0.15}, pose: {jawOpen: 0.3, head_pitch: -0.08}}
  skeptical:    {pose: {browOuterUpLeft: 1.0, browDownRight: 0.6, eyeSquintRight: 0.6, mouthPressLeft: 0.5, mouthPressRight: 0.5, mouthRight: 0.25, head_yaw: 0.1, gaze_yaw: -0.1}}
  annoyed:      {blend: {anger: 0.45}, pose: {eyeBlinkLeft: 0.28, eyeBlinkRight: 0.28, mouthLeft: 0.2, gaze_yaw: 0.25}}
  furious:      {blend: {anger: 1.0}, pose: {noseSneerLeft: 0.4, noseSneerRight: 0.4, mouthUpperUpLeft: 0.4, mouthUpperUpRight: 0.4, mouthLowerDownLeft: 0.7, mouthLowerDownRight: 0.7, mouthStretchLeft: 0.4, mouthStretchRight: 0.4, eyeWideLeft: 0.4, eyeWideRight: 0.4, jawOpen: 0.1, head_pitch: 0.1}}
  suspicious:   {pose: {browDownLeft: 0.5, browDownRight: 0.5, eyeSquintLeft: 0.7, eyeSquintRight: 0.7, eyeBlinkLeft: 0.2, eyeBlinkRight: 0.2, mouthFrownLeft: 0.2, mouthFrownRight: 0.2, head_yaw: 0.2, gaze_yaw: -0.4}}
  rejected:     {blend: {sadness: 0.85}, pose: {head_pitch: 0.22, head_yaw: -0.2, gaze_pitch: 0.2, gaze_yaw: -0.15}}
  bored:        {pose: {eyeBlinkLeft: 0.42, eyeBlinkRight: 0.42, mouthFrownLeft: 0.3, mouthFrownRight: 0.2, mouthLeft: 0.15, head_roll: 0.14, gaze_yaw: -0.35}}
  tired:        {pose: {eyeBlinkLeft: 0.5, eyeBlinkRight: 0.5, browInnerUp: 0.4, jawOpen: 0.08, mouthFrownLeft: 0.3, mouthFrownRight: 0.3, head_pitch: 0.14}}
  asleep:       {pose: {eyeBlinkLeft: 1, eyeBlinkRight: 1, jawOpen: 0.05, head_pitch: 0.3, head_roll: 0.1}}
  confused:     {pose: {browDownLeft: 0.7, browInnerUp: 0.5, browOuterUpRight: 0.7, eyeSquintLeft: 0.4, mouthFrownLeft: 0.4, mouthLeft: 0.2, jawOpen: 0.05, head_roll: -0.16}}
  amazed:       {blend: {surprise: 0.75, happiness: 0.4}}
  excited:      {blend: {happiness: 1.0, surprise: 0.3}, pose: {eyeWideLeft: 0.6, eyeWideRight: 0.6, browOuterUpLeft: 0.3, browOuterUpRight: 0.3}}
  # Tags that dialogue systems use
  curious:      {pose: {browOuterUpLeft: 0.8, browOuterUpRight: 0.35, browInnerUp: 0.25, eyeWideLeft: 0.35, eyeWideRight: 0.25, mouthSmileLeft: 0.15, mouthSmileRight: 0.15, head_roll: 0.14}}
  thinking:     {pose: {browDownRight: 0.35, browOuterUpLeft: 0.45, eyeSquintRight: 0.3, mouthPressLeft: 0.5, mouthPressRight: 0.5, mouthLeft: 0.25, head_roll: 0.06, gaze_yaw: 0.35, gaze_pitch: -0.25}}
  empathetic:   {pose: {browInnerUp: 0.65, mouthSmileLeft: 0.3, mouthSmileRight: 0.3, mouthPressLeft: 0.3, mouthPressRight: 0.3, eyeSquintLeft: 0.25, eyeSquintRight: 0.25, head_roll: 0.12}}
  sleepy:       {pose: {eyeBlinkLeft: 0.66, eyeBlinkRight: 0.62, browOuterUpLeft: 0.35, browOuterUpRight: 0.35, jawOpen: 0.14, head_pitch: 0.1, head_roll: 0.1}}
  # The OCC emotions, beside fear and anger
  joy: happiness
  distress: sadness
  disappointment: disappointed
  hope:         {pose: {browInnerUp: 0.55, browOuterUpLeft: 0.4, browOuterUpRight: 0.4, eyeWideLeft: 0.3, eyeWideRight: 0.3, mouthSmileLeft: 0.35, mouthSmileRight: 0.35, head_pitch: -0.08, gaze_pitch: -0.15}}
  relief:       {pose: {browInnerUp: 0.45, eyeBlinkLeft: 0.85, eyeBlinkRight: 0.85, mouthSmileLeft: 0.35, mouthSmileRight: 0.35, mouthFunnel: 0.3, jawOpen: 0.1, head_pitch: -0.1}}
  pride:        {pose: {mouthSmileLeft: 0.6, mouthSmileRight: 0.6, mouthPressLeft: 0.5, mouthPressRight: 0.5, eyeBlinkLeft: 0.25, eyeBlinkRight: 0.25, browOuterUpLeft: 0.35, browOuterUpRight: 0.35, head_pitch: -0.22, gaze_pitch: 0.15}}
  gratitude:    {blend: {happiness: 0.6}, pose: {browInnerUp: 0.55, head_pitch: 0.14, gaze_pitch: -0.1}}
  love:         {blend: {happiness: 0.65}, pose: {browInnerUp: 0.3, eyeBlinkLeft: 0.25, eyeBlinkRight: 0.25, head_roll: 0.2}}
  happy_for:    {blend: {happiness: 0.8}, pose: {browInnerUp: 0.25, browOuterUpLeft: 0.45, browOuterUpRight: 0.45, head_roll: -0.08}}
  gloating:     {blend: {happiness: 0.6}, pose: {browDownLeft: 0.6, browDownRight: 0.6, mouthSmileLeft: 0.35, eyeSquintLeft: 0.3, eyeSquintRight: 0.3, head_pitch: -0.08}}
  remorse:      {blend: {sadness: 0.75}, pose: {mouthPressLeft: 0.5, mouthPressRight: 0.5, head_pitch: 0.28, gaze_pitch: 0.25}}
  hate:         {blend: {anger: 0.65, disgust: 0.5}}
  sorry_for:    {blend: {sadness: 0.55}, pose: {browInnerUp: 0.3, head_roll: 0.16}}
  resentment:   {blend: {anger: 0.5, sadness: 0.3}, pose: {mouthPressLeft: 0.5, mouthPressRight: 0.5, head_yaw: -0.22, head_pitch: 0.08, gaze_yaw: 0.4}}

  # The names of VHML that the others lack
  afraid: fear
  dazed: {pose: {eyeBlinkLeft: 0.3, eyeBlinkRight: 0.4, browInnerUp: 0.35, jawOpen: 0.15, head_roll: 0.12, gaze_pitch: -0.1}}

states:
  listening: {pose: {browInnerUp: 0.15, browOuterUpLeft: 0.3, browOuterUpRight: 0.3, eyeWideLeft: 0.15, eyeWideRight: 0.15, mouthSmileLeft: 0.18, mouthSmileRight: 0.18, head_roll: 0.07}}
  thinking:  {expression: thinking}
  asleep:    {expression: asleep, blinks: false, ignore_stimuli: true}
