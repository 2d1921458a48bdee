// Entities, the pairs between them, and which pairs count as links.
import { data } from "data.js";

export const entities = data.entities.map(([end, isEligible, cause, id, name, ...otherNames], number) => (
  { number, end, isEligible, cause: data.causes[cause], id, name, otherNames, pairs: [] }
));

const byEnd = [new Map(), new Map()];
if (data.isOneGraph) byEnd[1] = byEnd[0];
for (const entity of entities) byEnd[entity.end].set(entity.id, entity);

// A decision may name an entity that has left the graph.
function entityOf(end, id) {
  if (!byEnd[end].has(id)) byEnd[end].set(id, { end, id, name: id, isAbsent: true, pairs: [] });
  return byEnd[end].get(id);
}

// `confidence` is null unless the run proposes the pair as a link.
function addPair(one, other, confidence) {
  const isInOrder = data.isOneGraph ? one.id < other.id : one.end === 0;
  const [source, target] = isInOrder ? [one, other] : [other, one];
  const pair = { source, target, confidence, decision: "" };
  one.pairs.push(pair);
  other.pairs.push(pair);
  return pair;
}

export const partnerIn = (pair, entity) => (pair.source === entity ? pair.target : pair.source);
export const pairOf = (one, other) => one.pairs.find((pair) => partnerIn(pair, one) === other) ?? addPair(one, other, null);
export const pairNamed = (source, target) => pairOf(entityOf(0, source), entityOf(1, target));
export const idsOf = (pair) => [pair.source.id, pair.target.id];
export const entityNamed = (end, id) => byEnd[end].get(id);
export const isPair = (item) => Boolean(item?.source && item.target);
export const isStale = (pair) => pair.source.isAbsent || pair.target.isAbsent;

export const shuffled = data.links.map(([source, target, confidence]) => addPair(entities[source], entities[target], confidence));
export const byDoubt = shuffled.toSorted((a, b) => a.confidence - b.confidence || (a.source.id < b.source.id ? -1 : 1));
export const questions = data.questions.map(([source, target]) => pairOf(entities[source], entities[target]));
export const decided = new Set();
export const dropped = new Set(); // links that would put a rejected pair in one cluster

// Changes are a Map from each pair to "accept", "reject" or "". Gives the changes that undo them.
export function applyChanges(changes) {
  const before = new Map([...changes.keys()].map((pair) => [pair, pair.decision]));
  for (const [pair, decision] of changes) {
    pair.decision = decision;
    if (decision) decided.add(pair);
    else decided.delete(pair);
  }
  return before;
}

export function whatIf(changes, compute) {
  const before = applyChanges(changes);
  const result = compute();
  applyChanges(before);
  return result;
}

export const allAs = (pairs, decision) => new Map(pairs.map((pair) => [pair, decision]));
export const decisionsIn = (rows) => new Map(rows.map(([source, target, decision]) => [pairNamed(source, target), decision]));
export const given = decisionsIn(data.decisions); // to the run, by --known or --previous

// The pairs that cannot be links together with this one.
export const rivalsOf = (pair) => [pair.source, pair.target]
  .flatMap((entity, end) => (data.hasOnePartner[end] ? entity.pairs : []))
  .filter((rival) => rival !== pair && !isStale(rival));

// "accept", "reject", "replaced" where a decision on another pair rules it out, or "".
export function statusOf(pair) {
  if (pair.decision) return pair.decision;
  if (dropped.has(pair)) return "replaced";
  const hasRivals = pair.source.pairs.length > 1 || pair.target.pairs.length > 1;
  return hasRivals && rivalsOf(pair).some((rival) => rival.decision === "accept") ? "replaced" : "";
}

export const isProposed = (pair, threshold) => pair.confidence !== null && pair.confidence >= threshold;
export const isLink = (pair, threshold) =>
  pair.decision === "accept" ? !isStale(pair) && !dropped.has(pair) : isProposed(pair, threshold) && !statusOf(pair);
export const isLinked = (entity, threshold) => entity.pairs.some((pair) => isLink(pair, threshold));
