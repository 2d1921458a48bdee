// Entities, the pairs between them, and which pairs count as links.
import { data } from "data.js";

export const entities = data.entities.map(([end, isEligible, id, name, ...otherNames], number) => (
  { number, end, isEligible, id, name, otherNames, pairs: [] }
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
export const idsOf = (item) => [item.source?.id ?? null, item.target?.id ?? null];
export const isPair = (item) => Boolean(item?.source && item.target);
export const isStale = (pair) => pair.source.isAbsent || pair.target.isAbsent;

export const shuffled = data.links.map(([source, target, confidence]) => addPair(entities[source], entities[target], confidence));
export const byDoubt = shuffled.toSorted((a, b) => a.confidence - b.confidence || (a.source.id < b.source.id ? -1 : 1));
export const everDecided = new Set();

export function setDecision(pair, decision) {
  pair.decision = decision;
  everDecided.add(pair);
}

// Rows of source id, target id and decision. A later row overrides an earlier one.
export function setAllDecisions(rows) {
  for (const pair of everDecided) pair.decision = "";
  for (const [source, target, decision] of rows) setDecision(pairNamed(source, target), decision);
}

// The pairs that cannot be links together with this one.
export const rivalsOf = (pair) => [pair.source, pair.target]
  .flatMap((entity, end) => (data.hasOnePartner[end] ? entity.pairs : []))
  .filter((rival) => rival !== pair && !isStale(rival));

// "accept", "reject", "replaced" where a rival was accepted, or "".
export function statusOf(pair) {
  if (pair.decision) return pair.decision;
  const hasRivals = pair.source.pairs.length > 1 || pair.target.pairs.length > 1;
  return hasRivals && rivalsOf(pair).some((rival) => rival.decision === "accept") ? "replaced" : "";
}

export const isProposed = (pair, threshold) => pair.confidence !== null && pair.confidence >= threshold;
export const isLink = (pair, threshold) =>
  pair.decision === "accept" ? !isStale(pair) : isProposed(pair, threshold) && !statusOf(pair);
export const isLinked = (entity, threshold) => entity.pairs.some((pair) => isLink(pair, threshold));
