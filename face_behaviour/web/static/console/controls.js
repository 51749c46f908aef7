// The operator's side of a Wizard-of-Oz study.

import { colourOf } from "../colours.js";
import { byId, el } from "../dom.js";

export function mountControls(link) {
  let held = "";
  let shown = "";

  const markState = () => {
    for (const button of byId("states").children) {
      button.setAttribute("aria-pressed", button.textContent === held);
    }
  };

  link.on("character", (character) => {
    if (JSON.stringify(character) === shown) return; // the focus survives a reconnection
    shown = JSON.stringify(character);
    byId("stimuli").replaceChildren(...stimulusButtons(character, link));
    byId("expression").replaceChildren(...character.expressions.map((name) => new Option(name)));
    const contexts = character.contexts.map((name) => new Option(name));
    byId("context").replaceChildren(new Option("no context", ""), ...contexts);
    byId("context").hidden = contexts.length === 0;
    const toggle = (name) => link.send({ type: "state", name: name === held ? "" : name });
    const stateButton = (name) =>
      el("button", { type: "button", onclick: () => toggle(name) }, name);
    byId("states").replaceChildren(...character.states.map(stateButton));
    markState();
  });

  link.on("hello", () => {
    held = "";
    markState();
  });

  link.on("state", ({ name }) => {
    held = name;
    markState();
  });

  link.on("context", ({ name }) => {
    byId("context").value = name;
  });

  byId("intensity").oninput = ({ target }) => {
    byId("intensity-value").textContent = target.valueAsNumber.toFixed(2);
  };
  byId("context").onchange = ({ target }) => link.send({ type: "context", name: target.value });
  byId("hush").onclick = () => link.send({ type: "hush" });
  byId("showing").onsubmit = (event) => {
    event.preventDefault();
    link.send({ type: "express", name: byId("expression").value });
  };
  byId("speech").onsubmit = (event) => {
    event.preventDefault();
    link.send({ type: "say", text: byId("text").value });
    byId("text").select(); // kept, in case it is refused or is wanted again
  };
}

/** Grouped by the emotion that each stirs most. */
function stimulusButtons({ stimuli, stirs, emotions }, link) {
  const send = (label) => {
    const [source, intensity] = [byId("source").value.trim(), byId("intensity").valueAsNumber];
    link.send({ type: "stimulus", label, source, intensity });
  };
  return emotions
    .filter((emotion) => stirs.includes(emotion))
    .map((emotion) => {
      const buttons = stimuli
        .filter((_, index) => stirs[index] === emotion)
        .map((label) =>
          el("button", { title: `Stirs ${emotion}`, onclick: () => send(label) }, label),
        );
      const group = el("div", { class: "buttons" }, ...buttons);
      group.style.setProperty("--colour", colourOf(emotion));
      return group;
    });
}
