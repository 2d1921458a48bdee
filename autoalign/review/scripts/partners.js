// Draws other partners for each end of the selected item, or clusters to join it with: its candidates, or what a search finds.
import { clusterOf, isCluster } from "clusters.js";
import { data, detailsOf } from "data.js";
import { byId, fill, make, nameOf, on, quiet } from "dom.js";
import { moveTo, now, place, selectedItem } from "navigation.js";
import { count, decimal } from "numbers.js";
import { entities, isLink, pairOf, partnerIn } from "pairs.js";
import { search } from "search.js";

const MOST_LISTED = 20;
let drawn = { item: null, redraws: [] };

function companyOf(partner, pair) {
  if (data.isOneGraph) {
    const { length } = clusterOf(partner).members;
    return length > 1 && make("span", { className: "quiet" }, `In a cluster of ${count(length)}`);
  }
  const link = partner.pairs.find((other) => other !== pair && isLink(other, place.threshold));
  return link && make("span", { className: "replaced" }, "Linked to ", nameOf(partnerIn(link, partner)));
}

function option({ entity, partner, confidence }) {
  const pair = pairOf(entity, partner);
  const isTried = pair === now.trial;
  return make("button", { className: "partner", ariaPressed: isTried, onclick: () => moveTo(now.at, isTried ? null : pair) },
    (confidence ?? 1) < 1 && `${decimal(confidence)} `,
    make("strong", {}, nameOf(partner)),
    make("span", { className: "id" }, partner.id),
    companyOf(partner, pair),
    pair.decision && make("span", { className: pair.decision }, `You ${pair.decision}ed this`));
}

// The candidates of an entity, and any other partner that was decided on.
function candidatesOf(entity, { candidates }) {
  const confidences = new Map(candidates.map(({ partner, confidence }) => [entities[partner], confidence]));
  const decided = entity.pairs.filter((pair) => pair.decision).map((pair) => partnerIn(pair, entity));
  return [...new Set([...decided, ...confidences.keys()])].map((partner) => ({ entity, partner, confidence: confidences.get(partner) }));
}

// `owners` are one end of a pair, or the members of a cluster. `shown` are the entities that are on the screen already.
function section(title, owners, details, shown) {
  const mayLink = (partner) => partner.isEligible && (data.isOneGraph || partner.end !== owners[0].end);
  const groupOf = isCluster(selectedItem()) ? ({ partner }) => clusterOf(partner).members[0] : ({ partner }) => partner;
  const input = make("input", { type: "search", placeholder: "Search for a partner", ariaLabel: "Search for a partner", oninput: redraw });
  const options = make("div", {});

  function redraw() {
    const query = input.value.trim();
    const scored = owners.flatMap((owner, at) => candidatesOf(owner, details[at]));
    if (owners.length > 1) scored.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));
    const candidateFor = (partner) => scored.find((one) => one.partner === partner) ?? { entity: owners[0], partner };
    const found = (query ? search(query).filter(mayLink).map(candidateFor) : scored).filter(({ partner }) => !shown.has(partner));
    const listed = [...Map.groupBy(found, groupOf).values()].slice(0, MOST_LISTED).map(([best]) => option(best));
    const focused = [...options.children].indexOf(document.activeElement);
    fill(options, ...listed, !listed.length && quiet(query ? "Nothing is found." : "It has no other candidate."));
    options.children[focused]?.focus();
  }

  drawn.redraws.push(redraw);
  return make("div", {}, make("h3", {}, ...title), input, options);
}

on("selection", async () => {
  const item = selectedItem();
  const shown = item?.members ?? [item?.source, item?.target].filter(Boolean);
  const owners = shown.filter((entity) => entity.isEligible);
  const details = await Promise.all(owners.map(detailsOf));
  if (item !== selectedItem()) return;
  if (item !== drawn.item) {
    drawn = { item, redraws: [] };
    const sections = isCluster(item)
      ? [owners.length > 0 && section(["Join with"], owners, details, new Set(shown))]
      : owners.map((entity, at) => section(["Other partners for ", nameOf(entity)], [entity], [details[at]], new Set(shown)));
    fill(byId("partners"), ...sections).scrollTop = 0;
  }
  for (const redraw of drawn.redraws) redraw();
});
