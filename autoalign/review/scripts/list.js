// Draws the views' buttons, and the list a page at a time.
import { isAccepted, isCluster } from "clusters.js";
import { button, byId, fill, make, nameOf, on, quiet, someOf } from "dom.js";
import { listName, moveTo, now, place, refresh } from "navigation.js";
import { count, decimal } from "numbers.js";
import { isPair, statusOf } from "pairs.js";
import { MOST_FOUND } from "search.js";
import { causeOf, VIEWS } from "views.js";

const PAGE = 100;
const MOST_NAMES = 6; // of a cluster
const MARKS = { accept: "✓", reject: "✗", replaced: "↷", "": "" };

const viewButtons = Object.keys(VIEWS).map((view) => make("button", { name: view, onclick: () => refresh({ view, query: "" }) }));
fill(byId("views"), ...viewButtons);

const remark = (text) => make("span", { className: "quiet" }, text);

// The two lines of a row, and its status.
function contentOf(item) {
  if (isCluster(item)) {
    const { members } = item;
    const distinct = [...new Map(members.map((member) => [member.name, member])).values()];
    return [someOf(distinct, nameOf, MOST_NAMES), remark(members.length > 1 ? `${count(members.length)} members` : "alone"), isAccepted(item) ? "accept" : ""];
  }
  if (isPair(item)) return [nameOf(item.source), nameOf(item.target), statusOf(item)];
  const entity = item.source ?? item.target;
  return [nameOf(entity), remark(`no link: ${causeOf(entity, place.threshold)}`), ""];
}

function row(item, at) {
  const [first, second, status] = contentOf(item);
  return make("div", { id: `item-${at}`, role: "option", ariaSelected: at === now.at, onclick: () => moveTo(at) },
    remark((item.confidence ?? 1) < 1 && decimal(item.confidence)),
    make("div", {}, make("div", {}, first), make("div", {}, second)),
    make("span", { className: status, title: status }, MARKS[status]));
}

// With up to a row to spare on either side, and without scrolling the page.
function reveal(list, { offsetTop, offsetHeight }) {
  const spare = Math.min(offsetHeight, (list.clientHeight - offsetHeight) / 2);
  const [least, most] = [offsetTop + offsetHeight + spare - list.clientHeight, offsetTop - spare];
  list.scrollTop = Math.min(most, Math.max(list.scrollTop, least));
}

on("list", () => {
  for (const tab of viewButtons) {
    fill(tab, `${VIEWS[tab.name]} `, make("span", { className: "quiet" }, count(now.lists[tab.name].length)));
    tab.ariaPressed = tab.name === listName();
  }
  byId("search").value = place.query;
});

on("selection", () => {
  const total = now.items.length;
  const first = now.at - (now.at % PAGE);
  const rows = now.items.slice(first, first + PAGE).map((item, offset) => row(item, first + offset));
  const list = fill(byId("list"),
    first > 0 && button("Earlier ones", () => moveTo(first - 1)),
    ...rows,
    first + PAGE < total && button("Later ones", () => moveTo(first + PAGE)),
    listName() === "search" && total >= MOST_FOUND / 2 && quiet(`A search lists the best ${count(MOST_FOUND)} entities at most.`),
    !total && quiet("There is nothing here."));
  list.setAttribute("aria-activedescendant", `item-${now.at}`);
  if (total) reveal(list, rows[now.at - first]);
  byId("position").value = Math.min(now.at + 1, total);
  fill(byId("total"), count(total));
  byId("previous").disabled = now.at === 0;
  byId("next").disabled = now.at >= total - 1;
});
