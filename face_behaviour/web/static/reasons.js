// Why a reaction was chosen, for people to read.

import { el } from "./dom.js";

/** A heading and a list. The change of mood comes last, as it is long and is drawn elsewhere too. */
export function reasons({ name, cause, source, explanation }) {
  const after = cause ? `${cause}${source ? ` from ${source}` : ""} → ` : "";
  const lines = explanation
    .split("; ")
    .filter(Boolean)
    .sort((a, b) => a.startsWith("mood:") - b.startsWith("mood:"))
    .map((line) => line.replaceAll(/ (\d)/g, "\u00a0$1").replaceAll(" >", "\u00a0→"));
  return [
    el("strong", {}, `${after}${name}`),
    el("ul", {}, ...lines.map((line) => el("li", {}, line))),
  ];
}
