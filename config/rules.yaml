# Perception rules. Topics are relative to the character's namespace: `heard` is /face/heard.
# Point them at your robot's own topics, here or by remapping.
version: 1
rules:
  # Text from a speech recogniser, read by the phrases of social.yaml
  - {topic: heard, type: std_msgs/msg/String, field: data, words: true, cooldown: 1.0}

  # A touch sensor
  - {topic: touch, type: std_msgs/msg/Bool, field: data, equals: true, cooldown: 2.0, label: touch}

  # A microphone's level, in dB SPL
  - topic: sound_level
    type: std_msgs/msg/Float32
    field: data
    above: 80
    hysteresis: 10
    cooldown: 1.0
    label: bang
    intensity: {field: data, from: 60, to: 100}

  # A range sensor that faces forward, in metres
  - topic: range
    type: sensor_msgs/msg/Range
    field: range
    below: 0.3
    hysteresis: 0.15
    cooldown: 3.0
    label: too_close
