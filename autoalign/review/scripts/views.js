// What each view lists. An item is a cluster, a pair, or an entity alone, as a pair with one end missing.
import { clusterOf, updateClusters } from "clusters.js";
import { data } from "data.js";
import { sum } from "numbers.js";
import { byDoubt, decided, dropped, entities, isLinked, isProposed, questions, rivalsOf, shuffled, statusOf } from "pairs.js";
import { ranker, search } from "search.js";

export const VIEWS = {
  ...(data.isOneGraph && { clusters: "Clusters" }),
  all: data.isOneGraph ? "Links" : "All", undecided: "Undecided", accepted: "Accepted", rejected: "Rejected",
  unlinked: "Unlinked", tied: "Tied", sample: "Spot check",
  ...(data.probabilities && { questions: "Questions" }),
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
  const clusters = data.isOneGraph ? updateClusters(threshold) : [];
  const all = cut.links.concat([...decided].filter((pair) => !isProposed(pair, threshold)));
  const rivals = [...decided].flatMap(rivalsOf).filter((pair) => isProposed(pair, threshold));
  const settled = new Set([...decided, ...rivals, ...dropped].filter(statusOf));
  const touched = [...settled].flatMap((pair) => [pair.source, pair.target]).filter((entity) => entity.isEligible);
  const unlinked = [...new Set([...touched, ...cut.unlinked])].filter((entity) => !isLinked(entity, threshold));
  return {
    clusters,
    all,
    undecided: all.filter((pair) => !settled.has(pair)),
    accepted: [...settled].filter((pair) => pair.decision === "accept"),
    rejected: [...settled].filter((pair) => pair.decision !== "accept"),
    unlinked: unlinked.map(alone),
    tied: unlinked.filter((entity) => entity.cause === "tie" && causeOf(entity, threshold) === "tie").map(alone),
    sample: cut.inRandomOrder.slice(0, sampleSize),
    questions,
  };
}

// Why an entity has no link, in a word or two.
export function causeOf(entity, threshold) {
  if (!entity.isEligible) return "not to be linked";
  if (entity.pairs.some((pair) => pair.decision || (statusOf(pair) && isProposed(pair, threshold)))) return "your decisions";
  return entity.pairs.some((pair) => isProposed(pair, data.threshold)) ? "below your threshold" : entity.cause;
}

export function itemsFound({ view, query, threshold }) {
  if (view === "clusters") return [...new Set(search(query).filter((entity) => entity.isEligible).map(clusterOf))];
  const items = search(query).flatMap((entity) => [
    ...(isLinked(entity, threshold) ? [] : [alone(entity)]),
    ...entity.pairs.filter((pair) => isProposed(pair, threshold) || pair.decision),
  ]);
  // Among namesakes, the pair whose other end matches too comes first.
  const rank = ranker(query);
  const best = (item) => Math.min(rank(item.source), rank(item.target));
  const worst = (item) => Math.max(rank(item.source), rank(item.target));
  return [...new Set(items)].sort((a, b) => best(a) - best(b) || worst(a) - worst(b));
}
