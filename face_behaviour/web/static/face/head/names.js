// What modellers call shapes and bones. The same rules as face/arkit.py and outputs/glb.py.

const PREFIX = /^(?:.*[.:|](?=..)|[\s#]+)?(?:(?:arkit|ar|bs|a\d\d)[\s_-]+)?/;
const SIDE_FIRST = /^(?:([lr])[\s_-]|(left|right))(.*)$/;
const SIDE_LAST = /^(.*)[\s_.-]([lr])$/;
const SIDES = { l: "left", r: "right" };
const HALVED = /^(browinnerup|cheekpuff)(?:left|right)$/;

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const [SIDE, BALL, BONE] = ["(left|right|l|r)", "eye( ?ball)?", "( bone| joint| jnt)?"];
const HEAD = new RegExp(`^(.* )?head${BONE}$`);
const EYE = new RegExp(`^(.* )?(${SIDE} ?(face )?${BALL}|${BALL} ?${SIDE})${BONE}$`);

const words = (name) => (String(name).match(WORD) ?? []).join(" ").toLowerCase();
export const isHead = (name) => HEAD.test(words(name));
export const isEye = (name) => EYE.test(words(name));

/** For each of a mesh's targets, the place among `shapes` of the one that drives it, or -1. */
export function shapeIndices(targets, shapes) {
  const known = shapes.map((shape) => shape.toLowerCase());
  const spelled = targets.map((name) => spelling(String(name), known));
  return spelled.map((name, place) => {
    if (spelled.indexOf(name) < place) return -1;
    const whole = name.match(HALVED)?.[1];
    return known.indexOf(whole && !spelled.includes(whole) ? whole : name);
  });
}

/** In lower case, with no tool's prefix, nothing between words, and its side last. */
function spelling(name, known) {
  let text = name.trim().toLowerCase();
  text = text.replace(/\.(left|right)$/, "$1").replace(PREFIX, "");
  const [last, first] = [text.match(SIDE_LAST), text.match(SIDE_FIRST)];
  if (last) text = last[1] + SIDES[last[2]];
  else if (first) text = first[3] + (first[2] ?? SIDES[first[1]]);
  text = text.replace(/[\s_-]/g, "");
  return [`${text}eft`, `${text}ight`].find((whole) => known.includes(whole)) ?? text;
}
