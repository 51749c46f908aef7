# 23 landmarks in five regions, as in the small database of Serra 2017 (3.3.1). The thesis does
# not list its own, so these are picked from the 68 iBUG landmarks, by their numbers.
version: 1
name: thesis23
regions:
  brows: [17, 19, 21, 22, 24, 26]
  eyes: [36, 37, 39, 41, 42, 44, 45, 46]
  nose: [30, 31, 35]
  mouth: [48, 51, 54, 57]
  jaw: [6, 10]
anchors: [30, 36, 39, 42, 45]
matches: ibug68
