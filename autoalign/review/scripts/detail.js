// Shows the item at hand, and takes the decision on it.
//
// The detail of a pair, an entity or a cluster is a heading, the elements of its body, and its actions: for each
// button that it offers, by the button's id, a label and what it does.
import { clusterDetail } from "cluster-detail.js";
import { isCluster } from "clusters.js";
import { byId, fill, on } from "dom.js";
import { now, selectedItem } from "navigation.js";
import { entityDetail, pairDetail } from "pair-detail.js";
import { isPair } from "pairs.js";

const ACTIONS = ["clear", "add", "accept", "reject"];
const LEAST_FACTS_IN_VIEW = 80; // pixels

let drawn = { item: null, actions: {} };
let latest = null; // the detail that was last asked for

// Only what is on the screen can be decided.
export function act(name) {
  const [buttons, facts] = ["verdict", "facts"].map((id) => byId(id).getBoundingClientRect());
  if (buttons.top < 0 || facts.top + LEAST_FACTS_IN_VIEW > innerHeight) byId("detail").scrollIntoView({ block: "nearest" });
  else drawn.actions[name]?.run();
}

function detailOf(item) {
  if (isCluster(item)) return clusterDetail(item);
  if (isPair(now.trial ?? item)) return pairDetail(now.trial ?? item);
  return item ? entityDetail(item.source ?? item.target) : { body: [], actions: {} };
}

on("selection", async () => {
  const item = selectedItem();
  const pending = (latest = detailOf(item));
  drawn.actions = {};
  const { heading, body, actions } = await pending;
  if (pending !== latest) return;
  const facts = byId("facts");
  const scrollTop = (now.trial ?? item) === drawn.item ? facts.scrollTop : 0;
  const focused = [...facts.querySelectorAll("input")].indexOf(document.activeElement);
  fill(byId("heading"), heading);
  fill(facts, ...body).scrollTop = scrollTop;
  facts.querySelectorAll("input")[focused]?.focus();
  // The members that Split… ticks may be far down a large cluster.
  if (now.ticked.length && !drawn.hasTicks) facts.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  for (const name of ACTIONS) {
    Object.assign(fill(byId(name), actions[name]?.label), { hidden: !actions[name], ariaPressed: Boolean(actions[name]?.isDone) });
  }
  byId("back").hidden = !now.trial && !now.ticked.length;
  drawn = { item: now.trial ?? item, actions, hasTicks: now.ticked.length > 0 };
});
