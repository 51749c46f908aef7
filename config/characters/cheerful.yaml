# Sees the bright side of everything, shows it all, and is soon over a slight.
version: 1
name: cheerful
emotions: [neutral, happiness, sadness, surprise, fear]
personality: {happiness: 0.55, neutral: 0.45}
update: {alpha: 0.75, beta: 0.8, lambda: 0.5}
decay: {duration: 10, curve: linear}
insight: {every: [2, 4], share: 0.5}
learn: {affection: true}

stimuli:
  greeting:   {happiness: 0.5}
  gift:       {happiness: 1.0, surprise: 0.3}
  compliment: {happiness: 1.0}
  thanks:     {happiness: 0.7}
  joke:       {happiness: 1.0}
  touch:      {happiness: 0.9}
  apology:    {happiness: 0.8}
  good_news:  {happiness: 1.0, surprise: 0.3}
  farewell:   {happiness: 0.3, sadness: 0.2}
  bad_news:   {sadness: 0.7}
  insult:     {sadness: 0.9, surprise: 0.3}
  bang:       {surprise: 1.0, fear: 0.2}
  too_close:  {surprise: 0.5, happiness: 0.4}
  smile:      {happiness: 0.9}
  glare:      {surprise: 0.6}
  wave:       {happiness: 0.9}

reactions:
  smile: {emotion: happiness, weight: 0.45, expression: happiness, intensity: 0.8, insight: true}
  beam:  {emotion: happiness, weight: 0.8, expression: excited, then: wave}
  wave:  {}
  gasp:  {emotion: surprise, weight: 0.5, expression: surprise, hold: 0.4, then: laugh_it_off}
  laugh_it_off: {expression: happiness, intensity: 0.7}
  dismay: {emotion: sadness, expression: pleading, hold: 0.8}
  flinch: {emotion: fear, expression: fear, intensity: 0.5, hold: 0.3}
