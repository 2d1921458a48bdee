// Says what the answers have changed: those to this page's questions, and those that the run was given.
import { data } from "data.js";
import { byId, fill, on } from "dom.js";
import { listName, place } from "navigation.js";
import { count, counted } from "numbers.js";
import { isProposed, questions } from "pairs.js";

on("list", () => {
  byId("answers").hidden = listName() !== "questions";
  if (byId("answers").hidden) return;
  const answered = questions.filter((pair) => pair.decision);
  const reversed = answered.filter((pair) => (pair.decision === "accept") !== isProposed(pair, place.threshold));
  const added = reversed.filter((pair) => pair.decision === "accept").length;
  fill(byId("answered"),
    `${count(answered.length)} of ${count(questions.length)} answered: ${counted(added, "link")} added, ${count(reversed.length - added)} removed.`,
    " A new run with your decisions also learns from them, and asks the next questions.");
  fill(byId("refitted"), data.notes.filter((note) => /(^|: )Answers: /.test(note)).join(" "));
});
