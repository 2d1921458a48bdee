// What each key, button and field does.
import { toggleMember } from "cluster-detail.js";
import { data } from "data.js";
import { undo } from "decisions.js";
import { act } from "detail.js";
import { byId } from "dom.js";
import { downloadDecisions, downloadLinks } from "downloads.js";
import { moveTo, now, place, refresh } from "navigation.js";

const SIDEWAYS = 200; // pixels, for a wide table

const step = (by) => () => moveTo(now.at + by);
const searchFor = (query) => refresh({ query, selected: { ...place.selected, search: [] } });
const showDetail = () => byId("detail").scrollIntoView({ block: "nearest" });

function scrollFacts(pages) {
  showDetail();
  byId("facts").scrollBy(0, 0.8 * pages * byId("facts").clientHeight);
}

function undoInSight() {
  undo();
  showDetail();
}

function toggleFolds() {
  const folds = [...byId("facts").querySelectorAll("table details")];
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
}

function goBack() {
  if (now.trial || now.ticked.length) moveTo(now.at);
  else if (place.query) searchFor("");
  byId("list").focus();
}

// Shows the next of the other partners, or goes to their search if there is none.
function tryNextPartner() {
  const partners = [...byId("partners").querySelectorAll(".partner")];
  const next = partners[(partners.findIndex((partner) => partner.ariaPressed === "true") + 1) % partners.length];
  (next ?? byId("partners").querySelector("input"))?.focus();
  next?.click();
}

// These act once, however long a key is held and however often a button is clicked in one go.
const ONCE = [
  ["a", "accept", () => act("accept")],
  ["r", "reject", () => act("reject")],
  ["x", "clear", () => act("clear")],
  ["+", "add", () => act("add")],
  ["u", "undo", undoInSight],
  ["p", "skip-to-partners", tryNextPartner],
  ["d", "download-decisions", downloadDecisions],
  ["l", "download-links", downloadLinks],
  ["escape", "back", goBack],
];
const SINGLE_KEYS = new Map([
  ...ONCE.map(([key, , action]) => [key, action]),
  ...[..."123456789"].map((digit, at) => [digit, () => toggleMember(at)]),
  ["e", toggleFolds],
]);
const REPEATING_KEYS = new Map([
  ["j", step(1)], ["arrowdown", step(1)], ["k", step(-1)], ["arrowup", step(-1)],
  ["arrowright", () => byId("facts").scrollBy(SIDEWAYS, 0)], ["arrowleft", () => byId("facts").scrollBy(-SIDEWAYS, 0)],
  ["pagedown", () => scrollFacts(1)], ["pageup", () => scrollFacts(-1)], ["/", () => byId("search").select()],
]);

function onKeyInField(event, key) {
  const isMainSearch = event.target === byId("search");
  if (key === "escape") {
    event.preventDefault();
    if (isMainSearch) searchFor("");
    byId("list").focus();
  } else if (key === "enter" || key === "arrowdown") {
    const results = isMainSearch ? byId("list") : event.target.parentElement.querySelector(".partner");
    if (results) event.preventDefault();
    results?.focus();
  }
}

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || byId("question").open) return;
  if (event.target.matches("input[type=search], input[type=number]")) return onKeyInField(event, key);
  if (key.startsWith("arrow") && event.target.closest("input, select, #facts")) return;
  const action = SINGLE_KEYS.get(key) ?? REPEATING_KEYS.get(key);
  const isHeldOnButton = event.repeat && key === "enter";
  if (action || isHeldOnButton) event.preventDefault();
  if (action && !(event.repeat && SINGLE_KEYS.has(key))) action();
}

document.addEventListener("keydown", onKey);
for (const [, id, action] of ONCE) byId(id).addEventListener("click", (event) => event.detail <= 1 && action());
byId("previous").addEventListener("click", step(-1));
byId("next").addEventListener("click", step(1));
byId("position").addEventListener("change", ({ target }) => moveTo(Math.floor(target.valueAsNumber || 1) - 1));
byId("search").addEventListener("input", ({ target }) => searchFor(target.value));
byId("threshold").addEventListener("input", ({ target }) => refresh({ threshold: target.valueAsNumber }));
byId("reset-threshold").addEventListener("click", () => refresh({ threshold: data.threshold }));
byId("sample-size").addEventListener("change", ({ target }) => refresh({ sampleSize: Number(target.value) }));
