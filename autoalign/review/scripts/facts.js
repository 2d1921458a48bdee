// Draws an entity with its facts, and the evidence on a pair.
import { data } from "data.js";
import { make, nameOf, quiet, table } from "dom.js";
import { count, signed } from "numbers.js";

const MARKS = new Map([["≠", "differs"], ["=", "agrees"], [" ", ""]]); // in the order in which facts are listed
const FIRST_VALUES = 4;
const FIRST_CHARACTERS = 200;

const folded = (summary, ...rest) => make("details", {}, make("summary", {}, summary), ...rest);

function value(text) {
  const cut = text.indexOf(" ", FIRST_CHARACTERS);
  const [start, rest] = cut < 0 ? [text, ""] : [text.slice(0, cut), text.slice(cut)];
  return make("div", { dir: "auto" }, start, rest && folded("the rest", rest));
}

export function valuesCell(texts, className) {
  const [first, rest] = [texts.slice(0, FIRST_VALUES), texts.slice(FIRST_VALUES)];
  return make("td", { className }, ...first.map(value), rest.length > 0 && folded(`${count(rest.length)} more`, ...rest.map(value)));
}

// `marks` has a character for each fact.
export function entityColumn(entity, { facts, whyMissing }, marks = "") {
  const rows = [...MARKS].flatMap(([mark, className]) => {
    const byPredicate = Map.groupBy(facts.filter((_, at) => (marks[at] ?? " ") === mark), ([predicate]) => predicate);
    return [...byPredicate].map(([predicate, listed]) => [
      make("td", { className, title: className }, mark),
      make("td", {}, predicate),
      valuesCell(listed.map(([, text]) => text), className),
    ]);
  });
  return make("div", { className: "entity" },
    make("h3", {}, nameOf(entity)),
    make("p", { className: "id" }, entity.id),
    table(rows),
    whyMissing && quiet(`No facts are shown: ${whyMissing}.`));
}

const meanings = new Map(Object.entries(data.glossary));

const chip = ([name, weight]) =>
  make("span", { className: weight > 0 ? "agrees" : "differs", title: meanings.get(name) ?? "" }, `${name} ${signed(weight)}`);

function glossary(names) {
  return folded("What these mean",
    quiet("Each figure is a match weight, in log-odds: +0.7 doubles the odds of a link, and −0.7 halves them."),
    ...names.filter((name) => meanings.has(name)).map((name) => quiet(make("strong", {}, name), ` ${meanings.get(name)}`)));
}

// One element for each line.
export function reasons({ evidence = [], modelVerdict }) {
  const verdict = modelVerdict ? [quiet(modelVerdict)] : [];
  if (!evidence.length) return verdict;
  return [...verdict, make("p", { className: "evidence" }, ...evidence.map(chip)), glossary(evidence.map(([name]) => name))];
}
