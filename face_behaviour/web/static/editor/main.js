// The mind-map editor.

import { byId, el } from "../dom.js";
import { mountFace } from "../face/view.js";
import { Link } from "../link.js";
import { Drawing } from "./drawing.js";
import { askName, choice, field, hint } from "./fields.js";
import { CENTRE, connection, keyOf, nodeOf, outerNodes } from "./graph.js";
import { MOST_LEVEL } from "./layout.js";
import { mountLive } from "./live.js";
import { mountPanel } from "./panel.js";
import { mountSaving } from "./saving.js";
import { Session } from "./session.js";
import { Viewport } from "./viewport.js";

const NOTICE_MS = 6000;
const ROOM_FOR_SPOKES = 520; // pixels; in less, a large map opens on one emotion
const KINDS = {
  stimulus: [
    "Something that happens to the character.",
    "greeting gift compliment insult bang farewell",
  ],
  emotion: [
    "Something that it can feel.",
    "happiness sadness surprise anger fear disgust contempt",
  ],
  reaction: ["Something that it does.", "smile laugh frown cry gasp flinch"],
};

const session = new Session();
const link = new Link();
const drawing = new Drawing(byId("map"));
const actions = { select, connect, rename, remove, ...mountLive(link, session, drawing, notify) };
const viewport = new Viewport(byId("map"), drawing, actions);
const showPanel = mountPanel(byId("panel"), session, actions);
const save = mountSaving(session, notify);
mountFace(byId("face"), link);

let selected = CENTRE;
let focus = null; // the emotion whose nodes alone are shown
let drawn = {};
let hiding = 0;

