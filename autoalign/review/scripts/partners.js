// Draws other partners for each end of the selected item: its candidates, or what a search finds.
import { data, detailsOf } from "data.js";
import { byId, fill, make, nameOf, quiet } from "dom.js";
import { on } from "events.js";
import { decimal } from "numbers.js";
import { entities, isLink, pairOf, partnerIn } from "pairs.js";
import { moveTo, now, place, selectedItem } from "place.js";
import { search } from "search.js";

const MOST_LISTED = 20;
let drawn = { item: null, redraws: [] };

function option(entity, partner, confidence) {
  const pair = pairOf(entity, partner);
  const [link] = partner.pairs.filter((other) => other !== pair && isLink(other, place.threshold));
  const isTried = pair === now.trial;
  return make("button", { className: "partner", ariaPressed: isTried, onclick: () => moveTo(now.at, isTried ? null : pair) },
    confidence < 1 && `${decimal(confidence)} `,
    make("strong", {}, nameOf(partner)),
    make("span", { className: "id" }, partner.id),
    link && make("span", { className: "replaced" }, "Linked to ", nameOf(partnerIn(link, partner))),
    pair.decision && make("span", { className: pair.decision }, `You ${pair.decision}ed this`));
}

function section(item, entity, { candidates }) {
  const confidences = new Map(candidates.map(({ partner, confidence }) => [entities[partner], confidence]));
  const decided = entity.pairs.filter((pair) => pair.decision).map((pair) => partnerIn(pair, entity));
  const isOther = (partner) => partner !== item.source && partner !== item.target;
  const mayLink = (partner) => partner.isEligible && (data.isOneGraph || partner.end !== entity.end);
  const input = make("input", { type: "search", placeholder: "Search for a partner", ariaLabel: "Search for a partner", oninput: redraw });
  const options = make("div", {});

  function redraw() {
    const query = input.value.trim();
    const partners = query ? search(query).filter(mayLink) : [...new Set([...decided, ...confidences.keys()])];
    const listed = partners.filter(isOther).slice(0, MOST_LISTED).map((partner) => option(entity, partner, confidences.get(partner)));
    const focused = [...options.children].indexOf(document.activeElement);
    fill(options, ...listed, !listed.length && quiet(query ? "Nothing is found." : "It has no other candidate."));
    options.children[focused]?.focus();
  }

  drawn.redraws.push(redraw);
  return make("div", {}, make("h3", {}, "Other partners for ", nameOf(entity)), input, options);
}

on("selection", async () => {
  const item = selectedItem();
  const ends = [item?.source, item?.target].filter((entity) => entity?.isEligible);
  const details = await Promise.all(ends.map(detailsOf));
  if (item !== selectedItem()) return;
  if (item !== drawn.item) {
    drawn = { item, redraws: [] };
    fill(byId("partners"), ...ends.map((entity, at) => section(item, entity, details[at]))).scrollTop = 0;
  }
  for (const redraw of drawn.redraws) redraw();
});
