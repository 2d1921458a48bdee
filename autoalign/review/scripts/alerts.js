// Says where the decisions are, what was done last, and what needs the curator's attention.
import { data } from "data.js";
import { journal, keeper } from "decisions.js";
import { byId, fill, make, namesOf } from "dom.js";
import { on } from "events.js";
import { counted } from "numbers.js";
import { everDecided, isStale } from "pairs.js";

const DONE = { accept: "Accepted ", reject: "Rejected ", "": "Took back the decision on " };

function drawAlerts() {
  const stale = [...everDecided].filter((pair) => pair.decision && isStale(pair)).length;
  fill(byId("saved"), keeper.status);
  fill(byId("alerts"),
    keeper.fault && make("p", {}, keeper.fault),
    data.noLinks && make("p", {}, `The run made no links: ${data.noLinks}.`),
    stale > 0 && make("p", {}, `${counted(stale, "decision")} about entities that have left the graphs: kept in decisions.tsv, and listed last in All.`),
    keeper.strays.length > 0 && make("p", {},
      `${counted(keeper.strays.length, "decision")} made in this file, when it held other graphs, and never downloaded. `,
      make("button", { onclick: () => keeper.adoptStrays() }, "Add them to this review")));
}

function drawLastStep() {
  const step = journal.undone ?? journal.steps.at(-1);
  byId("undo").disabled = !journal.steps.length;
  if (step) fill(byId("last-step"), journal.undone && "Undone: ", DONE[step.decision], namesOf(step.pair));
}

on("saving", drawAlerts);
on("decisions", drawAlerts);
on("list", drawLastStep);
addEventListener("beforeunload", (event) => keeper.isAtRisk && event.preventDefault());
