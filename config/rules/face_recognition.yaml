# A face recogniser that says, for every image, who is there and how they look:
#   {"name": "sam", "emotion": "happy", "score": 0.93}
version: 1
rules:
  # Greet each person once, however the name flickers.
  - topic: /recognised_face
    type: std_msgs/msg/String
    label: arrived
    source: {field: data.name}
    ignore: [none, unknown]
    on_change: true
    settle: 0.5

  - topic: /recognised_face
    type: std_msgs/msg/String
    label:
      field: data.emotion
      rename: {happy: saw_happiness, sad: saw_sadness, angry: saw_anger, surprised: saw_surprise}
    source: {field: data.name, rename: {unknown: ""}}
    intensity: {field: data.score}
    ignore: [none, neutral]
    on_change: true
    settle: 0.3
