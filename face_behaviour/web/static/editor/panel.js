// The form of the selected node.

import { el } from "../dom.js";
import { button, choice, field, hint, seconds, slider } from "./fields.js";
import { chainFrom, keyOf, nodeOf, outerNodes } from "./graph.js";

const FORMS = { character, emotion, stimulus, reaction };

/** Returns the function that shows a node. It waits while a control is held or being typed in. */
export function mountPanel(panel, session, actions) {
  let [key, held, due] = [null, false, false];
  const release = () => {
    held = false;
    setTimeout(() => due && !session.busy && show(key));
  };
  for (const type of ["pointerdown", "input"])
    panel.addEventListener(type, () => {
      held = true;
    });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release);
  panel.addEventListener("change", release);

  function show(wanted) {
    const same = wanted === key;
    key = wanted;
    due = held && same;
    if (due) return;
    held = false;
    const focused = panel.contains(document.activeElement) && document.activeElement;
    panel.replaceChildren(...form(nodeOf(key), session, actions).filter(Boolean));
    if (!same) panel.scrollTop = 0;
    if (!focused) return;
    const label = focused.getAttribute("aria-label");
    const twin = [...panel.querySelectorAll("[aria-label]")].find(
      (control) => control.getAttribute("aria-label") === label,
    );
    (same && twin ? twin : panel).focus({ preventScroll: true });
  }
  return show;
}

function form(node, session, actions) {
  const { map, problems, expressions } = session.version;
  const central = node.kind === "character";
  const context = {
    ...node,
    map,
    expressions,
    session,
    actions,
    edit: (edit) => session.edit(edit),
  };
  const [first, ...rest] = FORMS[node.kind](context);
  const own = problems.filter(({ kind, name }) => kind === node.kind && name === node.name);
  const others = central ? problems.filter((problem) => !own.includes(problem)) : [];
  return [
    el("h3", {}, central ? map.name : node.name, " ", el("small", {}, node.kind)),
    el(
      "div",
      { class: "buttons" },
      first || null,
      button("Rename", actions.rename),
      !central && button("Delete", actions.remove),
    ),
    ...own.map(({ level, text }) => el("div", { class: `problem ${level}` }, text)),
    ...others.map(({ level, kind, name, text }) =>
      button(`${name}: ${text}`, () => actions.select(keyOf(kind, name)), {
        class: `problem ${level}`,
      }),
    ),
    ...rest,
  ];
}

// Each form is its main button, and then its fields.

function character(context) {
  const { map, edit } = context;
  const traits = Object.entries(map.traits ?? {}).map(([name, value]) =>
    slider(name, value, (value) => edit({ do: "trait", name, value }), { min: -1 }),
  );
  const { duration, curve } = map.decay;
  return [
    null,
    hint("Select a node to change it. Drag from one node to another to connect them."),
    el("h2", {}, "Personality"),
    hint("How it feels when nothing has happened."),
    ...(map.traits ? traits : weights(context, map.personality)),
    el("h2", {}, "Decay"),
    hint("How its mood returns to the personality."),
    field(
      "Seconds",
      seconds("Seconds", duration, (duration) => edit({ do: "decay", duration })),
    ),
    field(
      "Curve",
      choice("Curve", ["sigmoid", "linear", "quadratic"], curve, (curve) =>
        edit({ do: "decay", curve }),
      ),
    ),
    hint(
      {
        sigmoid: "It lingers, fades, and settles gently.",
        linear: "It fades at an even pace.",
        quadratic: "It fades slowly at first, then quickly.",
      }[curve] ?? "",
    ),
  ];
}

function emotion({ name, map, edit, actions }) {
  const implied = map.implied.includes(name);
  const neighbours = (kind) => {
    const nodes = outerNodes(map).filter(
      (node) => node.kind === kind && node.emotions.includes(name),
    );
    const links = nodes.map((node) =>
      button(node.name, () => actions.select(node.key), { class: kind }),
    );
    return links.length
      ? el("div", { class: "buttons" }, ...links)
      : hint(`No ${kind} is connected yet.`);
  };
  const share = new Map(map.personality).get(name) ?? 0;
  const weigh = (weight) =>
    edit({ do: "weigh", kind: "character", name: "", emotion: name, weight: weight || null });
  return [
    implied &&
      button("Preview", () => actions.preview([{ name, expression: name, intensity: 1 }]), {
        class: "primary",
      }),
    !map.traits && slider("Personality", share, weigh),
    el("h2", {}, "Stirred by"),
    neighbours("stimulus"),
    el("h2", {}, "Shown by"),
    implied
      ? hint("The expression of its own name, until you connect a reaction.")
      : neighbours("reaction"),
  ];
}

function stimulus(context) {
  const { name, map, session, actions } = context;
  return [
    button(session.applied ? "Test" : "Apply and test", () => actions.test(name), {
      class: "primary",
      "aria-label": "Test",
    }),
    el("h2", {}, "How much it stirs"),
    ...weights(context, map.stimuli.find((row) => row.name === name).weights),
  ];
}

function reaction({ name, map, expressions, edit, actions }) {
  const chain = chainFrom(map, name);
  const { emotion, weight, expression, intensity, hold, insight, next } = chain[0];
  const weigh = (emotion, weight) =>
    edit({ do: "weigh", kind: "reaction", name, emotion, weight: emotion && weight });
  const set = (key) => (value) => edit({ do: "show", name, key, value });
  const ends = [...(hold ?? [null, null])];
  const holdEnd = (label, index) =>
    seconds(label, ends[index], (value) => {
      ends[index] = value;
      set("hold")(value === null ? null : ends.map((end) => end ?? value));
    });
  const flag = el("input", {
    type: "checkbox",
    "aria-label": "Insight",
    checked: insight,
    onchange: () => edit({ do: "insight", name, on: flag.checked }),
  });
  const others = map.reactions.map((row) => row.name).filter((other) => other !== name);
  return [
    button("Preview", () => actions.preview(chain), { class: "primary" }),
    el("h2", {}, "When"),
    field(
      "Emotion",
      choice("Emotion", map.emotions, emotion, (to) => weigh(to, weight), "none: only in a chain"),
    ),
    emotion && slider("Weight", weight, (to) => weigh(emotion, to)),
    emotion && hint(`It is chosen when ${emotion} is about this strong.`),
    (emotion || insight) &&
      el("label", { class: "tick" }, flag, "★ Insight: glimpsed while the feeling fades"),
    el("h2", {}, "What"),
    field("Expression", choice("Expression", expressions, expression, set("expression"), "none")),
    expression && slider("Intensity", intensity, set("intensity")),
    expression &&
      field("Hold, seconds", holdEnd("Shortest hold", 0), "to", holdEnd("Longest hold", 1)),
    field(
      "Then",
      choice("Then", others, next, (to) => edit({ do: "chain", name, to }), "nothing"),
    ),
  ];
}

function weights({ kind, name, map, edit, actions }, rows) {
  const weigh = (emotion, weight) => edit({ do: "weigh", kind, name, emotion, weight });
  const free = map.emotions.filter((emotion) => !rows.some(([taken]) => taken === emotion));
  const connect = (emotion) =>
    emotion && actions.connect(keyOf(kind, name), keyOf("emotion", emotion));
  return [
    ...rows.map(([emotion, weight]) =>
      slider(emotion, weight, (to) => weigh(emotion, to), { remove: () => weigh(emotion, null) }),
    ),
    free.length > 0 && choice("Connect to", free, null, connect, "Connect to an emotion…"),
  ];
}
