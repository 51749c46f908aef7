// The console: what the character feels and does, and an operator's controls.

import { byId } from "../dom.js";
import { mountFace } from "../face/view.js";
import { Link } from "../link.js";
import { reasons } from "../reasons.js";
import { mountStatus } from "../status.js";
import { mountControls } from "./controls.js";
import { mountJoints, mountMood } from "./gauges.js";
import { mountTimeline } from "./timeline.js";

const NOTICE_MS = 8000;

const link = new Link();
mountStatus(byId("status"), link);
mountControls(link);
mountMood(byId("mood"), link);
mountJoints(byId("joints"), link);
mountTimeline(byId("timeline"), link);

const face = mountFace(byId("face"), link);
byId("sound").onclick = ({ target }) => {
  const on = target.getAttribute("aria-pressed") !== "true";
  target.setAttribute("aria-pressed", on);
  face.setSound(on);
};

link.on("status", (connected) => {
  byId("controls").disabled = !connected;
});

link.on("character", ({ name }) => {
  byId("name").textContent = name;
});

link.on("reaction", (event) => event.insight || byId("why").replaceChildren(...reasons(event)));

let hiding = 0;
link.on("notice", ({ text }) => {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => byId("notice").toggleAttribute("hidden", true), NOTICE_MS);
});