function notify(text) {
  const sentence = text.charAt(0).toUpperCase() + text.slice(1);
  Object.assign(byId("notice"), { textContent: sentence, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => byId("notice").toggleAttribute("hidden", true), NOTICE_MS);
}

function render() {
  const { version } = session;
  if (!version) return;
  const outer = outerNodes(version.map);
  const { width, height } = byId("map").getBoundingClientRect();
  if (!drawn.version && outer.length > MOST_LEVEL && Math.min(width, height) < ROOM_FOR_SPOKES)
    focus = outer[0].emotions[0];
  if (!version.map.emotions.includes(focus)) focus = null;
  const shown = ({ emotions }) => !focus || !emotions.length || emotions.includes(focus);
  const chosen = outer.find(({ key }) => key === selected);
  if (chosen && !shown(chosen)) focus = chosen.emotions[0];
  if (drawn.version !== version || drawn.focus !== focus) {
    drawing.draw(version, outer.filter(shown));
    viewport.refit();
    drawn = { version, focus };
  }
  if (!drawing.nodes.has(selected)) selected = CENTRE;
  drawing.select(selected);
  showPanel(selected);
  renderTools();
}

function renderTools() {
  const { map, problems } = session.version;
  byId("name").textContent = map.name;
  byId("tools").disabled = byId("save").disabled = false;
  byId("undo").disabled = !session.canUndo;
  byId("redo").disabled = !session.canRedo;
  byId("apply").disabled = session.applied;
  byId("save").classList.toggle("primary", session.unsaved || session.absent);
  byId("saved").textContent =
    session.unsaved || session.absent ? "Not saved" : (session.file ?? "");
  Object.assign(byId("problems"), {
    hidden: !problems.length,
    className: session.errors.length ? "error" : "warning",
    textContent: `${problems.length} to mend`,
  });
  byId("focus").replaceChildren(
    el("option", { value: "" }, "Show all"),
    ...map.emotions.map((name) =>
      el("option", { value: name, selected: name === focus }, `Only ${name}`),
    ),
  );
}

function select(key = CENTRE) {
  const { kind, name } = nodeOf(key);
  if (focus && kind === "emotion") focus = name;
  selected = key;
  render();
  if (session.version) viewport.reveal(drawing.nodes.get(selected));
}

function selectAndFocus(key) {
  select(key);
  drawing.nodes.get(selected).element.focus();
}

async function connect(from, to) {
  try {
    const edit = connection(session.map, from, to);
    if (await session.edit(edit)) select(keyOf(edit.kind ?? "reaction", edit.name));
  } catch (error) {
    notify(error.message);
  }
}

async function add(kind) {
  const [meaning, examples] = KINDS[kind];
  const near = nodeOf(selected);
  const emotions = choice(
    "Emotion",
    session.map.emotions,
    near.kind === "emotion" ? near.name : (drawing.nodes.get(selected).emotions?.[0] ?? focus),
    () => {},
    "connect it later",
  );
  const taken = new Set([
    ...session.map.emotions.map((name) => keyOf("emotion", name)),
    ...outerNodes(session.map).map(({ key }) => key),
  ]);
  const name = await askName(`Add ${kind === "emotion" ? "an" : "a"} ${kind}`, "Add", {
    suggestions: examples.split(" ").filter((example) => !taken.has(keyOf(kind, example))),
    before: [hint(meaning)],
    after: kind === "emotion" ? [] : [field("Emotion", emotions)],
  });
  if (name === null) return;
  const emotion = emotions.value || null;
  const known = (candidate) =>
    kind === "reaction" && session.version.expressions.includes(candidate);
  const expression = [name, emotion].find(known) ?? "";
  if (await session.edit({ do: "add", kind, name, emotion, expression }))
    selectAndFocus(keyOf(kind, name));
}

async function rename() {
  const { kind, name } = nodeOf(selected);
  const central = kind === "character";
  const to = await askName(`Rename the ${kind}`, "Rename", {
    value: central ? session.map.name : name,
  });
  if (to !== null && (await session.edit({ do: "rename", kind, name, to })))
    selectAndFocus(central ? CENTRE : keyOf(kind, to));
}

async function remove() {
  const node = nodeOf(selected);
  if (selected === CENTRE || !(await session.edit({ do: "delete", ...node }))) return;
  selectAndFocus(CENTRE);
  notify(`Deleted ${node.name}. Undo brings it back.`);
}

const CLICKS = {
  save,
  undo: () => session.undo(),
  redo: () => session.redo(),
  apply: async () => (await session.apply()) && notify("The running character is now this one."),
  new: async () => {
    if (!(await session.startAnew())) return;
    select(CENTRE);
    viewport.fit();
    notify(
      `Add an emotion to begin.${session.canUndo ? " Undo brings the last character back." : ""}`,
    );
  },
  problems: () => select(CENTRE),
  closer: () => viewport.zoom(1.3),
  further: () => viewport.zoom(1 / 1.3),
  fit: () => viewport.fit(),
};
for (const [id, click] of Object.entries(CLICKS)) byId(id).addEventListener("click", click);
for (const button of document.querySelectorAll("[data-add]"))
  button.addEventListener("click", () => add(button.dataset.add));

byId("focus").addEventListener("change", ({ target }) => {
  focus = target.value || null;
  select(focus ? keyOf("emotion", focus) : selected);
  viewport.fit();
});

byId("map").addEventListener("keydown", (event) => {
  const keys = [...drawing.nodes.keys()];
  const step = (by) => () => {
    selected = keys.at((keys.indexOf(selected) + by) % keys.length);
    render(); // not select(), which would change the emotion in focus on the way past it
    viewport.reveal(drawing.nodes.get(selected));
    drawing.nodes.get(selected).element.focus();
  };
  const open = () => {
    select(selected);
    byId("panel").querySelector("button").focus();
  };
  const action = {
    ArrowRight: step(1),
    ArrowDown: step(1),
    ArrowLeft: step(-1),
    ArrowUp: step(-1),
    Home: () => selectAndFocus(CENTRE),
    Enter: open,
    " ": open,
    F2: rename,
    Delete: remove,
    Backspace: remove,
    "+": CLICKS.closer,
    "-": CLICKS.further,
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

addEventListener("keydown", (event) => {
  if (!session.version || document.querySelector("dialog")) return;
  if (event.key === "Escape") return selectAndFocus(selected);
  const shortcuts = { s: save, y: CLICKS.redo, z: event.shiftKey ? CLICKS.redo : CLICKS.undo };
  const action = (event.ctrlKey || event.metaKey) && shortcuts[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  event.target.closest("input[type=number]")?.blur(); // so that what was typed counts
  action();
});

session.addEventListener("change", render);
session.addEventListener("failure", ({ detail }) => {
  if (session.version) return;
  byId("panel").replaceChildren(
    el("div", { class: "problem error" }, detail.message),
    hint("Mend the file in a text editor, and load this page again."),
  );
});
session.open();
