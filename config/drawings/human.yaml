# The human face. common.yaml explains the words.
view: ["-104 * max(face_width, 1)", -106, "208 * max(face_width, 1)", 256]
background: background

colours:
  background: "#dcecef"
  skin: "#f6c9a4"
  hair: "#4a2f2a"
  eyes: "#3a8a94"
  lips: "#d9756f"
  shirt: "#35788f"
  white: "#ffffff"
  pupil: "#171c22"
  throat: "#4d1a24"
  tongue: "#b8434f"
  shade: [skin, "#6a2410", 0.16]
  crease: [skin, "#3c1004", 0.42]
  shine: [skin, "#fff0e0", 0.3]
  blush: [skin, "#f0505a", 0.6]
  hair_dark: [hair, "#000000", 0.3]
  hair_light: [hair, "#ffd9b8", 0.17]
  lash: [hair, "#1c1010", 0.8]
  iris_rim: [eyes, pupil, 0.55]
  iris_light: [eyes, "#f0fff0", 0.38]
  upper_lip: [lips, throat, 0.16]
  lip_light: [lips, white, 0.35]
  lower_teeth: [white, throat, 0.13]
  collar: [shirt, white, 0.25]

anchors:
  hairline_inner: [-6, 13, 62]
  hairline_outer: [-22, 44, 58]
  lid_fold: [-12, 39, 6]
  cheekbone: [-18, 44, -26]

