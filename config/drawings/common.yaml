# What the styles of the drawn face share. Pictures, GIFs and the pages are all made from these files.
#
# A style has
#   view        left, top, width and height of what must be seen
#   colours     each "#rrggbb", which a looks file may replace; or a mix [one, other, share of the other]
#   background  one of those
#   anchors     places where the skin is tied to bone, as [forward, left, up]
#   define      formulas by name, and functions
#   layers      from back to front, each with named shapes
#
# A shape has these keys, or takes them from its layer:
#   outline, colour, opacity
#   within      an outline that clips it
#   place       the function that puts both outlines on the turned head
#   both        it is written for the face's left, and is drawn again in the mirror for the right
#
# Lengths are millimetres as a viewer sees them: x to the right, y down, 0 between the eyes.
# A value is a number or a row of points. A formula may use
#   + - * / ** min max abs sin   on x and y alike; ** keeps the sign
#   [x, y]  x(p)  y(p)           a point, and its parts
#   ramp(n)                      n values from 0 to 1, from which arithmetic makes a row of points
#   join(...)  slice(p, from, to)  reverse(p)  rotate(p, angle)
#   curve(...)  loop(...)        an open or a closed spline through points
#   bezier(...)  soften(p)       a chain of cubic curves; an outline with its corners rounded
#   stroke(line, a, b, c)        a brush stroke, with its widths at the start, middle and end
#   landmark(n)  span(n, m)      an iBUG landmark; the distance in space between landmarks or anchors
#   rest(formula)                its value on the neutral face
#   other(formula)  side         its value on the other side; 1 on the face's left, -1 on its right
#   head_yaw, gaze_pitch, ...    the angles
#   jawOpen, mouthSmile, ...     the blendshapes; without Left or Right, the one on this side
#   eye_spacing, nose, ...       the proportions of the looks file
define:
  pi: 3.14159265
  cos(a): sin(a + pi / 2)
  square(v): v * v
  clamp(v, low, high): min(max(v, low), high)
  mix(a, b, share): a + (b - a) * share
  rise(v, low, high): clamp((v - low) / (high - low), 0, 1)
  flip(p): p * [-1, 1]
  still(p): p
  between(one, another): join(one, reverse(another))
  circle: "[cos(2 * pi * ramp(49)), sin(2 * pi * ramp(49))]"
  ellipse(centre, across, down): centre + circle * [across, down]

  # From -1 to 1, closer together at the ends, where lids and lips bend most; and an arch over that.
  u: -cos(pi * ramp(33))
  arch: 1 - u * u

  moved(n): landmark(n) - rest(landmark(n))
  lifted(n): -y(moved(n))
  # Compressive strain: the share of its length that the skin between two places has lost.
  compression(n, m): 1 - span(n, m) / rest(span(n, m))

  # 0 when shut and 1 at rest. A full blink shuts it, however narrow the recorded eye was.
  lid_gap: y(landmark(46) + landmark(47) - landmark(43) - landmark(44))
  openness: clamp(lid_gap / rest(lid_gap), 0, 1.6) * (1 - rise(eyeBlink, 0.8, 0.97))
  lower_lid_lift: (lifted(46) + lifted(47)) / 2
  brow_slant: clamp((lifted(22) - lifted(25)) / 9, -1.2, 1.2)  # 1 is worried, -1 is cross
  smile: rise(lifted(54) + 13 * jawOpen - 7 * mouthClose, 1, 10)  # the corner, less the jaw's pull
