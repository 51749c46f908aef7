version: 1
name: ada
emotions: [neutral, happiness, surprise, fear, sadness]
personality: {neutral: 0.7, happiness: 0.3}
update: {alpha: 0.8, beta: 0.7, lambda: 0.3}
choice: stirred
decay: {duration: 20, curve: sigmoid}
insight: {every: [3, 6], share: 0.35}
stimuli:
  gift: {happiness: 0.7, surprise: 0.3}
  bang: {fear: 1.0}
reactions:
  smile:   {emotion: happiness, weight: 0.4, expression: happiness, intensity: 0.6, insight: true}
  beam:    {emotion: happiness, weight: 0.8, expression: happiness}
  startle: {emotion: fear, weight: 0.6, expression: fear, then: cry}
  cry:     {expression: sadness}
expressions:
  amazed:  {blend: {surprise: 0.7, happiness: 0.3}}
  curious: {pose: {browOuterUpLeft: 0.6, eyeWideLeft: 0.2}}
states:
  asleep:  {pose: {eyeBlinkLeft: 1, eyeBlinkRight: 1, head_pitch: 0.3}, ignore_stimuli: true}
