// The live face, in any page.

import { el } from "../dom.js";
import { Clock } from "./clock.js";
import { Frames } from "./frames.js";
import { Painter } from "./painter.js";
import { Sound } from "./sound.js";

const now = () => performance.now() / 1000;

/** Fills a positioned element with the face. Returns `setSound(on)`, in an object. */
export function mountFace(element, link, { sound = false } = {}) {
  const problem = el("p", { role: "alert", hidden: true });
  const hint = el("p", { hidden: true }, "Tap for sound");
  element.append(el("div", { class: "face-notes" }, problem, hint));
  const painter = new Painter(element, (text) =>
    Object.assign(problem, { textContent: text, title: text, hidden: !text }),
  );
  let [clock, frames, speech] = [null, null, null];

  function greet(hello) {
    [clock, frames] = [new Clock(hello.rate), new Frames()];
    painter.adopt(hello);
    if (speech) link.send({ type: "listen" });
  }

  function setSound(on) {
    speech?.close();
    hint.hidden = true;
    speech = on ? new Sound((blocked) => hint.toggleAttribute("hidden", !blocked)) : null;
    if (on) link.send({ type: "listen" });
  }

  function paint() {
    requestAnimationFrame(paint);
    const time = clock?.advance(now()) ?? null;
    if (time === null) return;
    speech?.tick(clock, now());
    painter.draw(frames.at(time));
  }

  link.on("hello", greet);
  link.on("status", (connected) => connected || speech?.hush()); // a hush could not reach it
  link.on("sound", (event) => speech?.add(event));
  link.on("frame", (frame) => {
    if (clock.observe(frame.time, now())) speech?.hush();
    frames.add(frame);
    speech?.tick(clock, now()); // a hidden tab paints nothing, but still speaks
  });
  if (link.connected) greet(link.hello);
  setSound(sound);
  requestAnimationFrame(paint);
  return { setSound };
}
