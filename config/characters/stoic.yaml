# Feels little, shows less, and soon stops noticing.
version: 1
name: stoic
emotions: [neutral, happiness, sadness, surprise, anger]
personality: {neutral: 1.0}
update: {alpha: 0.7, beta: 0.35, lambda: 0.65}
learn: {affection: true}
decay: {duration: 8, curve: linear}
insight: false
hold: [0.4, 0.8]
habituation: {rate: 0.5, recovery: 120}

stimuli:
  greeting:   {happiness: 0.4}
  gift:       {happiness: 0.8}
  compliment: {happiness: 0.4}
  thanks:     {happiness: 0.4}
  joke:       {happiness: 0.4}
  touch:      {surprise: 0.4}
  apology:    {happiness: 0.4}
  good_news:  {happiness: 0.6}
  farewell:   {sadness: 0.3}
  bad_news:   {sadness: 0.8}
  insult:     {anger: 0.9}
  bang:       {surprise: 0.8}
  too_close:  {surprise: 0.5}

reactions:
  soften:     {emotion: happiness, expression: happiness, intensity: 0.25}
  lower_eyes: {emotion: sadness, expression: sadness, intensity: 0.3}
  raise_brow: {emotion: surprise, expression: one_brow}
  stiffen:    {emotion: anger, expression: anger, intensity: 0.25}

expressions:
  one_brow: {pose: {browOuterUpLeft: 0.7}}
