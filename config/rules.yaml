# Perception rules. Topics are relative to the character's namespace: `heard` is /face/heard.
# Point them at your robot's own topics, here or by remapping.
version: 1
rules:
  # Text from a speech recogniser
  - &heard {topic: heard, type: std_msgs/msg/String, field: data, cooldown: 1.0,
     contains: [hello, hi, hey, good morning, good afternoon, good evening], label: greeting}
  - {<<: *heard, contains: [goodbye, bye, see you, good night], label: farewell}
  - {<<: *heard, contains: [thanks, thank you], label: thanks}
  - {<<: *heard, contains: [gift, a present, this is for you], label: gift}
  - {<<: *heard, contains: [well done, good job, clever, beautiful, i like you], label: compliment}
  - {<<: *heard, contains: [stupid, idiot, useless, shut up, i hate you], label: insult}
  - {<<: *heard, contains: [sorry, i apologise, i apologize], label: apology}
  - {<<: *heard, contains: [bad news], label: bad_news}
  - {<<: *heard, contains: [good news], label: good_news}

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
