// The face alone, for a robot's screen.

import { byId } from "../dom.js";
import { Link } from "../link.js";
import { mountFace } from "./view.js";

const POINTER_MS = 1500; // for which a mouse's pointer shows after it moves

const link = new Link();
const root = document.documentElement;
mountFace(byId("face"), link, { sound: !new URLSearchParams(location.search).has("mute") });

link.on("status", (connected) => {
  Object.assign(byId("status"), { textContent: "Reconnecting", hidden: connected });
});

// A browser may lack or refuse either, and the face is none the worse.
const keepAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
const fillScreen = () => root.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});

keepAwake();
document.addEventListener("visibilitychange", () => document.hidden || keepAwake());
document.addEventListener("fullscreenchange", keepAwake); // Safari grants it only after a tap

// A tap never leaves the full screen: people touch robots' faces.
addEventListener("click", () => document.fullscreenElement || fillScreen());
addEventListener("keydown", ({ key }) => key === "Enter" && fillScreen());
addEventListener("contextmenu", (event) => event.pointerType === "touch" && event.preventDefault());

let hiding = 0;
addEventListener("pointermove", ({ pointerType }) => {
  root.classList.toggle("pointing", pointerType === "mouse");
  clearTimeout(hiding);
  hiding = setTimeout(() => root.classList.remove("pointing"), POINTER_MS);
});
