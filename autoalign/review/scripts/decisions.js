// Making decisions, and undoing them.
import { BrowserKeeper } from "browser-keeper.js";
import { isServed } from "data.js";
import { idsOf, isStale, rivalsOf, setDecision, statusOf } from "pairs.js";
import { indexOf, listName, moveTo, now, place, refresh, relist, selectedItem } from "place.js";
import { ServerKeeper } from "server-keeper.js";

export const keeper = isServed ? new ServerKeeper() : new BrowserKeeper();
export const journal = { steps: [], undone: null };

function apply(changes) {
  for (const [pair, decision] of changes) setDecision(pair, decision);
  keeper.keep(changes.map(([pair]) => pair));
}

export function decide(pair, decision) {
  const displaces = decision === "accept" && !isStale(pair);
  const displaced = displaces ? rivalsOf(pair).filter((rival) => rival.decision === "accept") : [];
  const changes = [[pair, decision], ...displaced.map((rival) => [rival, "reject"])];
  const before = changes.map(([changed]) => [changed, changed.decision]);
  journal.steps.push({ pair, decision, before, place: { ...place }, trial: now.trial });
  journal.undone = null;
  apply(changes);

  const isDone = now.trial ? decision === "accept" : decision !== "";
  const wanted = [isDone && nextItem(), isDone && pair, selectedItem()].filter(Boolean);
  relist();
  const listed = wanted.find((item) => indexOf(idsOf(item)) >= 0);
  moveTo(listed ? indexOf(idsOf(listed)) : now.at);
}

function nextItem() {
  if (listName() === "search") return null;
  if (listName() === "sample") return [...now.items.slice(now.at + 1), ...now.items].find((pair) => !statusOf(pair));
  return now.items[now.at + 1];
}

// Goes back to where the decision was made, so that it is undone in sight.
export function undo() {
  const step = journal.steps.pop();
  if (!step) return;
  journal.undone = step;
  apply(step.before);
  refresh(step.place, step.trial);
}
