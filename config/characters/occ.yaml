# A warm tutor, with OCEAN traits, the sixteen OCC emotions, and relationships that last.
# An emotion with no reaction below shows the expression of its own name.
version: 1
name: occ
emotions: occ
personality: {openness: 0.6, conscientiousness: 0.5, extraversion: 0.4, agreeableness: 0.7, neuroticism: -0.3}
decay: {duration: 25, curve: sigmoid}
relationships: true
update: {lambda: 0.55}
learn: {affection: true}

stimuli:
  arrived:     {joy: 0.3, hope: 0.2}
  left:        {disappointment: 0.3}
  greeting:    {joy: 0.4}
  farewell:    {disappointment: 0.5}
  gift:        {gratitude: 0.8, joy: 0.2}
  compliment:  {pride: 0.8, gratitude: 0.2}
  thanks:      {pride: 0.5, joy: 0.3}
  joke:        {joy: 0.9}
  touch:       {love: 0.8}
  apology:     {relief: 0.8}
  promise:     {hope: 0.8}
  good_news:   {happy_for: 0.9}
  bad_news:    {sorry_for: 0.8, distress: 0.2}
  own_mistake: {remorse: 0.9}
  rival_wins:  {resentment: 0.8}
  rival_loses: {gloating: 0.8}
  insult:      {anger: 0.9, distress: 0.2}
  cruelty:     {hate: 0.8, anger: 0.2}
  hit:         {distress: 0.8, fear: 0.2}
  bang:        {fear: 0.9}
  too_close:   {fear: 0.5}

reactions:
  smile: {emotion: joy, weight: 0.4, expression: joy, intensity: 0.7, insight: true}
  beam:  {emotion: joy, weight: 0.7, expression: excited}
