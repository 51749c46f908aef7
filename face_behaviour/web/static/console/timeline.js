// The last minute: the mood as stacked bands, with stimuli above and reactions below.

import { colourOf } from "../colours.js";

const SPAN = 60; // seconds
const REDRAW_MS = 200;
const LANE = 34; // pixels of labels on each side, in two rows
const MOST_MARKS = 300;

const now = () => performance.now() / 1000;

export function mountTimeline(canvas, link) {
  const [moods, marks] = [[], []];
  const mark = (text, above, faint = false) => marks.push({ time: now(), text, above, faint });
  link.on("mood", ({ weights }) => moods.push({ time: now(), weights }));
  link.on("stimulus", ({ label }) => mark(label, true));
  link.on("reaction", ({ name, insight, past }) => past || mark(name, false, insight));
  setInterval(() => {
    while (moods[1]?.time < now() - SPAN) moods.shift();
    while (marks[0]?.time < now() - SPAN || marks.length > MOST_MARKS) marks.shift();
    if (!document.hidden) draw(canvas, moods, marks);
  }, REDRAW_MS);
}

function draw(canvas, moods, marks) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const end = now();
  const x = (time) => width * (1 - (end - time) / SPAN);
  const band = height - 2 * LANE;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `13px ${style.fontFamily}`;
  pen.fillStyle = style.getPropertyValue("--page");
  pen.fillRect(0, LANE, width, band);
  moods.forEach(({ time, weights }, index) => {
    const [left, right] = [x(time), x(moods[index + 1]?.time ?? end)].map(Math.round);
    let top = LANE;
    for (const [emotion, weight] of Object.entries(weights)) {
      pen.fillStyle = colourOf(emotion);
      pen.fillRect(left, top, right - left, weight * band);
      top += weight * band;
    }
  });
  for (const above of [true, false]) {
    const own = marks.filter((mark) => mark.above === above);
    drawMarks(
      pen,
      own,
      x,
      (row) => (above ? LANE - 5 - 15 * row : LANE + band + 15 * (row + 1)),
      style,
    );
  }
}

/** Newest first, each label ending at its tick, in whichever of two rows has room. */
function drawMarks(pen, marks, x, baseline, style) {
  const free = [Infinity, Infinity];
  pen.textAlign = "right";
  for (const { time, text, faint } of [...marks].reverse()) {
    const row = free.findIndex((left) => x(time) < left);
    pen.fillStyle = style.getPropertyValue(faint ? "--muted" : "--ink");
    pen.globalAlpha = faint ? 0.7 : 1;
    const [top, length] = row < 0 ? [baseline(0) + 2, 2] : [baseline(row) - 11, 15];
    pen.fillRect(x(time) - 1, top, faint ? 1 : 2, length); // with no room, a dot below the labels
    if (row < 0) continue;
    pen.fillText(text, x(time) - 4, baseline(row), 160);
    free[row] = x(time) - Math.min(pen.measureText(text).width, 160) - 10;
  }
}
