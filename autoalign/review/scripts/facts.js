// Draws an entity and its facts: those that differ, then those that agree, then the rest.
import { make, nameOf, quiet, table } from "dom.js";
import { count } from "numbers.js";

const MARKS = new Map([["differs", "≠"], ["agrees", "="], ["", ""]]);
const FIRST_VALUES = 4;
const FIRST_CHARACTERS = 200;

const folded = (summary, ...rest) => make("details", {}, make("summary", {}, summary), ...rest);

function value({ text }) {
  const cut = text.indexOf(" ", FIRST_CHARACTERS);
  const [start, rest] = cut < 0 ? [text, ""] : [text.slice(0, cut), text.slice(cut)];
  return make("div", { dir: "auto" }, start, rest && folded("the rest", rest));
}

function row(predicate, facts, verdict) {
  const [first, rest] = [facts.slice(0, FIRST_VALUES), facts.slice(FIRST_VALUES)];
  return [
    make("td", { className: verdict, title: verdict }, MARKS.get(verdict)),
    make("td", {}, predicate),
    make("td", { className: verdict }, ...first.map(value), rest.length > 0 && folded(`${count(rest.length)} more`, ...rest.map(value))),
  ];
}

export function entityColumn(entity, facts, lack) {
  const rows = [...MARKS.keys()].flatMap((verdict) => {
    const byPredicate = Map.groupBy(facts.filter((fact) => fact.verdict === verdict), (fact) => fact.predicate);
    return [...byPredicate].map(([predicate, listed]) => row(predicate, listed, verdict));
  });
  return make("div", {},
    make("h3", {}, nameOf(entity)),
    make("p", { className: "id" }, entity.id),
    table(rows),
    lack && quiet(`No facts are shown: ${lack}.`));
}
