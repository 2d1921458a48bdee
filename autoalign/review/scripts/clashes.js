// Finds the earlier decisions that cannot stand together with some changes.
import { contradictionAround } from "clusters.js";
import { data } from "data.js";
import { isStale, rivalsOf, whatIf } from "pairs.js";

// The accepted links that would give an entity a second partner, where it may have only one.
export function acceptedRivals(changes) {
  const accepted = [...changes.keys()].filter((pair) => changes.get(pair) === "accept" && !isStale(pair));
  return accepted.flatMap(rivalsOf).filter((rival) => rival.decision === "accept" && !changes.has(rival));
}

// Within one graph: the other decisions of a cycle of accepted links that one rejection closes. Any one of them must go.
export function contradicted(changes) {
  if (!data.isOneGraph) return [];
  return whatIf(changes, () => {
    const starts = new Set([...changes.keys()].filter((pair) => pair.decision).map((pair) => pair.source));
    for (const start of starts) {
      const cycle = contradictionAround(start);
      if (cycle.some((pair) => changes.has(pair))) return cycle.filter((pair) => !changes.has(pair));
    }
    return [];
  });
}
