// Draws the views' buttons, and the list a page at a time.
import { byId, fill, make, nameOf, quiet } from "dom.js";
import { on } from "events.js";
import { count, decimal } from "numbers.js";
import { isPair, statusOf } from "pairs.js";
import { listName, moveTo, now, place, refresh } from "place.js";
import { MOST_FOUND } from "search.js";
import { VIEWS } from "views.js";

const PAGE = 100;
const MARKS = { accept: "✓", reject: "✗", replaced: "↷", "": "" };

const viewButtons = Object.keys(VIEWS).map((view) => make("button", { name: view, onclick: () => refresh({ view, query: "" }) }));
fill(byId("views"), ...viewButtons);

function row(item, at) {
  const status = isPair(item) ? statusOf(item) : "";
  const end = (entity) => make("span", { className: entity ? "" : "quiet" }, entity ? nameOf(entity) : "no link");
  return make("div", { id: `item-${at}`, role: "option", ariaSelected: at === now.at, onclick: () => moveTo(at) },
    make("span", { className: "quiet" }, typeof item.confidence === "number" && decimal(item.confidence)),
    end(item.source),
    end(item.target),
    make("span", { className: status, title: status }, MARKS[status]));
}

// With a row to spare on either side, and without scrolling the page.
function reveal(list, { offsetTop, offsetHeight }) {
  const [least, most] = [offsetTop + 2 * offsetHeight - list.clientHeight, offsetTop - offsetHeight];
  list.scrollTop = Math.min(most, Math.max(list.scrollTop, least));
}

on("list", () => {
  for (const button of viewButtons) {
    fill(button, `${VIEWS[button.name]} `, make("span", { className: "quiet" }, count(now.lists[button.name].length)));
    button.ariaPressed = button.name === listName();
  }
  byId("search").value = place.query;
});

on("selection", () => {
  const total = now.items.length;
  const first = now.at - (now.at % PAGE);
  const rows = now.items.slice(first, first + PAGE).map((item, offset) => row(item, first + offset));
  const list = fill(byId("list"),
    first > 0 && make("button", { onclick: () => moveTo(first - 1) }, "Earlier ones"),
    ...rows,
    first + PAGE < total && make("button", { onclick: () => moveTo(first + PAGE) }, "Later ones"),
    listName() === "search" && total >= MOST_FOUND / 2 && quiet(`A search lists the best ${count(MOST_FOUND)} entities at most.`),
    !total && quiet("There is nothing here."));
  list.setAttribute("aria-activedescendant", `item-${now.at}`);
  if (total) reveal(list, rows[now.at - first]);
  byId("position").value = Math.min(now.at + 1, total);
  fill(byId("total"), count(total));
  byId("previous").disabled = now.at === 0;
  byId("next").disabled = now.at >= total - 1;
});
