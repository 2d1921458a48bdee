// Measures the precision of the run's links on a random sample.
import { data } from "data.js";
import { byId, fill } from "dom.js";
import { on } from "events.js";
import { interval } from "interval.js";
import { count, counted, percent } from "numbers.js";
import { statusOf } from "pairs.js";
import { listName, now, place } from "place.js";
import { cutAt } from "views.js";

// Only those before the first undecided link are a random sample: the doubtful ones further on may be decided already.
function checked(sample) {
  const gap = sample.findIndex((pair) => !statusOf(pair));
  return gap < 0 ? sample : sample.slice(0, gap);
}

function measured(links, total) {
  if (!links.length) return "Decide these links in order to measure the precision.";
  const right = links.filter((pair) => pair.decision === "accept").length;
  const [low, high] = interval(right, links.length);
  const spread = links.length === total ? "every link was checked" : `95% interval ${percent(low)} to ${percent(high, Math.ceil)}`;
  return `Measured precision ${percent(right / links.length)} (${spread}): ${right} of ${links.length} right.`;
}

on("list", () => {
  byId("spot-check").hidden = listName() !== "sample";
  if (byId("spot-check").hidden) return;
  const cut = cutAt(place.threshold);
  const links = checked(now.lists.sample);
  const left = now.lists.sample.length - links.length;
  byId("sample-size").value = place.sampleSize;
  fill(byId("measured"),
    measured(links, cut.links.length),
    data.probabilities && ` Our estimate: ${percent(cut.expectedRight / cut.links.length)}.`);
  fill(byId("sample-note"),
    `Drawn at random from the ${counted(cut.links.length, "link")} that the run made at threshold ${place.threshold}, before your corrections.`,
    left > 0 && ` ${count(left)} to go, from number ${links.length + 1}.`);
});
