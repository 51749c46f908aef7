# A face recogniser that says, for every image, who is there and how they look:
#   {"name": "sam", "emotion": "happy", "score": 0.93}
version: 1
rules:
  # Greet each person as they come, through the flicker, and at most once a minute.
  - topic: /recognised_face
    type: std_msgs/msg/String
    label: arrived
    source: {field: data.name}
    ignore: [none, unknown, ""]
    on_change: true
    settle: 0.5
    cooldown: 60

  - topic: /recognised_face
    type: std_msgs/msg/String
    label:
      field: data.emotion
      rename: {happy: saw_happiness, sad: saw_sadness, angry: saw_anger, surprise: saw_surprise,
               fear: saw_fear, disgust: saw_disgust}
    source: {field: data.name, rename: {unknown: ""}}
    intensity: {field: data.score}
    ignore: [none, neutral]
    on_change: true
    settle: 0.3
