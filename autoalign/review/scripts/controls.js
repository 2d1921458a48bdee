// What each key, button and field does.
import { data } from "data.js";
import { undo } from "decisions.js";
import { decideShown } from "detail.js";
import { byId } from "dom.js";
import { downloadDecisions, downloadLinks } from "downloads.js";
import { moveTo, now, place, refresh } from "place.js";

const step = (by) => () => moveTo(now.at + by);
const scrollFacts = (pages) => () => byId("facts").scrollBy(0, 0.8 * pages * byId("facts").clientHeight);
const searchFor = (query) => refresh({ query, selected: { ...place.selected, search: [] } });

function undoInSight() {
  undo();
  byId("detail").scrollIntoView({ block: "nearest" });
}

function toggleFolds() {
  const folds = [...byId("facts").querySelectorAll("table details")];
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
}

function goBack() {
  if (now.trial) moveTo(now.at);
  else searchFor("");
}

// These act once, however long a key is held and however often a button is clicked in one go.
const ONCE = [
  ["a", "accept", () => decideShown("accept")],
  ["r", "reject", () => decideShown("reject")],
  ["x", "clear", () => decideShown("")],
  ["u", "undo", undoInSight],
  ["d", "download-decisions", downloadDecisions],
  ["l", "download-links", downloadLinks],
  ["escape", "back", goBack],
];
const SINGLE_KEYS = new Map([...ONCE.map(([key, , action]) => [key, action]), ["e", toggleFolds]]);
const REPEATING_KEYS = new Map([
  ["j", step(1)], ["arrowdown", step(1)], ["k", step(-1)], ["arrowup", step(-1)],
  ["pagedown", scrollFacts(1)], ["pageup", scrollFacts(-1)], ["/", () => byId("search").select()],
]);

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=range])")) {
    if (event.target === byId("search") && (key === "enter" || key === "arrowdown")) byId("list").focus();
    return;
  }
  if (key.startsWith("arrow") && event.target.closest("input, select, #facts")) return;
  const action = SINGLE_KEYS.get(key) ?? REPEATING_KEYS.get(key);
  const isHeldOnButton = event.repeat && key === "enter";
  if (action || isHeldOnButton) event.preventDefault();
  if (action && !(event.repeat && SINGLE_KEYS.has(key))) action();
}

function onSlide({ target }) {
  const distance = (cut) => Math.abs(cut - target.valueAsNumber);
  refresh({ threshold: data.cuts.reduce((best, cut) => (distance(cut) < distance(best) ? cut : best)) });
}

document.addEventListener("keydown", onKey);
for (const [, id, action] of ONCE) byId(id).addEventListener("click", (event) => event.detail <= 1 && action());
byId("previous").addEventListener("click", step(-1));
byId("next").addEventListener("click", step(1));
byId("position").addEventListener("change", ({ target }) => moveTo(Math.floor(target.valueAsNumber || 1) - 1));
byId("search").addEventListener("input", ({ target }) => searchFor(target.value));
byId("threshold").addEventListener("input", onSlide);
byId("sample-size").addEventListener("change", ({ target }) => refresh({ sampleSize: Number(target.value) }));
