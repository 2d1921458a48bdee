// Draws the pair or the entity at hand, and takes the decision on it.
import { compare } from "comparison.js";
import { data, detailsOf } from "data.js";
import { decide } from "decisions.js";
import { byId, fill, make, namesOf, quiet } from "dom.js";
import { on } from "events.js";
import { entityColumn } from "facts.js";
import { decimal } from "numbers.js";
import { isLink, isPair, isProposed, isStale, rivalsOf, statusOf } from "pairs.js";
import { now, place, shownItem } from "place.js";
import { reasons } from "reasons.js";

const STATUS = { accept: "Accepted", reject: "Rejected", replaced: "Replaced" };
let drawn = null;

// Only what is on the screen can be decided.
export function decideShown(decision) {
  if (drawn !== shownItem() || !isPair(drawn) || !(decision || drawn.decision)) return;
  const { top, bottom } = byId("verdict").getBoundingClientRect();
  if (top >= 0 && bottom <= innerHeight) decide(drawn, decision);
  else byId("detail").scrollIntoView({ block: "center" });
}

function heading(pair, candidate) {
  const confidence = pair.confidence ?? candidate?.confidence;
  const isScored = confidence < 1; // a link that the run was given has 1
  const kind = isProposed(pair, place.threshold) ? "" : "Not a link";
  const score = isScored && `${data.probabilities ? "Confidence" : "Cosine"} ${decimal(confidence)}`;
  return [STATUS[statusOf(pair)] ?? kind, score].filter(Boolean).join(" · ");
}

function rivalLines(pair) {
  const isOpen = pair.decision !== "accept" && !isStale(pair);
  const links = isOpen ? rivalsOf(pair).filter((rival) => isLink(rival, place.threshold)) : [];
  return links.map((rival) => make("p", { className: "replaced" }, "Accepting this replaces ", namesOf(rival), "."));
}

function drawPair(pair, details) {
  const ends = [pair.source, pair.target];
  const candidate = details
    .map(({ candidates }, end) => candidates.find(({ partner }) => partner === ends[1 - end].number))
    .find(Boolean);
  const facts = compare(details[0].facts, details[1].facts);
  const columns = ends.map((entity, end) => entityColumn(entity, facts[end], details[end].lack));
  fill(byId("heading"), heading(pair, candidate));
  fill(byId("facts"), ...rivalLines(pair), ...(candidate ? reasons(candidate) : []), make("div", { className: "columns" }, ...columns));
}

function drawEntity(entity, { facts, whyUnlinked, lack }) {
  const isDecided = entity.pairs.some((pair) => statusOf(pair) && (pair.decision || isProposed(pair, place.threshold)));
  const isCut = entity.pairs.some((pair) => pair.confidence !== null && isProposed(pair, place.threshold) !== isProposed(pair, data.threshold));
  const why = isDecided ? "your decisions leave it with no partner" : isCut ? "its link is below your threshold" : whyUnlinked;
  fill(byId("heading"), data.isOneGraph ? "Unlinked" : `Unlinked, in the ${entity.end ? "target" : "source"}`);
  fill(byId("facts"), why && quiet(`It has no link: ${why}.`), entityColumn(entity, compare(facts, [])[0], lack));
}

function drawButtons(item) {
  for (const decision of ["accept", "reject"]) {
    byId(decision).hidden = !isPair(item);
    byId(decision).ariaPressed = item?.decision === decision;
  }
  byId("clear").hidden = !item?.decision;
  byId("back").hidden = !now.trial;
}

on("selection", async () => {
  const item = shownItem();
  const ends = [item?.source, item?.target].filter(Boolean);
  const details = await Promise.all(ends.map(detailsOf));
  if (item !== shownItem()) return;
  const scrollTop = item === drawn ? byId("facts").scrollTop : 0;
  if (isPair(item)) drawPair(item, details);
  else if (item) drawEntity(ends[0], details[0]);
  else for (const id of ["heading", "facts"]) fill(byId(id));
  drawButtons(item);
  byId("facts").scrollTop = scrollTop;
  drawn = item;
});
