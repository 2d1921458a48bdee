// Finds entities by any of their names, or by id.
import { entities } from "pairs.js";

export const MOST_FOUND = 1000;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ");
let texts; // for each entity, its names and its id, each on a line of its own

const wordsOf = (query) => fold(query).split(/\s+/).filter(Boolean);

// Gives 0 for an entity of just that name, 1 for a synonym or an id, 2 for a name that begins so, and 3 for the rest.
export function ranker(query) {
  const start = `\n${wordsOf(query).join(" ")}`;
  const whole = `${start}\n`;
  return (entity) => {
    const text = texts[entity?.number] ?? "";
    return [text.startsWith(whole), text.includes(whole), text.includes(start), true].indexOf(true);
  };
}

// The best of the entities that have all the words: by rank, then the shorter names first. Integer keys are in order.
export function search(query) {
  texts ??= entities.map(({ name, otherNames, id }) => fold(`\n${[name, ...otherNames, id].join("\n")}\n`));
  const words = wordsOf(query);
  const found = entities.filter((_, number) => words.every((word) => texts[number].includes(word)));
  const byRank = Object.values(Object.groupBy(found, ranker(query)));
  const inOrder = byRank.flatMap((equals) => Object.values(Object.groupBy(equals, (entity) => entity.name.length)));
  return [].concat(...inOrder).slice(0, MOST_FOUND);
}
