# A dialogue agent that reports what it is doing, and the tone of its answer:
#   {"status": "speaking", "reply": {"text": "Of course!", "emotion": "happy"}}
version: 1
rules:
  # Hold `listening` and `thinking`, and release them for the other two.
  - topic: /agent/status
    type: std_msgs/msg/String
    to: state
    label: {field: data.status, rename: {idle: "", speaking: ""}}
    on_change: true

  - topic: /agent/status
    type: std_msgs/msg/String
    to: speaking
    field: data.status
    equals: speaking
    on_change: true

  # Not `express`, which would hold off the character's own reactions while the emotion shows.
  - topic: /agent/status
    type: std_msgs/msg/String
    to: reaction
    field: data.status
    equals: speaking
    label: {field: data.reply.emotion}
    ignore: [none, neutral]
    on_change: true

  # What the user said: {"speaker": "sam", "text": "thank you"}
  - topic: /agent/heard
    type: std_msgs/msg/String
    field: data.text
    words: true
    source: {field: data.speaker}
