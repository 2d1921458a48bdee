// Where the curator is. `place` outlasts the page; `now` follows from it and from the decisions.
import { data } from "data.js";
import { emit, on } from "events.js";
import { idsOf } from "pairs.js";
import { Shelf } from "shelf.js";
import { itemsByView, itemsFound } from "views.js";

const shelf = new Shelf("place");
const run = `${data.graphs} ${data.threshold} ${data.links.length}`;

export const place = {
  view: "all", query: "", threshold: data.threshold, sampleSize: 100,
  selected: {}, // the ids of each view's item, and of the search's
  ...shelf.entries().get(run),
};
export const now = {
  lists: {}, items: [], at: 0,
  trial: null, // a pair with another partner, shown in place of the item
};

export const listName = () => (place.query.trim() ? "search" : place.view);
export const selectedItem = () => now.items[now.at];
export const shownItem = () => now.trial ?? selectedItem();

export function indexOf([source, target]) {
  return now.items.findIndex((item) => (item.source?.id ?? null) === source && (item.target?.id ?? null) === target);
}

export function moveTo(at, trial = null) {
  now.at = Math.max(0, Math.min(at, now.items.length - 1));
  now.trial = trial;
  if (selectedItem()) place.selected = { ...place.selected, [listName()]: idsOf(selectedItem()) };
  shelf.put(run, place);
  emit("selection");
}

export function relist() {
  now.lists = itemsByView(place);
  now.items = listName() === "search" ? itemsFound(place) : now.lists[place.view];
  emit("list");
}

export function refresh(changes = {}, trial = null) {
  Object.assign(place, changes);
  relist();
  const at = indexOf(place.selected[listName()] ?? []);
  moveTo(at, at < 0 ? null : trial);
}

on("decisions", () => refresh({}, now.trial));
