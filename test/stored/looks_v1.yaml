version: 1
style: human
colours:
  background: "#f6e7cf"
  skin: "#9a6240"
  hair: "#1e1618"
  eyes: "#6b4022"
  lips: "#94454a"
  shirt: "#d9922e"
  screen: "#140c04"
  glow: "#ffb52e"
proportions: {eye_spacing: 1.05, eye_size: 1.1, face_width: 1.08, nose: 1.25, mouth: 1.15, wrinkles: 1.2}
