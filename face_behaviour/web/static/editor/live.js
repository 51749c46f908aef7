// The running character: its mood and paths on the map, and tests and previews on its face.

import { byId } from "../dom.js";
import { reasons } from "../reasons.js";
import { mountStatus } from "../status.js";
import { CENTRE, chainFrom, keyOf } from "./graph.js";

/** Names match as they do in a character file. */
const loose = (name) => name.trim().toLowerCase().replace(/[ -]/g, "_");

/** Returns the actions `test` and `preview`. */
export function mountLive(link, session, drawing, notify) {
  const send = (command) => link.send(command) || notify("The character is not connected.");

  mountStatus(byId("status"), link);
  link.on("notice", ({ text }) => notify(text));
  link.on("character", () => session.noteRunning());
  link.on("mood", ({ weights }) => drawing.showMood(new Map(Object.entries(weights))));

  link.on("stimulus", ({ label, past }) => {
    const row =
      !past && session.version?.map.stimuli.find(({ name }) => loose(name) === loose(label));
    if (!row) return;
    const stirred = row.weights.map(([emotion]) => keyOf("emotion", emotion));
    drawing.light([keyOf("stimulus", row.name), ...stirred, CENTRE], true);
  });

  link.on("reaction", (event) => {
    const { name, cause, insight, past } = event;
    if (past || !session.version) return;
    const chain = chainFrom(session.map, name).slice(0, insight ? 1 : undefined);
    const emotion = cause !== "preview" && chain[0]?.emotion;
    drawing.light([
      ...chain.map((step) => keyOf("reaction", step.name)),
      ...(emotion ? [keyOf("emotion", emotion)] : []),
    ]);
    if (!insight) byId("why").replaceChildren(...reasons(event));
  });

  return {
    async test(label) {
      if ((session.applied && !session.busy) || (await session.apply()))
        send({ type: "stimulus", label });
    },

    preview(chain) {
      const steps = chain
        .filter(({ expression }) => expression)
        .map(({ expression, intensity, hold }) => {
          const range = hold ?? session.map.hold;
          return { expression, intensity, hold: range && (range[0] + range[1]) / 2 };
        });
      if (steps.length) send({ type: "preview", name: chain[0].name, steps });
      else notify("It has no expression, so the face has nothing to show.");
    },
  };
}
