// One colour for each emotion, on every page.

const BASIC = new Map([
  ["neutral", "#aab4ba"],
  ["happiness", "#e9a820"],
  ["sadness", "#4a7fc9"],
  ["surprise", "#22a89a"],
  ["anger", "#d9483b"],
  ["fear", "#8d5fc7"],
  ["disgust", "#74a12e"],
  ["contempt", "#b5688f"],
]);

export function colourOf(emotion) {
  const hue = [...emotion].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return BASIC.get(emotion.toLowerCase()) ?? `hsl(${hue} 52% 52%)`;
}
