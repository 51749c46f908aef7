// Form controls and dialogs. A control's `aria-label` also finds it again after a redraw.

import { el } from "../dom.js";

export const button = (text, onclick, attributes = {}) =>
  el("button", { type: "button", "aria-label": text, onclick, ...attributes }, text);

export const hint = (text) => el("p", { class: "muted" }, text);

export const field = (label, ...controls) =>
  el("div", { class: "field" }, el("span", {}, label), el("span", {}, ...controls));

export function slider(label, value, change, { min = 0, remove } = {}) {
  const shown = el("output", { "aria-hidden": "true" }, value.toFixed(2));
  const input = el("input", {
    type: "range",
    "aria-label": label,
    min,
    max: 1,
    step: 0.05,
    value,
    oninput: () => shown.replaceChildren(input.valueAsNumber.toFixed(2)),
    onchange: () => change(input.valueAsNumber),
  });
  return field(
    label,
    input,
    shown,
    remove && button("×", remove, { "aria-label": `Disconnect ${label}`, title: "Disconnect" }),
  );
}

/** Seconds. An empty box gives null. */
export function seconds(label, value, change) {
  return el("input", {
    type: "number",
    "aria-label": label,
    min: 0,
    step: "any",
    value,
    placeholder: "usual",
    onchange: ({ target }) => change(target.value === "" ? null : target.valueAsNumber),
  });
}

/** One of some names. `none` is the text of a first choice, which gives null. */
export function choice(label, names, value, change, none) {
  const all = value && !names.includes(value) ? [value, ...names] : names;
  return el(
    "select",
    { "aria-label": label, onchange: ({ target }) => change(target.value || null) },
    none && el("option", { value: "" }, none),
    ...all.map((name) => el("option", { value: name, selected: name === value }, name)),
  );
}

/** Resolves to the answer that was pressed, of which the first is the default; or to "". */
export function ask(title, content, ...answers) {
  const buttons = answers.map((answer, index) =>
    el("button", { value: answer, class: !index && "primary" }, answer),
  );
  const cancel = button("Cancel", () => dialog.close());
  const form = el(
    "form",
    { method: "dialog" },
    el("h3", {}, title),
    ...content,
    el("div", { class: "buttons" }, ...buttons, cancel),
  );
  const dialog = el("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector("input")?.select();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

/** Asks for a name, which may be picked from some suggestions. Resolves to it, or to null. */
export async function askName(
  title,
  answer,
  { value = "", suggestions = [], before = [], after = [] },
) {
  const input = el("input", {
    "aria-label": "Name",
    required: true,
    maxlength: 200,
    autocomplete: "off",
    autocapitalize: "none",
    value,
  });
  const picks = suggestions.map((name) =>
    button(name, () => {
      input.value = name;
    }),
  );
  const content = [
    ...before,
    field("Name", input),
    ...after,
    el("div", { class: "buttons picks" }, ...picks),
  ];
  return (await ask(title, content, answer)) ? input.value.trim().replace(/\s+/g, " ") : null;
}
