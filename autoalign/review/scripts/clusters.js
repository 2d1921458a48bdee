// The clusters that links form within one graph, and the decisions that split or join them.
import { allAs, byDoubt, decided, dropped, isProposed, isStale, pairOf, partnerIn, whatIf } from "pairs.js";

export const isCluster = (item) => Boolean(item?.members);

// `confidence` is that of the weakest link that it needs, and `weakPart` the smaller side of that link.
const alone = (entity) => ({ members: [entity], links: [], confidence: 1, weakPart: [], barred: new Set() });
const confidenceOf = (pair) => pair.confidence ?? 1;
const compareIds = (a, b) => (a.id > b.id) - (a.id < b.id);
const surestFirst = (a, b) => (b.decision === "accept") - (a.decision === "accept") || confidenceOf(b) - confidenceOf(a)
  || compareIds(a.source, b.source) || compareIds(a.target, b.target);
const doubtfulFirst = (a, b) => a.confidence - b.confidence || b.members.length - a.members.length || compareIds(a.members[0], b.members[0]);

// Kruskal's algorithm with cannot-link constraints, as in decisions.py: a link that would join a rejected pair is left out.
// Members that were joined early stand next to each other.
function build(links, rejected) {
  const clusterOf = new Map();
  const leftOut = [];
  const find = (entity) => clusterOf.get(entity) ?? clusterOf.set(entity, alone(entity)).get(entity);
  for (const { source, target } of rejected) {
    find(source).barred.add(target);
    find(target).barred.add(source);
  }
  for (const link of links.toSorted(surestFirst)) {
    const [large, small] = [find(link.source), find(link.target)].sort((a, b) => b.members.length - a.members.length);
    if (small.members.some((member) => large.barred.has(member))) {
      leftOut.push(link);
      continue;
    }
    if (large !== small) {
      for (const member of small.members) clusterOf.set(member, large);
      for (const part of ["members", "links"]) for (const item of small[part]) large[part].push(item);
      for (const entity of small.barred) large.barred.add(entity);
      large.confidence = Math.min(large.confidence, small.confidence, confidenceOf(link));
      large.weakPart = small.members;
    }
    large.links.push(link);
  }
  return { clusterOf, leftOut };
}

const listed = (clusterOf) => [...new Set(clusterOf.values())].filter((cluster) => cluster.members.length > 1);

let undecided = {}; // the clusters before any decision, at the last threshold
let rebuilt = new Map(); // the cluster of each entity that decisions may have moved

// Only the clusters that a decision touches are built again, since a large run has too many to build at each key.
function rebuild() {
  const decisions = [...decided].filter((pair) => !isStale(pair));
  const touched = new Set(decisions.flatMap((pair) => [pair.source, pair.target]).map((end) => undecided.clusterOf.get(end)));
  touched.delete(undefined);
  const open = [...touched].flatMap((cluster) => cluster.links).filter((link) => !link.decision);
  const { accept = [], reject = [] } = Object.groupBy(decisions, (pair) => pair.decision);
  const { clusterOf, leftOut } = build([...accept, ...open], reject);
  for (const member of [...touched].flatMap((cluster) => cluster.members)) {
    if (!clusterOf.has(member)) clusterOf.set(member, alone(member));
  }
  return { clusterOf, leftOut, touched };
}

// The clusters of two or more as the decisions leave them, the most doubtful first.
export function updateClusters(threshold) {
  if (threshold !== undecided.threshold) {
    const links = byDoubt.filter((pair) => isProposed(pair, threshold));
    const { clusterOf } = whatIf(allAs([...decided], ""), () => build(links, []));
    undecided = { threshold, clusterOf, clusters: listed(clusterOf).sort(doubtfulFirst) };
  }
  const { clusterOf, leftOut, touched } = rebuild();
  rebuilt = clusterOf;
  dropped.clear();
  for (const link of leftOut) dropped.add(link);
  return undecided.clusters.filter((cluster) => !touched.has(cluster)).concat(listed(clusterOf)).sort(doubtfulFirst);
}

const lookUp = (moved, entity) => moved.get(entity) ?? undecided.clusterOf.get(entity) ?? alone(entity);
export const clusterOf = (entity) => lookUp(rebuilt, entity);
export const isAccepted = ({ links }) => links.length > 0 && links.every((link) => link.decision === "accept");
export const decisionsOn = ({ members }) => [...new Set(members.flatMap((member) => member.pairs))].filter((pair) => pair.decision);

// The clusters that these entities would be in after the changes.
export function preview(changes, entities) {
  const moved = whatIf(changes, rebuild).clusterOf;
  return [...new Set(entities.map((entity) => lookUp(moved, entity)))];
}

function pairsBetween(some, others) {
  const isOther = new Set(others);
  return some.flatMap((entity) => entity.pairs.filter((pair) => isOther.has(partnerIn(pair, entity))));
}

// Rejects each link between the parts. Every member also gets a rejection of its own, so that no later run rejoins it.
export function splitting(cluster, part) {
  const rest = cluster.members.filter((member) => !part.includes(member));
  const links = pairsBetween(part, rest).filter((pair) => pair.confidence !== null || pair.decision);
  const toFirsts = [...part.map((member) => pairOf(member, rest[0])), ...rest.map((member) => pairOf(member, part[0]))];
  return allAs([...links, ...toFirsts], "reject");
}

// Accepts one pair between two clusters, and takes back the rejections that keep them apart.
export function joining(pair) {
  const between = pairsBetween(clusterOf(pair.source).members, clusterOf(pair.target).members);
  return allAs(between.filter((other) => other.decision === "reject"), "").set(pair, "accept");
}

// A rejected pair and the accepted links that join its ends, among the entities that accepted links connect with this one.
export function contradictionAround(entity) {
  const reached = acceptedPaths(entity);
  const rejected = [...reached.keys()]
    .flatMap((member) => member.pairs)
    .find((pair) => pair.decision === "reject" && reached.has(pair.source) && reached.has(pair.target));
  if (!rejected) return [];
  const cycle = [rejected];
  const paths = acceptedPaths(rejected.source);
  for (let end = rejected.target; end !== rejected.source; end = partnerIn(cycle.at(-1), end)) cycle.push(paths.get(end));
  return cycle;
}

// Breadth-first search. For each entity that is reached, the link that it was reached by.
function acceptedPaths(start) {
  const paths = new Map([[start, null]]);
  for (const entity of paths.keys()) {
    for (const pair of entity.pairs) {
      const next = partnerIn(pair, entity);
      if (pair.decision === "accept" && !isStale(pair) && !paths.has(next)) paths.set(next, pair);
    }
  }
  return paths;
}
