// What each view lists. An item is a pair, or an entity alone, as a pair with one end missing.
import { sum } from "numbers.js";
import { byDoubt, entities, everDecided, isLinked, isProposed, rivalsOf, shuffled, statusOf } from "pairs.js";
import { ranker, search } from "search.js";

export const VIEWS = {
  all: "All", undecided: "Undecided", accepted: "Accepted", rejected: "Rejected", unlinked: "Unlinked", sample: "Spot check",
};

const alone = (entity) => (entity.end === 0 ? { source: entity } : { target: entity });
let lastCut = {};

// The run at a threshold, before any decision. It is kept, since a large run has too many links to sift at each key.
export function cutAt(threshold) {
  if (threshold !== lastCut.threshold) {
    const isAbove = (pair) => isProposed(pair, threshold);
    const inRandomOrder = shuffled.filter(isAbove);
    lastCut = {
      threshold,
      inRandomOrder,
      links: byDoubt.slice(byDoubt.length - inRandomOrder.length),
      expectedRight: sum(inRandomOrder.map((pair) => pair.confidence)),
      unlinked: entities.filter((entity) => entity.isEligible && !entity.pairs.some(isAbove)),
    };
  }
  return lastCut;
}

export function itemsByView({ threshold, sampleSize }) {
  const cut = cutAt(threshold);
  const decided = [...everDecided];
  const all = cut.links.concat(decided.filter((pair) => !isProposed(pair, threshold)));
  const rivals = decided.flatMap(rivalsOf).filter((pair) => isProposed(pair, threshold));
  const settled = new Set([...decided, ...rivals].filter(statusOf));
  const touched = [...settled].flatMap((pair) => [pair.source, pair.target]).filter((entity) => entity.isEligible);
  return {
    all,
    undecided: all.filter((pair) => !settled.has(pair)),
    accepted: [...settled].filter((pair) => pair.decision === "accept"),
    rejected: [...settled].filter((pair) => pair.decision !== "accept"),
    unlinked: [...new Set([...touched, ...cut.unlinked])].filter((entity) => !isLinked(entity, threshold)).map(alone),
    sample: cut.inRandomOrder.slice(0, sampleSize),
  };
}

export function itemsFound({ query, threshold }) {
  const items = search(query).flatMap((entity) => [
    ...(isLinked(entity, threshold) ? [] : [alone(entity)]),
    ...entity.pairs.filter((pair) => isProposed(pair, threshold) || everDecided.has(pair)),
  ]);
  // Among namesakes, the pair whose other end matches too comes first.
  const rank = ranker(query);
  const best = (item) => Math.min(rank(item.source), rank(item.target));
  const worst = (item) => Math.max(rank(item.source), rank(item.target));
  return [...new Set(items)].sort((a, b) => best(a) - best(b) || worst(a) - worst(b));
}