define:
  # Head turn. Features lie on a dome, so they slide and foreshorten while its rim stays put.
  turn: "[sin(clamp(head_yaw, -0.9, 0.9)), sin(clamp(head_pitch, -0.7, 0.7))]"
  dome(p): max(1 - square(x(p) / (84 * face_width)), 0) * max(1 - square((y(p) - 22) / 128), 0)
  at_depth(p, depth): rotate(p + turn * depth - [0, 70], -head_roll) + [0, 70]
  on_face(p): at_depth(p, 14 + 36 * dome(p))
  on_nose(p): at_depth(p, 14 + 36 * dome(p) + 11 * max(1 - square(x(p) / (13 * nose)), 0))
  on_ears(p): at_depth(p, 14 + 6 * dome(p))
  behind(p): at_depth(p, 9)
  wide(p): p * [face_width, 1]

  # The head
  chin: "[0.9 * x(moved(8)), max(106 - 0.9 * lifted(8), y(bottom_middle) + 22)]"
  cheek_line: >-
    join(wide([25, 100]) + moved(10) * 0.8, wide([54, 78]) + moved(11) * 0.8 + [4 * cheekPuff, 0],
    wide([71, 42]) + moved(13), wide([74, 0]), wide([68, -42]), wide([42, -72]))
  face: loop(chin, cheek_line, [0, -82], reverse(flip(other(cheek_line))))
  fringe_edge: >-
    wide(bezier([-73, 16], [-70, 2], [-66, -12], [-64, -30], [-50, -56], [4, -48], [30, -69],
    [40, -55], [59, -54], [64, -32], [66, -16], [70, 0], [73, 16]))
  crown: >-
    wide(bezier([73, 16], [94, -10], [92, -82], [34, -91], [8, -108], [-52, -102], [-74, -64],
    [-87, -40], [-88, -4], [-73, 16]))

  # An eye, about its own centre. The lids share their corners, and slant with the brow.
  eye_centre: "[33 * eye_spacing * mix(1, face_width, 0.6), 8]"
  on_eye(p): on_face(eye_centre + p * eye_size)
  corners: "[17 * u, 1 - 1.6 * u]"
  lid_arch: arch ** mix(0.9, 0.62, min(openness, 1))
  lower_depth: >-
    max(10.5 - 1.7 * lower_lid_lift - 2 * smile - (4 + 6 * smile) * (1 - min(openness, 1)), -6)
  eye_height: (24.5 - 2 * smile) * min(openness, 1) + 13 * max(openness - 1, 0)
  lower_lid: corners + [0, lower_depth * lid_arch]
  upper_lid: >-
    lower_lid - [0, eye_height * lid_arch * (1 - 0.24 * brow_slant * u + 0.1 * min(brow_slant, 0))]
  eye_opening: between(upper_lid, lower_lid)
  iris: "[-0.8, -0.6] + [sin(gaze_yaw), sin(gaze_pitch)] * [17, 14]"
  iris_size: 10.8 - 3 * max(openness - 1, 0)
  disc(offset, share): ellipse(iris + offset * [side, 1], iris_size * share, iris_size * share)

  worry: max(brow_slant, 0)
  anger: max(-brow_slant, 0)
  brow_place(n, p): eye_centre + p * [mix(1, eye_size, 0.5), eye_size] + moved(n) * 0.9
  brow_start: brow_place(22, [-16, -24.5 - 3.5 * worry + 2.5 * anger])
  brow: curve(brow_start, brow_place(24, [2, -27 + 3.5 * worry + 1.5 * anger]), brow_place(26, [20, -22.5 + 2 * worry - 2 * anger]))

  nose_tip: "[0, 40] + (moved(35) + flip(other(moved(35)))) * 0.25"
  wing: "[10.5 * nose, 40] + moved(35) * [1.5, 0.8]"

  # The mouth: each lip is an arch between the corners, which is rounder the more it opens.
  lip(n, p): "[0, 67] + (p + moved(n)) * mouth"
  corner: lip(64, [23, -2.4])
  far_corner: flip(other(corner))
  corners_middle: (corner + far_corner) / 2
  chord: corners_middle + (corner - far_corner) / 2 * u
  top_middle: lip(62, [0, 1 - 1.5 * grin])
  gap: max(y(lip(66, [0, 1 + 7 * grin]) - top_middle), 0)
  grin: rise(min(smile, other(smile)), 0.55, 1) * rise(lifted(62) - lifted(66), 0.5, 4)
  roundness: rise(gap / x(corner - far_corner), 0, 0.55)
  lip_arch: arch ** mix(1, 0.52, roundness)
  skew(n, m): (lifted(n) - lifted(m) - 0.45 * (lifted(60) - lifted(64))) * u * arch
  top_edge: chord + (top_middle - corners_middle) * [arch, lip_arch] + [0, skew(61, 63)]
  bottom_edge: >-
    top_edge + [x(moved(66) - moved(62)) * arch,
    max(gap * arch ** mix(0.8, 0.52, roundness) + skew(67, 65) - skew(61, 63), 0)]
  mouth_opening: between(top_edge, bottom_edge)
  pout: clamp(-x(moved(64) - moved(60)) / 22, -0.7, 1)  # lips thicken as the mouth narrows
  thickness(n, m): clamp(y(landmark(n) - landmark(m)), 1.5, 8) * mouth * (1 + 0.45 * pout)
  rim: u * (0.8 + 2.6 * roundness)
  cupids_bow: 1 - 0.24 / (1 + 60 * u * u)
  lips_top: top_edge + [rim, -thickness(62, 51) * lip_arch * cupids_bow]
  lips_bottom: bottom_edge + [rim, thickness(57, 66) * lip_arch]
  bottom_middle: top_middle + [x(moved(66) - moved(62)), gap]
  # Teeth sit in bone: the upper row hangs from the skull, and the lower rides on the jaw.
  # Tracked lips can part further than the jaw explains, so neither row grows beyond a tooth's length.
  bite: y(top_middle) + clamp(67 + 3.5 * mouth - y(top_middle), 3.5, 7.5) + 2 * grin - 3 * max(pout, 0)
  jaw_bite: bite + 0.7 + 6 * max(pout, 0) + max(-lifted(8), 0) * 0.95 * mouth + 5 * grin
  lower_bite: max(jaw_bite, y(bottom_middle) - 5.5)

  # Wrinkles. Each lies across the skin whose compression makes it: none until that has lost a few
  # hundredths of its length, and then deeper and wider with the strain.
  fold(strain, onset, full): rise(strain, onset, full) * wrinkles
  wrinkle(line, depth): stroke(line, 0.2, 0.9 + 0.9 * min(depth, 1.5), 0.2)
  forehead_inner: fold(compression(22, hairline_inner), 0.05, 0.26)
  forehead_outer: fold(compression(25, hairline_outer), 0.05, 0.24)
  forehead: max(forehead_inner, (forehead_outer + other(forehead_outer)) / 2)
  forehead_end: "[17 + 20 * min(forehead_outer, 1), 2.5 - 1.5 * forehead_outer]"
  forehead_line: curve(flip(other(forehead_end)), [0, -0.5], forehead_end)
  glabella: fold(compression(21, 22), 0.06, 0.32)
  nose_bridge: fold(compression(35, 42), 0.025, 0.11)
  crows_feet: fold(compression(46, lid_fold), 0.05, 0.28)
  nasolabial: fold(max(compression(54, cheekbone), compression(53, cheekbone)), 0.05, 0.26)
  marionette: fold(compression(54, 10), 0.06, 0.2) * rise(-lifted(54) + lifted(57), 0, 4)

