// Draws what the run has to say of a candidate.
import { data } from "data.js";
import { make, quiet } from "dom.js";

const meanings = new Map(Object.entries(data.glossary));
const signed = (amount) => `${amount > 0 ? "+" : "−"}${Math.abs(amount).toFixed(1)}`;

const chip = ([name, amount]) =>
  make("span", { className: amount > 0 ? "agrees" : "differs", title: meanings.get(name) ?? "" }, `${name} ${signed(amount)}`);

function glossary(names) {
  return make("details", {},
    make("summary", {}, "What these mean"),
    quiet("Each figure is the log-odds that a kind of evidence adds: +0.7 doubles the odds of a link, and −0.7 halves them."),
    ...names.filter((name) => meanings.has(name)).map((name) => quiet(make("strong", {}, name), ` ${meanings.get(name)}`)));
}

// One element for each line.
export function reasons({ evidence, modelVerdict }) {
  const verdict = modelVerdict ? [quiet(modelVerdict)] : [];
  if (!evidence.length) return verdict;
  return [...verdict, make("p", { className: "evidence" }, ...evidence.map(chip)), glossary(evidence.map(([name]) => name))];
}
