// Says where the decisions are, what was done last, and what needs the user's attention.
import { acceptedRivals, contradicted } from "clashes.js";
import { data } from "data.js";
import { decide, described, history, keepConflicts, PARTICIPLES } from "decisions.js";
import { button, byId, fill, make, namesOf, on, someOf } from "dom.js";
import { counted } from "numbers.js";
import { decided, dropped, isStale } from "pairs.js";
import { keeper } from "saving.js";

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
    `${counted(keeper.conflicts.size, "decision")} of yours in conflict with ${keeper.otherSide}, and not applied: `,
    someOf([...keeper.conflicts], versus), ". ",
    button("Keep mine", keepConflicts), " ", button("Drop mine", () => keeper.dropConflicts()));
}

function strayAlert() {
  return alert(
    `${counted(keeper.strays.size, "decision")} made here before the graphs changed, and never saved: `,
    someOf([...keeper.strays], (change) => described(...change)), ". ",
    button("Add them to this review", () => decide(new Map(keeper.strays), ["Added the earlier decisions"])), " ",
    button("No, thanks", () => keeper.declineStrays()));
}

function drawAlerts() {
  const stale = [...decided].filter(isStale).length;
  const leftOut = [...dropped].filter((pair) => pair.decision);
  fill(byId("saved"), keeper.status);
  fill(byId("alerts"),
    keeper.fault && alert(keeper.fault),
    keeper.conflicts.size > 0 && conflictAlert(),
    leftOut.length > 0 && alert("Accepted, but left out for joining a rejected pair: ", someOf(leftOut, namesOf), ". Take back either decision."),
    data.noLinks && alert(`The run made no links: ${data.noLinks}.`),
    stale > 0 && alert(`${counted(stale, "decision")} about entities that have left the graphs: kept in decisions.tsv, and listed after the links.`),
    keeper.strays.size > 0 && strayAlert());
}

function drawLastStep() {
  const step = history.undone ?? history.steps.at(-1);
  byId("undo").disabled = !history.steps.length;
  if (step) fill(byId("last-step"), history.undone && "Undone: ", ...step.summary);
}

on("saving", drawAlerts);
on("list", drawAlerts);
on("list", drawLastStep);
addEventListener("beforeunload", (event) => keeper.unsaved && event.preventDefault());
