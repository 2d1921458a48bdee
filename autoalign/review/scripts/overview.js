// Draws the counts, the histogram, the commands, the coverage, the aligned schema and the match weights.
import { data } from "data.js";
import { byId, fill, make, on, quiet, table } from "dom.js";
import { now, place } from "navigation.js";
import { count, percent, signed, sum } from "numbers.js";
import { byDoubt, isLink, isProposed } from "pairs.js";
import { cutAt } from "views.js";

const BARS = 25;
const SIDES = data.isOneGraph ? ["data"] : ["source", "target"];

const barSizes = Array(BARS).fill(0);
for (const { confidence } of byDoubt) barSizes[Math.max(0, Math.floor(confidence * BARS))]++;

function drawCounts() {
  const cut = cutAt(place.threshold);
  const settled = [...now.lists.accepted, ...now.lists.rejected].filter((pair) => isProposed(pair, place.threshold));
  const accepted = now.lists.accepted.filter((pair) => isLink(pair, place.threshold)).length;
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
    fill(byId(`${side}-label`), data.isOneGraph ? `of ${count(size)} entities linked` : `of the ${name}'s ${count(size)} entities linked`);
  });
  if (data.isOneGraph) {
    fill(byId("target-share"), count(now.lists.clusters.length));
    fill(byId("target-label"), "clusters of two or more");
  }
}

function drawCommands() {
  const { export: exporting, rerun, rerunOption } = data.commands;
  const command = (text) => make("code", {}, ...text.split(/(?<= )(--?[a-z-]+)/).map((part, at) => (at % 2 ? make("span", {}, part) : part)));
  const cut = place.threshold === data.threshold ? "" : ` --threshold ${place.threshold}`;
  fill(byId("commands"),
    "The most doubtful come first. ",
    ...(exporting ? ["To export: ", command(exporting + cut), make("br", {}), "To run again with your decisions"] : ["To run again with your downloaded decisions"]),
    ...(rerun ? [", from the same folder: ", command(rerun)] : [", add to your command: ", command(rerunOption)]));
}

function drawThreshold() {
  const tallest = Math.log1p(Math.max(1, ...barSizes));
  byId("threshold").value = place.threshold;
  fill(byId("threshold-value"), String(place.threshold));
  fill(byId("reset-threshold"), `Back to the run's ${data.threshold}`).hidden = place.threshold === data.threshold;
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
  return table(rows);
}

// A bar for each level of a comparison, to the right for a link and to the left against. All charts have one scale.
function weightChart({ name, levels, weights }, largest) {
  const rows = levels.map((level, at) => {
    const width = (50 * Math.abs(weights[at])) / largest;
    const style = `width: ${width}%; margin-left: ${weights[at] < 0 ? 50 - width : 50}%`;
    return [
      make("td", {}, level),
      make("td", { className: "bar" }, make("div", { className: weights[at] < 0 ? "differs" : "agrees", style })),
      make("td", { className: "sign" }, signed(weights[at])),
    ];
  });
  return make("div", {}, make("h3", {}, name), table(rows));
}

function drawMatchWeights() {
  const weights = [...data.fields, ...data.otherComparisons].flatMap((comparison) => comparison.weights);
  const charts = (comparisons) => comparisons.map((comparison) => weightChart(comparison, Math.max(1, ...weights.map(Math.abs))));
  fill(byId("fields"), ...charts(data.fields), !data.fields.length && quiet("No fields were paired."));
  fill(byId("other-comparisons"), ...charts(data.otherComparisons)).parentElement.hidden = !data.otherComparisons.length;
  byId("weights-legend").hidden = !weights.length;
}

if (data.inputs) document.title += `: ${data.inputs}`;
fill(byId("inputs"), data.inputs);
fill(byId("notes"), data.notes.join(" "));
fill(byId("types"), termPairs(data.types));
fill(byId("predicates"), termPairs(data.predicates));
for (const terms of ["types", "predicates"]) byId(terms).parentElement.hidden = !data[terms].length;
byId("schema").hidden = !data.types.length && !data.predicates.length;
drawMatchWeights();

on("list", () => {
  drawCounts();
  drawThreshold();
  drawCommands();
  fill(byId("coverage"), ...SIDES.map(coverage));
});
