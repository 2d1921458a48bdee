// Says where the decisions are, what was done last, and what needs the user's attention.
import { acceptedRivals, contradicted } from "clashes.js";
import { data } from "data.js";
import { decide, described, history, keepConflicts, PARTICIPLES } from "decisions.js";
import { button, byId, fill, make, namesOf, on, someOf } from "dom.js";
import { counted } from "numbers.js";
import { decided, dropped, isStale } from "pairs.js";
import { decisionStore } from "saving.js";

const alert = (...children) => make("p", {}, ...children);

// A decision of this browser, and what the other side has decided on the same pair or on those that it clashes with.
function versus([pair, decision]) {
  const change = new Map([[pair, decision]]);
  const clashing = pair.decision ? [] : [...acceptedRivals(change), ...contradicted(change)];
  const theirs = clashing.length ? someOf(clashing, described) : PARTICIPLES[pair.decision];
  return make("span", {}, described(pair, decision), " here, ", theirs, " there");
}

function conflictAlert() {
  return alert(
    `${counted(decisionStore.conflicts.size, "decision")} of yours in conflict with ${decisionStore.otherSide}, and not applied: `,
    someOf([...decisionStore.conflicts], versus), ". ",
    button("Keep mine", keepConflicts), " ", button("Drop mine", () => decisionStore.dropConflicts()));
}

function orphanAlert() {
  return alert(
    `${counted(decisionStore.orphans.size, "decision")} made here before the graphs changed, and never saved: `,
    someOf([...decisionStore.orphans], (change) => described(...change)), ". ",
    button("Add them to this review", () => decide(new Map(decisionStore.orphans), ["Added the earlier decisions"])), " ",
    button("No, thanks", () => decisionStore.declineOrphans()));
}

function drawAlerts() {
  const stale = [...decided].filter(isStale).length;
  const leftOut = [...dropped].filter((pair) => pair.decision);
  fill(byId("saved"), decisionStore.status);
  fill(byId("alerts"),
    decisionStore.fault && alert(decisionStore.fault),
    decisionStore.conflicts.size > 0 && conflictAlert(),
    leftOut.length > 0 && alert("Accepted, but left out for joining a rejected pair: ", someOf(leftOut, namesOf), ". Take back either decision."),
    data.noLinks && alert(`The run made no links: ${data.noLinks}.`),
    stale > 0 && alert(`${counted(stale, "decision")} about entities that have left the graphs: kept in decisions.tsv, and listed after the links.`),
    decisionStore.orphans.size > 0 && orphanAlert());
}

function drawLastStep() {
  const step = history.undone ?? history.steps.at(-1);
  byId("undo").disabled = !history.steps.length;
  if (step) fill(byId("last-step"), history.undone && "Undone: ", ...step.summary);
}

on("saving", drawAlerts);
on("list", drawAlerts);
on("list", drawLastStep);
addEventListener("beforeunload", (event) => decisionStore.unsaved && event.preventDefault());
