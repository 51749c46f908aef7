# How the drawn face looks. Every key is optional, and these are the built-in values.
version: 1
style: human              # or robot

colours:                  # in quotes, since # starts a comment
  background: "#dcecef"
  skin: "#f6c9a4"
  hair: "#4a2f2a"
  eyes: "#3a8a94"
  lips: "#d9756f"
  shirt: "#35788f"
  screen: "#090e16"       # the robot's background
  glow: "#3fdcf0"         # the robot's eyes

proportions:
  eye_spacing: 1          # 0.85 to 1.15; the robot's too
  eye_size: 1             # 0.7 to 1.2; the robot's too
  face_width: 1           # 0.9 to 1.25
  nose: 1                 # 0.5 to 1.5
  mouth: 1                # 0.7 to 1.25
  wrinkles: 1             # 0 (none) to 2
