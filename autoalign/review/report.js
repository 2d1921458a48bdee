"use strict";

const PAGE = 100;
const BARS = 25;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const links = data.links.map(([source, target, sourceName, targetName, confidence], at) => ({
  source, target, sourceName, targetName, confidence, details: data.details[at],
}));
const keyOf = (link) => JSON.stringify([link.source, link.target]);

// The decisions that this run was given are kept, so that each download holds all decisions so far.
const decisions = new Map([
  ...links.filter((link) => link.confidence === 1).map((link) => [keyOf(link), "accept"]),
  ...data.rejected.map((pair) => [JSON.stringify(pair), "reject"]),
]);
const state = { cut: data.cuts.indexOf(data.threshold), shown: [], at: 0, unsaved: false, history: [] };

// The graphs' text enters the page only here, as text nodes.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return element;
}

const visible = (text) =>
  text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const count = (number) => number.toLocaleString("en");
const percent = (part, whole) => (whole ? `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%` : "–");
const decimal = (number) => (Math.floor(number * 1000 + 1e-6) / 1000).toFixed(3);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const quiet = (text) => make("p", { className: "quiet" }, text);
const table = (rows) => make("table", {}, ...rows.map((cells) => make("tr", {}, ...cells)));

function showOverview() {
  const threshold = data.cuts[state.cut];
  const above = data.above[state.cut];
  const right = data.expectedRight[state.cut];
  byId("link-count").textContent = count(above);
  byId("precision").textContent = data.probabilities ? percent(right, above) : "–";
  byId("precision-label").textContent = data.probabilities
    ? `estimated precision: about ${count(Math.round(above - right))} wrong`
    : "no estimated precision: these confidences are cosines";
  byId("threshold-value").textContent = threshold;
  byId("threshold-hint").textContent =
    threshold === data.threshold ? "(this run's)" : `(this run's is ${data.threshold}; use --threshold ${threshold} to cut here)`;
  ["source", "target"].forEach((name, side) => {
    const { size, linked } = data.sides[side].coverage[0];
    byId(`${name}-share`).textContent = percent(linked[state.cut], size);
    byId(`${name}-label`).textContent = `of ${count(size)} ${name} entities linked`;
  });
  showHistogram(threshold);
  byId("coverage").replaceChildren(coverage("Source", data.sides[0]), coverage("Target", data.sides[1]));
}

function showHistogram(threshold) {
  const above = (bar) => (bar === BARS ? 0 : data.above[data.cuts.findIndex((cut) => cut > bar / BARS - 1e-9)]);
  const sizes = Array.from({ length: BARS }, (_, bar) => above(bar) - above(bar + 1));
  const tallest = Math.log1p(Math.max(1, ...sizes));
  byId("histogram").replaceChildren(...sizes.map((size, bar) => make("div", {
    className: (bar + 1) / BARS <= threshold ? "below" : "",
    title: `${count(size)} from ${(bar / BARS).toFixed(2)} to ${((bar + 1) / BARS).toFixed(2)}`,
    style: `height: ${(100 * Math.log1p(size)) / tallest}%`,
  })));
}

function coverage(title, side) {
  const rows = side.coverage.map(({ name, iri, size, linked }) => [
    make("td", { title: iri }, name),
    make("td", {}, make("meter", { max: size || 1, value: linked[state.cut] })),
    make("td", { className: "number" }, `${count(linked[state.cut])} of ${count(size)}`),
  ]);
  const note = side.types > side.shown ? `The ${side.shown} largest of ${count(side.types)} types.` : side.types ? "" : "It has no types.";
  return make("div", {}, make("h3", {}, `${title}, ${count(side.triples)} triples`), table(rows), quiet(note));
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

function filter() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const matches = (link) => {
    link.text ??= fold(`${link.sourceName} ${link.targetName} ${link.source} ${link.target}`);
    return words.every((word) => link.text.includes(word));
  };
  state.shown = links.filter((link) => link.confidence >= data.cuts[state.cut] && (!words.length || matches(link)));
  moveTo(0);
}

function moveTo(at) {
  state.at = Math.max(0, Math.min(at, state.shown.length - 1));
  const first = state.at - (state.at % PAGE);
  const rows = state.shown.slice(first, first + PAGE).map((link, offset) => listRow(link, first + offset));
  const list = byId("list");
  list.replaceChildren(...(rows.length ? rows : [quiet("No link at or above the threshold matches.")]));
  if (rows.length) {
    const top = rows[state.at - first].offsetTop - rows[0].offsetTop;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 3 * rows[0].offsetHeight - list.clientHeight));
  }
  byId("position").textContent = rows.length ? `${count(state.at + 1)} of ${count(state.shown.length)}` : "";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE >= state.shown.length;
  byId("detail").replaceChildren(...(rows.length ? detail(state.shown[state.at]) : []));
  const accepted = [...decisions.values()].filter((decision) => decision === "accept").length;
  byId("tally").textContent = `${count(accepted)} accepted, ${count(decisions.size - accepted)} rejected`;
}

