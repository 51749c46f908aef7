# Two glowing eyes on a dark screen. common.yaml explains the words.
# They stand in for the whole face: the brows slant their tops, and a smile pushes up from below.
view: ["-112 * max(spread, 1)", -76, "224 * max(spread, 1)", 152]
background: screen

colours:
  screen: "#090e16"
  glow: "#3fdcf0"
  core: [glow, "#ffffff", 0.35]
  highlight: [glow, "#ffffff", 0.9]

define:
  spread: (eye_spacing + eye_size) / 2
  look: "[sin(gaze_yaw), sin(gaze_pitch)]"
  turn: "[sin(head_yaw), sin(head_pitch)]"
  # The eye on the side that it turns to is further away, and so smaller. Speech makes both bob.
  eye_centre: "[47 * (eye_spacing + 0.6 * (eye_size - 1)), -0.6 * brow_lift - 5 * jawOpen]"
  size: eye_size * (1 - 0.22 * x(turn))
  on_screen(p): rotate(eye_centre + p * size + clamp(look * 34 + turn * 36, [-25, -20], [25, 20]), -head_roll)

  brow_lift: (lifted(22) + lifted(25)) / 2
  alert: max(openness - 1, 0)
  frown: rise(-lifted(54) - 13 * jawOpen, 0, 7)
  worry: clamp(brow_slant + 0.3 * frown, 0, 1.1)
  anger: max(-brow_slant, 0)
  half: "[30 + 3 * alert + 3 * shut - 4 * mouthStretch, 35 + 14 * alert + 0.45 * max(lifted(25), 0) + 5 * jawOpen]"
  shut: 1 - min(openness, 1)
  around: 2 * pi * ramp(72) * 71 / 72
  ball: "[cos(around), sin(around)] ** (0.62 + 0.36 * rise(alert + 0.5 * jawOpen, 0, 0.6)) * half"

  # Each lid is a height for every point of the ball, which is squashed to lie between the two.
  across: x(ball) / x(half)
  blink: rise(-lifted(43), 0, 8.5)
  top_lid(t): >-
    mix(-y(half) + worry * (15 + 17 * t) + anger * (20 - 18 * t) + 5 * noseSneer
    + 5 * (worry + anger + 2 * smile * blink) * t * t, meeting(t) - 3.5, max(blink, 1 - rise(openness, 0, 0.2)))
  bottom_lid: >-
    mix(y(half) - 3.2 * max(lower_lid_lift, 0) * (1 - smile) - 11 * mouthUpperUp * (1 - 0.6 * across)
    - smile * (44 - 20 * across * across), meeting(across) + 3.5, 1 - rise(openness, 0, 0.4))
  meeting(t): 12 - 7 * t * t - smile * (26 - 24 * t * t)
  eye: soften(soften([x(ball), min(max(y(ball), min(top_lid(across), bottom_lid - 7)), bottom_lid)]))

layers:
  - place: on_screen
    both: true
    colour: glow
    shapes:
      far glow: {opacity: 0.05, outline: "eye + ball / half * 9"}
      glow: {opacity: 0.07, outline: "eye + ball / half * 5.5"}
      near glow: {opacity: 0.12, outline: "eye + ball / half * 2.5"}
      eye: {outline: eye}
      core: {colour: core, opacity: 0.55, within: eye, outline: "ball * 0.74 + look * 12"}
      highlight:
        colour: highlight
        within: eye
        opacity: rise(openness, 0.15, 0.35)
        outline: ellipse([11 * side, max(-15 - 5 * smile, top_lid(0.4 * side) + 13)] + look * [12, 5], 6, 6)
