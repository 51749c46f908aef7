// A character as nodes and edges. A node's key is its kind and its name.

export const CENTRE = "character:";

export const keyOf = (kind, name) => `${kind}:${name}`;

export function nodeOf(key) {
  const colon = key.indexOf(":");
  return { kind: key.slice(0, colon), name: key.slice(colon + 1) };
}

/** The stimuli and reactions, each with the emotions that it touches, its strongest first. */
export function outerNodes(map) {
  const known = (emotions) => emotions.filter((emotion) => map.emotions.includes(emotion));
  const stimuli = map.stimuli.map(({ name, weights }) => ({
    kind: "stimulus",
    name,
    emotions: known([...weights].sort((a, b) => b[1] - a[1]).map(([emotion]) => emotion)),
  }));
  const reactions = map.reactions.map(({ name, emotion, insight }) => {
    const leaders = map.reactions.filter((first) =>
      chainFrom(map, first.name).some((link) => link.name === name),
    );
    return {
      kind: "reaction",
      name,
      insight,
      emotions: known([emotion, ...leaders.map((first) => first.emotion)]),
    };
  });
  return [...stimuli, ...reactions].map((node) => ({ ...node, key: keyOf(node.kind, node.name) }));
}

/** Each edge runs the way that a stimulus travels. */
export function edges(map) {
  const personality = new Map(map.personality);
  const edge = (from, to, emotion, weight) => ({ from, to, emotion, weight });
  const feeling = (emotion) => keyOf("emotion", emotion);
  return [
    ...map.emotions.map((emotion) =>
      edge(CENTRE, feeling(emotion), emotion, personality.get(emotion)),
    ),
    ...map.stimuli.flatMap(({ name, weights }) =>
      weights.map(([emotion, weight]) =>
        edge(keyOf("stimulus", name), feeling(emotion), emotion, weight),
      ),
    ),
    ...map.reactions.flatMap(({ name, emotion, weight, next }) => [
      ...(emotion ? [edge(feeling(emotion), keyOf("reaction", name), emotion, weight)] : []),
      ...(next ? [edge(keyOf("reaction", name), keyOf("reaction", next))] : []),
    ]),
  ];
}

/** A reaction and those that follow it. */
export function chainFrom(map, name) {
  const named = (wanted) => map.reactions.find((reaction) => reaction.name === wanted);
  const chain = [];
  for (let link = named(name); link && !chain.includes(link); link = named(link.next))
    chain.push(link);
  return chain;
}

/** The edit that connects two nodes, drawn in either direction. Throws why there is none. */
export function connection(map, fromKey, toKey) {
  const ends = [nodeOf(fromKey), nodeOf(toKey)];
  if (ends.every(({ kind }) => kind === "reaction"))
    return { do: "chain", name: ends[0].name, to: ends[1].name };
  const emotion = ends.find(({ kind }) => kind === "emotion");
  const other = ends.find(({ kind }) => kind !== "emotion");
  if (!emotion || !other)
    throw new Error("Connect a stimulus or a reaction to an emotion, or one reaction to the next.");
  const keys = [fromKey, toKey];
  const present = edges(map).find(({ from, to }) => keys.includes(from) && keys.includes(to));
  const reaction = other.kind === "reaction" && chainFrom(map, other.name)[0];
  const first = { character: 0.2, stimulus: 0.7, reaction: reaction.weight }[other.kind];
  return { do: "weigh", ...other, emotion: emotion.name, weight: present?.weight ?? first };
}
