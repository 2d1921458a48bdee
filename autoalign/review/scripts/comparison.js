// Which facts of two entities agree, and which differ: the rules of comparison.py, for any pair that a curator tries.
import { data } from "data.js";

const read = ([predicate, text, role, spellings, identity, canDiffer, figure]) => ({
  predicate, text, role, spellings, identity, canDiffer, figure: figure && { centre: figure[0], margin: figure[1] },
});

export function compare(sourceFacts, targetFacts) {
  const [left, right] = [sourceFacts.map(read), targetFacts.map(read)];
  return [judge(left, right, data.counterparts[0]), judge(right, left, data.counterparts[1])];
}

// A fact differs if both entities fill its role, and neither has a value there that the other has.
function judge(mine, theirs, counterparts) {
  const [myOpenRoles, theirOpenRoles] = [unsettledRoles(mine, theirs), unsettledRoles(theirs, mine)];

  function verdict(fact) {
    if (theirs.some((other) => agree(fact, other))) return "agrees";
    if (!fact.canDiffer || theirs.some((other) => spelledAlike(fact, other))) return "";
    const rivals = [fact.role, ...(Object.hasOwn(counterparts, fact.role) ? counterparts[fact.role] : [])];
    return myOpenRoles.has(fact.role) && rivals.some((role) => theirOpenRoles.has(role)) ? "differs" : "";
  }

  return mine.map((fact) => ({ ...fact, verdict: verdict(fact) }));
}

function unsettledRoles(mine, theirs) {
  const settled = new Set(mine.filter((fact) => theirs.some((other) => agree(fact, other))).map((fact) => fact.role));
  return new Set(mine.filter((fact) => fact.canDiffer && !settled.has(fact.role)).map((fact) => fact.role));
}

function agree(one, other) {
  if (one.identity && other.identity) return one.identity === other.identity;
  return spelledAlike(one, other) || isRounded(one.figure, other.figure) || isRounded(other.figure, one.figure);
}

const isRounded = (rough, fine) => rough && fine && fine.margin < rough.margin && Math.abs(fine.centre - rough.centre) <= rough.margin;
const spelledAlike = (one, other) => other.spellings.includes(one.spellings[0]) || one.spellings.includes(other.spellings[0]);