function listRow(link, at) {
  const decision = decisions.get(keyOf(link)) ?? "";
  return make("div", { role: "option", ariaSelected: String(at === state.at), onclick: () => moveTo(at) },
    make("span", { className: "quiet" }, decimal(link.confidence)),
    make("span", {}, link.sourceName),
    make("span", {}, link.targetName),
    make("span", { className: decision, title: decision }, { accept: "✓", reject: "✗", "": "" }[decision]));
}

function detail(link) {
  const button = (decision, label) => make("button", {
    className: decision, ariaPressed: String(decisions.get(keyOf(link)) === decision), onclick: () => decide(decision),
  }, label);
  const heading = link.confidence === 1 ? "Accepted in an earlier review" : `Confidence ${decimal(link.confidence)}`;
  const { facts = [], evidence = [], rivals = [] } = link.details ?? {};
  return [
    make("div", { id: "verdict" }, make("strong", {}, heading), button("accept", "Accept"), button("reject", "Reject")),
    make("p", { className: "evidence", title: "The log-odds that each kind of evidence adds" }, ...evidence.map(([name, amount]) =>
      make("span", { className: amount > 0 ? "agrees" : "differs" }, `${name} ${amount > 0 ? "+" : "−"}${Math.abs(amount).toFixed(1)}`))),
    ...rivals.map(([name, iri, confidence]) =>
      make("p", { className: "quiet", title: iri }, "Runner-up: ", make("bdi", {}, name), ` (${decimal(confidence)})`)),
    make("div", { className: "columns" }, entity(link.sourceName, link.source, facts[0]), entity(link.targetName, link.target, facts[1])),
    quiet(link.details ? "" : "The facts of this link are not in the page. For a saved run, autoalign explain shows them."),
  ];
}

function entity(name, iri, [facts, more] = [[], 0]) {
  const rows = facts.map(([predicate, text, verdict]) => [
    make("td", { className: `mark ${verdict}`, title: verdict }, { agrees: "=", differs: "≠", "": "" }[verdict]),
    make("td", {}, predicate),
    make("td", { className: verdict }, text),
  ]);
  return make("div", {}, make("h3", {}, name), make("p", { className: "iri" }, iri), table(rows), quiet(more ? `and ${count(more)} more` : ""));
}

function decide(decision) {
  const link = state.shown[state.at];
  if (!link) return;
  state.history.push([link, decisions.get(keyOf(link))]);
  decisions.set(keyOf(link), decision);
  state.unsaved = true;
  moveTo(state.at + 1);
}

function undo() {
  if (!state.history.length) return;
  const [link, before] = state.history.pop();
  if (before) decisions.set(keyOf(link), before);
  else decisions.delete(keyOf(link));
  state.unsaved = true;
  moveTo(state.shown.includes(link) ? state.shown.indexOf(link) : state.at);
}

// The same rules as in links/cells.py.
function cell(iri) {
  const text = iri !== iri.trim() || /^<.*>$/s.test(iri) ? `<${iri}>` : iri;
  const guarded = /^'*\s*[=+@-]/.test(text) ? `'${text}` : text;
  return /^["#]|[\t\n\r]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function download() {
  const rows = [...decisions].map(([key, decision]) => [...JSON.parse(key), decision]);
  const text = [["source", "target", "decision"], ...rows].map((cells) => `${cells.map(cell).join("\t")}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  make("a", { href, download: "decisions.tsv" }).click();
  state.unsaved = false;
}

const step = (by) => () => moveTo(state.at + by);
const KEYS = {
  a: () => decide("accept"), r: () => decide("reject"), u: undo, d: download, "/": () => byId("search").focus(),
  j: step(1), arrowdown: step(1), k: step(-1), arrowup: step(-1),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target === byId("search")) {
    if (key === "enter" || key === "arrowdown") byId("list").focus();
  } else if (Object.hasOwn(KEYS, key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    KEYS[key]();
  }
});
byId("threshold").addEventListener("input", (event) => {
  const distance = (at) => Math.abs(data.cuts[at] - event.target.valueAsNumber);
  state.cut = data.cuts.reduce((best, _, at) => (distance(at) < distance(best) ? at : best), 0);
  showOverview();
  filter();
});
byId("search").addEventListener("input", filter);
byId("previous").addEventListener("click", step(-PAGE));
byId("next").addEventListener("click", step(PAGE));
byId("download").addEventListener("click", download);
addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());

const detailed = Object.keys(data.details).length;
byId("selection").textContent = [
  links.length < data.total ? `This list is a selection: ${count(links.length)} of ${count(data.total)} pairs.` : "",
  detailed < links.length ? `Facts are shown for a selection of ${count(detailed)}: those nearest the threshold, and an even sample of the surer ones.` : "",
].join(" ").trim();
byId("notes").textContent = visible(data.notes.join(" "));
byId("threshold").value = data.threshold;
byId("types").append(termPairs(data.types));
byId("predicates").append(termPairs(data.predicates));
showOverview();
filter();
