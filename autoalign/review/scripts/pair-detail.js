// The detail of a pair, and of an entity that has no link.
import { clusterOf } from "clusters.js";
import { comparisonOf, data, detailsOf } from "data.js";
import { decide } from "decisions.js";
import { make, nameOf, namesOf, quiet, someOf } from "dom.js";
import { entityColumn, reasons } from "facts.js";
import { now, place, selectedItem } from "navigation.js";
import { decimal } from "numbers.js";
import { allAs, isLink, isPair, isProposed, isStale, rivalsOf, statusOf } from "pairs.js";
import { decisionStore } from "saving.js";
import { causeOf } from "views.js";

const STATUS = { accept: "Accepted", reject: "Rejected", replaced: data.isOneGraph ? "Cut by a rejection" : "Replaced" };
const DONE = { accept: "Accepted ", reject: "Rejected ", "": "Took back the decision on " };

function heading(pair, confidence) {
  const status = STATUS[statusOf(pair)] ?? (isProposed(pair, place.threshold) ? "" : "Not a link");
  const where = pair.decision && decisionStore.decidedElsewhere.has(pair) ? " on another page" : "";
  const isScored = (confidence ?? 1) < 1; // a link that the run was given has 1
  const score = isScored && `${data.probabilities ? "Confidence" : "Cosine"} ${decimal(confidence)}`;
  return [status + where, score].filter(Boolean).join(" · ");
}

// The links that accepting this pair puts an end to. Another partner takes the place of the one at hand, unless
// --cardinality allows both.
function replacedBy(pair) {
  if (pair.decision === "accept" || isStale(pair)) return [];
  const isInstead = pair === now.trial && pair !== selectedItem() && isPair(selectedItem()) && !data.isOneGraph && !data.isCardinalityGiven;
  return [...new Set([...rivalsOf(pair), ...(isInstead ? [selectedItem()] : [])])].filter((link) => isLink(link, place.threshold));
}

function consequences(pair, replaced) {
  const lines = replaced.map((link) => make("p", { className: "replaced" }, "Accepting this replaces ", namesOf(link), "."));
  if (!data.isOneGraph || isStale(pair)) return lines;
  const [one, other] = [pair.source, pair.target].map((end) => clusterOf(end).members);
  const joinsOthers = !one.includes(pair.target) && one.length + other.length > 2;
  return [joinsOthers && quiet("Accepting this joins two clusters: ", someOf(one, nameOf), ", and ", someOf(other, nameOf), ".")];
}

function actionsOn(pair, replaced) {
  const action = (label, decision, others = []) => ({
    label,
    isDone: pair.decision === decision,
    run() {
      const isSettled = now.trial ? decision === "accept" : decision !== "";
      decide(new Map([...others, [pair, decision]]), [DONE[decision], namesOf(pair)], { isSettled });
    },
  });
  const rivals = rivalsOf(pair); // these need no rejection, and return if the decision is taken back
  return {
    accept: action("Accept", "accept", allAs(replaced.filter((link) => !rivals.includes(link)), "reject")),
    reject: action("Reject", "reject"),
    clear: pair.decision && action("Take back", ""),
    add: replaced.length > 0 && !data.isCardinalityGiven
      && action("Accept as well", "accept", allAs(replaced.filter((link) => rivals.includes(link)), "accept")),
  };
}

export async function pairDetail(pair) {
  const ends = [pair.source, pair.target];
  const details = await Promise.all(ends.map(detailsOf));
  const comparison = await comparisonOf(pair, details);
  const replaced = replacedBy(pair);
  const isUnmarked = !comparison.marks && !details.some(({ whyMissing }) => whyMissing);
  return {
    heading: heading(pair, pair.confidence ?? comparison.confidence),
    body: [
      ...consequences(pair, replaced),
      ...reasons(comparison),
      isUnmarked && quiet("The run did not compare these two. Only a running autoalign review can mark their facts."),
      make("div", { className: "columns" }, ...ends.map((entity, end) => entityColumn(entity, details[end], comparison.marks?.[end]))),
    ],
    actions: actionsOn(pair, replaced),
  };
}

export async function entityDetail(entity) {
  const details = await detailsOf(entity);
  const ownCauses = { "your decisions": "your decisions leave it with no partner", "below your threshold": "its link is below your threshold" };
  const why = ownCauses[causeOf(entity, place.threshold)] ?? details.whyUnlinked;
  return {
    heading: data.isOneGraph ? "Unlinked" : `Unlinked, in the ${entity.end ? "target" : "source"}`,
    body: [why && quiet(`It has no link: ${why}.`), entityColumn(entity, details)],
    actions: {},
  };
}
