// Makes and undoes decisions. Whatever would reverse someone else's decision, or contradict one, is asked about first.
import { acceptedRivals, contradicted } from "clashes.js";
import { isCluster } from "clusters.js";
import { button, byId, fill, make, namesOf, someOf } from "dom.js";
import { indexOf, keyOf, listName, moveTo, now, place, relist, returnTo, selectedItem } from "navigation.js";
import { allAs, applyChanges, statusOf } from "pairs.js";
import { decisionStore } from "saving.js";

export const history = { steps: [], undone: null };

export const PARTICIPLES = { accept: "accepted", reject: "rejected", "": "undecided" };
export const described = (pair, decision = pair.decision) => make("span", {}, namesOf(pair), ` ${PARTICIPLES[decision]}`);

function ask(question, choices) {
  const dialog = byId("question");
  const choice = ([label, action]) => button(label, () => {
    dialog.close();
    action();
  });
  const cancel = Object.assign(choice(["Cancel", () => {}]), { autofocus: true });
  fill(dialog, make("p", {}, ...question), ...choices.map(choice), cancel).showModal();
}

// Calls `onSaved` with the changes that undo these, unless the user cancels. `seen` has what they agreed to overwrite.
function save(changes, onSaved, seen = new Map()) {
  const isUnseen = (pair) => decisionStore.decidedElsewhere.has(pair) && ![changes.get(pair), seen.get(pair)].includes(pair.decision);
  const overwritten = [...changes.keys()].filter(isUnseen);
  if (overwritten.length) {
    const agreed = new Map([...seen, ...overwritten.map((pair) => [pair, pair.decision])]);
    return ask(["This clashes with what was decided on another page: ", someOf(overwritten, described), "."],
      [["Overwrite that", () => save(changes, onSaved, agreed)]]);
  }
  const earlier = contradicted(changes);
  if (earlier.length) {
    const takeBack = (pair) => save(new Map([...changes, [pair, ""]]), onSaved, new Map([...seen, [pair, pair.decision]]));
    return ask(["This clashes with earlier decisions, as a cluster cannot hold a rejected pair. To go on, take back one of them."],
      earlier.map((pair) => [described(pair), () => takeBack(pair)]));
  }
  const before = applyChanges(changes);
  decisionStore.keep(changes);
  onSaved(before);
}

const rejecting = (rivals, changes) => new Map([...allAs(rivals, "reject"), ...changes]);

// `summary` says what was done. After a decision that settles the item, the next one is shown.
export function decide(changes, summary, { isSettled = false, seen } = {}) {
  const step = { summary, where: { view: place.view, query: place.query }, item: selectedItem(), trial: now.trial };
  save(rejecting(acceptedRivals(changes), changes), (before) => {
    history.steps.push({ ...step, before });
    history.undone = null;
    const wanted = [isSettled && nextItem(), isSettled && now.trial, selectedItem()].filter(Boolean);
    relist();
    const at = wanted.map((item) => indexOf(keyOf(item))).find((found) => found >= 0);
    moveTo(at ?? now.at);
  }, seen);
}

function nextItem() {
  if (listName() === "search") return null;
  if (listName() === "sample") return [...now.items.slice(now.at + 1), ...now.items].find((pair) => !statusOf(pair));
  return now.items[now.at + 1];
}

// The alert has named what these overwrite.
export function keepConflicts() {
  const seen = new Map([...decisionStore.conflicts.keys()].map((pair) => [pair, pair.decision]));
  decide(new Map(decisionStore.conflicts), ["Kept your decisions"], { seen });
}

// Goes back to where the decision was made, so that it is undone in sight. The threshold stays where it is.
export function undo() {
  const step = history.steps.at(-1);
  if (!step) return;
  const rivals = acceptedRivals(step.before).filter((rival) => decisionStore.decidedElsewhere.has(rival));
  save(rejecting(rivals, step.before), () => {
    history.undone = history.steps.pop();
    returnTo(step.where, step.item, isCluster(step.item) ? null : step.trial);
  });
}
