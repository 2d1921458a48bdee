// Measures the precision of the run's links on a random sample.
import { data } from "data.js";
import { byId, fill, on } from "dom.js";
import { count, counted, percent } from "numbers.js";
import { statusOf } from "pairs.js";
import { listName, now, place } from "navigation.js";
import { cutAt } from "views.js";

const TAIL = 0.025;
const BISECTIONS = 40;

function chanceOfAtMost(hits, trials, share) {
  let logChance = trials * Math.log1p(-share);
  let total = Math.exp(logChance);
  for (let hit = 1; hit <= hits; hit++) {
    logChance += Math.log((trials - hit + 1) / hit) + Math.log(share / (1 - share));
    total += Math.exp(logChance);
  }
  return total;
}

function upperBound(hits, trials) {
  if (hits === trials) return 1;
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (chanceOfAtMost(hits, trials, middle) > TAIL) low = middle;
    else high = middle;
  }
  return high;
}

// The exact 95% interval of a share, after Clopper and Pearson. Approximations are too narrow near 100%.
const interval = (hits, trials) => [1 - upperBound(trials - hits, trials), upperBound(hits, trials)];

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