layers:
  - place: behind
    shapes:
      back hair:
        colour: hair_dark
        outline: wide(loop([0, -88], [64, -68], [88, 0], [89, 62], [60, 95], [0, 92], [-60, 95], [-89, 62], [-88, 0], [-64, -68]))

  - place: still
    shapes:
      shirt:
        colour: shirt
        outline: join([-108, 900], bezier([-104, 190], [-103, 134], [-74, 124], [-26, 117], [-9, 117], [9, 117], [26, 117], [74, 124], [103, 134], [104, 190]), [108, 900])
      collar: {colour: collar, outline: "ellipse([0, 124], 35, 19)"}
      neck:
        colour: shade
        outline: bezier([-25, 60], [-23, 90], [-23, 104], [-25, 118], [-25, 141], [25, 141], [25, 118], [23, 104], [23, 90], [25, 60])

  - place: on_ears
    both: true
    shapes:
      ear: {colour: skin, outline: "wide([75, 24]) + rotate(circle * [9.5, 14], 0.25)"}
      ear hollow: {colour: shade, outline: "wide([75.5, 24]) + rotate(circle * [5, 8.5], 0.25)"}

  - place: on_face
    shapes:
      face: {colour: skin, outline: face}

  - place: on_face
    both: true
    colour: blush
    opacity: 0.09 + 0.09 * smile
    shapes:
      outer blush: {outline: "ellipse(wide([46, 41 - 6 * smile]), 17, 12)"}
      blush: {outline: "ellipse(wide([46, 41 - 6 * smile]), 14.5, 10)"}
      inner blush: {outline: "ellipse(wide([46, 41 - 6 * smile]), 11.5, 7.5)"}

  - place: on_face
    colour: crease
    shapes:
      forehead wrinkle:
        outline: wrinkle(forehead_line + [0, -39 - 2 * forehead], forehead)
        opacity: 0.75 * forehead
      upper forehead wrinkle:
        outline: wrinkle(forehead_line * [0.75, 1] + [0, -45 - 2 * forehead], forehead)
        opacity: 0.75 * forehead - 0.12
      frown wrinkle:
        both: true
        outline: wrinkle([x(brow_start) * 0.36, y(brow_start)] + curve([1.4, -10], [0, -3], [0.6, 4]), glabella)
        opacity: 0.8 * glabella
      nose wrinkle:
        both: true
        outline: wrinkle(curve([2, 14], [6, 15.5], [10, 19.5]), nose_bridge)
        opacity: 0.8 * nose_bridge
      lower nose wrinkle:
        both: true
        outline: wrinkle(curve([3, 20], [6.5, 21.5], [10, 25]), nose_bridge)
        opacity: 0.8 * nose_bridge - 0.1
      cheek wrinkle:
        both: true
        outline: wrinkle(curve(wing + [5, -1], mix(wing, corner, 0.5) + [9, -3], corner + [7, 1]), nasolabial)
        opacity: 0.5 * nasolabial
      chin wrinkle:
        both: true
        outline: wrinkle(corner + curve([3, -1], [5.5, 3.5], [6, 9]), marionette)
        opacity: 0.6 * marionette

  - place: on_nose
    shapes:
      nose shade: {colour: shade, outline: "ellipse(nose_tip + [0, 0.5] * nose, 9.5 * nose, 6 * nose)"}
      nose tip: {colour: skin, outline: "ellipse(nose_tip - [0, 2.5] * nose, 8.5 * nose, 6 * nose)"}
      nose shine: {colour: shine, outline: "ellipse(nose_tip + [1.5, -4.5] * nose, 3.4 * nose, 2.2 * nose)"}
      nose:
        colour: crease
        opacity: 0.8
        outline: stroke(curve(flip(other(wing)), nose_tip + [0, 6 * nose], wing), 0.8, 1.9, 0.8)

  - place: on_face
    shapes:
      lip shadow:
        colour: shade
        outline: stroke(bottom_middle + [0, thickness(57, 66) + 4] + curve([-7, -0.8], [0, 0.6], [7, -0.8]), 0.6, 2.4, 0.6)
      lower lip: {colour: lips, outline: "between(lips_top, lips_bottom)"}
      upper lip: {colour: upper_lip, outline: "between(lips_top, top_edge + [rim, 0])"}
      lip shine:
        colour: lip_light
        outline: ellipse(bottom_middle + [2, thickness(57, 66) * 0.45], 5.5 * mouth, thickness(57, 66) * 0.16)

  - place: on_face
    within: mouth_opening
    opacity: rise(gap, 0.1, 0.8)
    shapes:
      throat: {colour: throat, outline: mouth_opening}
      tongue: {colour: tongue, outline: "ellipse([x(bottom_middle), lower_bite + 3], 15 * mouth, 9 * rise(gap, 0, 18))"}
      lower teeth: {colour: lower_teeth, outline: "[x(moved(8)), lower_bite + 14] + circle ** 0.6 * [30 * mouth, 14]"}
      upper teeth: {colour: white, outline: "[0, bite - 16] + circle ** 0.75 * [33 * mouth, 16]"}

  - place: on_face
    shapes:
      lip line: {colour: throat, opacity: 0.85, outline: "stroke(top_edge, 1.3, 1.1, 1.3)"}
      tongue out:
        colour: tongue
        opacity: rise(tongueOut, 0.05, 0.25)
        outline: mix(top_middle, bottom_middle, 0.7) + join([10 * u, 16 * tongueOut * arch ** 0.5], [-10 * u, -1.5 * arch]) * mouth

  - place: on_eye
    both: true
    shapes:
      lid:
        colour: shade
        opacity: 0.75
        outline: between(corners + [0.6 * u, 0] + min(upper_lid - corners - [0, 4 * lid_arch], [0, -9 * lid_arch]), upper_lid)
      eye wrinkle:
        colour: crease
        opacity: 0.65 * crows_feet
        outline: wrinkle(curve([20, 2], [23.5, 2.6], [27, 4.4]), crows_feet)
      lower eye wrinkle:
        colour: crease
        opacity: 0.5 * crows_feet
        outline: wrinkle(curve([-6, lower_depth + 5.5], [7, lower_depth + 4.8], [19, lower_depth * 0.4 + 7]), crows_feet)

  - place: on_eye
    both: true
    within: eye_opening
    opacity: rise(openness, 0, 0.03)
    shapes:
      white: {colour: white, outline: eye_opening}
      iris rim: {colour: iris_rim, outline: "disc([0, 0], 1)"}
      iris: {colour: eyes, outline: "disc([0, 0.2], 0.88)"}
      iris light: {colour: iris_light, outline: "ellipse(iris + [0, 0.46 * iris_size], 0.56 * iris_size, 0.36 * iris_size)"}
      pupil: {colour: pupil, outline: "disc([0, 0], 0.54)"}
      lid shadow: {colour: iris_rim, opacity: 0.2, outline: "between(upper_lid, upper_lid + [0, 4])"}
      highlight: {colour: white, outline: "disc([3.8, -3.8], 0.26)"}
      small highlight: {colour: white, outline: "disc([-3.6, 3.6], 0.11)"}

  - place: on_eye
    both: true
    shapes:
      lower lid: {colour: crease, opacity: 0.7, outline: "stroke(lower_lid, 0.5, 0.9, 1.1)"}
      lashes: {colour: lash, outline: "stroke(upper_lid, 0.9, 2.7, 2.5)"}
      lash tip: {colour: lash, outline: "stroke(curve([16.6, -0.9], [19, -1.6], [21.2, -3.6]), 2.6, 1.7, 0.4)"}

  - place: on_face
    shapes:
      fringe shadow: {colour: shade, outline: "between(fringe_edge, fringe_edge * [0.99, 1] + [0, 3.5] * rise(-y(fringe_edge), 0, 40))"}
      brow: {both: true, colour: hair, outline: "stroke(brow, 5.4, 4.9, 1.6)"}
      hair: {colour: hair, outline: "join(fringe_edge, crown)"}
      hair shine: {colour: hair_light, outline: "stroke(wide(curve([-66, -54], [-34, -83], [12, -88])), 0.4, 5, 0.4)"}
      second hair shine: {colour: hair_light, outline: "stroke(wide(curve([-50, -56], [-16, -69], [18, -79])), 0.3, 2.6, 0.3)"}
      third hair shine: {colour: hair_light, outline: "stroke(wide(curve([42, -79], [62, -67], [74, -44])), 0.3, 3.6, 0.3)"}
