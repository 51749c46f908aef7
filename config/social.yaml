# What perception knows without being told. A rules file's own `phrases`, `sentiment` and `weights`
# take the place of these, label by label.
version: 1

phrases:
  greeting:   [hello, hi, hey, good morning, good afternoon, good evening]
  farewell:   [goodbye, bye, see you later, see you soon, see you tomorrow, good night]
  thanks:     [thanks, thank you, can't thank you]
  gift:       [gift, a present, this is for you]
  compliment: [well done, good job, clever, beautiful, i like you, i love you]
  insult:     [stupid, idiot, dumb, moron, ass, useless, worthless, ugly, shut up, i hate you, you suck, bad robot]
  apology:    [sorry, i apologise, i apologize]
  bad_news:   [bad news]
  good_news:  [good news]

sentiment: 0.4

# What a stimulus stirs in a character whose own file lacks it. Each names basic emotions and OCC
# ones; a character takes those that it has.
weights:
  arrived:        {happiness: 0.6, surprise: 0.1, joy: 0.5}
  recognised:     {happiness: 0.5, surprise: 0.2, joy: 0.5}
  left:           {sadness: 0.3, disappointment: 0.3}
  engaged:        {happiness: 0.4, hope: 0.4}
  disengaged:     {sadness: 0.25, disappointment: 0.25}
  positive_words: {happiness: 0.8, joy: 0.8}
  negative_words: {sadness: 0.7, anger: 0.2, distress: 0.7}

  saw_happiness:    &glad {happiness: 0.8, happy_for: 0.8}
  saw_excited:      *glad
  saw_surprise:     {surprise: 0.7, hope: 0.3}
  saw_amazed:       {surprise: 0.6, happiness: 0.4, happy_for: 0.5}
  saw_confused:     {surprise: 0.35, sorry_for: 0.2}
  saw_sadness:      &sorry {sadness: 0.7, sorry_for: 0.7}
  saw_despaired:    *sorry
  saw_rejected:     *sorry
  saw_disappointed: &moved {sadness: 0.4, sorry_for: 0.4}
  saw_pleading:     *moved
  saw_vulnerable:   *moved
  saw_guilty:       *moved
  saw_embarrassed:  *moved
  saw_anger:        &threatened {fear: 0.5, anger: 0.3, sadness: 0.1}
  saw_furious:      *threatened
  saw_fear:         &alarmed {fear: 0.6, surprise: 0.3}
  saw_horrified:    *alarmed
  saw_disgust:      {disgust: 0.5, sadness: 0.2, distress: 0.3}
  saw_contempt:     &slighted {sadness: 0.3, anger: 0.2, resentment: 0.3}
  saw_annoyed:      *slighted
  saw_skeptical:    *slighted
  saw_suspicious:   *slighted
  saw_bored:        &lonely {sadness: 0.25, disappointment: 0.25}
  saw_tired:        *lonely
  saw_asleep:       *lonely
