// The two files that the page gives.
import { make } from "dom.js";
import { now, place } from "navigation.js";
import { decided, given, idsOf, isLink } from "pairs.js";
import { decisionStore } from "saving.js";

const confidenceOf = (link) => (link.decision === "accept" ? 1 : link.confidence);

// The same rules as in io/tables/cells.py.
function cell(id) {
  const text = id !== id.trim() || /^<.*>$/s.test(id) ? `<${id}>` : id;
  const guarded = /^'*\s*[=+@-]/.test(text) ? `'${text}` : text;
  return /^["#]|[\t\n\r]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function download(name, column, pairs, valueOf) {
  const rows = pairs.map((pair) => [...idsOf(pair).map(cell), valueOf(pair)]);
  const text = [["source", "target", column], ...rows].map((cells) => `${cells.join("\t")}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  make("a", { href, download: name }).click();
}

// An empty cell takes back a decision that the run was given.
export function downloadDecisions() {
  download("decisions.tsv", "decision", [...new Set([...decided, ...given.keys()])], (pair) => pair.decision);
  decisionStore.noteDownload();
}

export function downloadLinks() {
  const links = now.lists.all.filter((pair) => isLink(pair, place.threshold));
  links.sort((a, b) => confidenceOf(b) - confidenceOf(a));
  download("links.tsv", "confidence", links, (link) => confidenceOf(link).toFixed(4));
}
