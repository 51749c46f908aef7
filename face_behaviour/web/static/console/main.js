// The console: what the character feels and does, and an operator's controls.

import { byId, el } from "../dom.js";
import { Link } from "../link.js";
import { mountControls } from "./controls.js";
import { mountJoints, mountMood } from "./gauges.js";
import { mountTimeline } from "./timeline.js";

const NOTICE_MS = 8000;

const link = new Link();
mountControls(link);
mountMood(byId("mood"), link);
mountJoints(byId("joints"), link);
mountTimeline(byId("timeline"), link);

link.on("status", (connected) => {
  byId("status").textContent = connected ? "Live" : "Reconnecting";
  byId("status").classList.toggle("live", connected);
  byId("controls").disabled = !connected;
});

link.on("character", ({ name }) => {
  byId("name").textContent = name;
});

link.on("reaction", ({ name, cause, source, insight, explanation }) => {
  if (insight) return;
  const after = cause ? `${cause}${source ? ` from ${source}` : ""} → ` : "";
  byId("why").replaceChildren(el("strong", {}, `${after}${name}`), explanation);
});

let hiding = 0;
link.on("notice", ({ text }) => {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => byId("notice").toggleAttribute("hidden", true), NOTICE_MS);
});
