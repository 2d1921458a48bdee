// Draws the counts, the histogram, the coverage and the aligned schema.
import { data } from "data.js";
import { byId, fill, make, quiet, table } from "dom.js";
import { on } from "events.js";
import { count, percent, sum } from "numbers.js";
import { byDoubt, isProposed, isStale } from "pairs.js";
import { now, place } from "place.js";
import { cutAt } from "views.js";

const BARS = 25;
const SIDES = data.isOneGraph ? ["graph"] : ["source", "target"];

const barSizes = Array(BARS).fill(0);
for (const { confidence } of byDoubt) barSizes[Math.max(0, Math.floor(confidence * BARS))]++;

function drawCounts() {
  const cut = cutAt(place.threshold);
  const settled = [...now.lists.accepted, ...now.lists.rejected].filter((pair) => isProposed(pair, place.threshold));
  const accepted = now.lists.accepted.filter((pair) => !isStale(pair)).length;
  const links = cut.links.length - settled.length + accepted;
  const right = cut.expectedRight - sum(settled.map((pair) => pair.confidence)) + accepted;
  fill(byId("link-count"), count(links));
  fill(byId("precision"), data.probabilities && links ? percent(right / links) : "–");
  fill(byId("precision-label"), data.probabilities
    ? `estimated precision: about ${count(Math.max(0, Math.round(links - right)))} wrong`
    : "no estimated precision: these confidences are cosines");
  SIDES.forEach((name, end) => {
    const side = end ? "target" : "source";
    const { size } = data.sides[end].coverage[0];
    const unlinked = now.lists.unlinked.filter((item) => item[side]).length;
    fill(byId(`${side}-share`), percent(1 - unlinked / size));
    fill(byId(`${side}-label`), `of the ${name}'s ${count(size)} entities linked`);
  });
}

function drawThreshold() {
  const tallest = Math.log1p(Math.max(1, ...barSizes));
  byId("threshold").value = place.threshold;
  fill(byId("threshold-value"), String(place.threshold));
  fill(byId("threshold-hint"), place.threshold === data.threshold ? "(the run's)" : `(the run's is ${data.threshold})`);
  fill(byId("histogram"), ...barSizes.map((size, bar) => make("div", {
    className: (bar + 1) / BARS <= place.threshold ? "below" : "",
    title: `${count(size)} from ${(bar / BARS).toFixed(2)} to ${((bar + 1) / BARS).toFixed(2)}; heights are logarithmic`,
    style: `height: ${(100 * Math.log1p(size)) / tallest}%`,
  })));
}

function coverage(title, end) {
  const side = data.sides[end];
  const cut = data.cuts.indexOf(place.threshold);
  const rows = side.coverage.map(({ name, iri, size, linked }) => [
    make("td", { title: iri }, name),
    make("td", {}, make("meter", { max: size || 1, value: linked[cut] })),
    make("td", { className: "number" }, `${count(linked[cut])} of ${count(size)}`),
  ]);
  const note = side.types > side.shown ? `The ${side.shown} largest of ${count(side.types)} types.` : side.types ? "" : "It has no types.";
  return make("div", {}, make("h3", {}, `The ${title}, ${count(side.triples)} triples`), table(rows), quiet(note));
}

function termPairs(pairs) {
  const rows = pairs.map(({ source, target, sourceName, targetName, confidence, inverse }) => [
    make("td", { title: source }, sourceName),
    make("td", { className: "sign" }, inverse ? "inverse of" : "="),
    make("td", { title: target }, targetName),
    make("td", { className: "sign" }, confidence.toFixed(2)),
  ]);
  return rows.length ? table(rows) : quiet("None were found.");
}

if (data.inputs) document.title += `: ${data.inputs}`;
fill(byId("inputs"), data.inputs);
fill(byId("notes"), data.notes.join(" "));
fill(byId("types"), termPairs(data.types));
fill(byId("predicates"), termPairs(data.predicates));

on("list", () => {
  drawCounts();
  drawThreshold();
  fill(byId("coverage"), ...SIDES.map(coverage));
});
