// The two files that the page gives.
import { keeper } from "decisions.js";
import { make } from "dom.js";
import { everDecided, idsOf, isLink } from "pairs.js";
import { now, place } from "place.js";

const confidenceOf = (link) => (link.decision === "accept" ? 1 : link.confidence);

// The same rules as in core/cells.py.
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

export function downloadDecisions() {
  download("decisions.tsv", "decision", [...everDecided].filter((pair) => pair.decision), (pair) => pair.decision);
  keeper.noteDownload();
}

export function downloadLinks() {
  const links = now.lists.all.filter((pair) => isLink(pair, place.threshold));
  links.sort((a, b) => confidenceOf(b) - confidenceOf(a));
  download("links.tsv", "confidence", links, (link) => confidenceOf(link).toFixed(4));
}
