// Where the user is. `place` outlasts the page; `now` follows from it and from the decisions.
import { clusterOf, isCluster } from "clusters.js";
import { data } from "data.js";
import { emit, on } from "dom.js";
import { Store } from "storage.js";
import { itemsByView, itemsFound, VIEWS } from "views.js";

const store = new Store("place");
const run = `${data.graphs} ${data.threshold} ${data.links.length}`;

export const place = {
  view: Object.keys(VIEWS)[0], query: "", threshold: data.threshold, sampleSize: 100,
  selected: {}, // the key of each view's item, and of the search's
  ...store.entries().get(run),
};
export const now = {
  lists: {}, items: [], at: 0,
  trial: null, // a pair with another partner, shown in place of the item; for a cluster, the pair that would join another
  ticked: [], // the members that are to be split off the cluster
};

export const listName = () => (place.query.trim() ? "search" : place.view);
export const selectedItem = () => now.items[now.at];

// A cluster is known by any of its members.
export const keyOf = (item) => (isCluster(item) ? [item.members[0].id, null] : [item.source?.id ?? null, item.target?.id ?? null]);

export function indexOf([source, target]) {
  return now.items.findIndex((item) => (isCluster(item)
    ? target === null && item.members.some((member) => member.id === source)
    : (item.source?.id ?? null) === source && (item.target?.id ?? null) === target));
}

export function moveTo(at, trial = null, ticked = []) {
  Object.assign(now, { at: Math.max(0, Math.min(at, now.items.length - 1)), trial, ticked });
  if (selectedItem()) place.selected = { ...place.selected, [listName()]: keyOf(selectedItem()) };
  store.put(run, place);
  emit("selection");
}

export function relist() {
  now.lists = itemsByView(place);
  now.items = listName() === "search" ? itemsFound(place) : now.lists[place.view];
  emit("list");
}

export function refresh(changes = {}) {
  Object.assign(place, changes);
  relist();
  moveTo(indexOf(place.selected[listName()] ?? []));
}

// Shows this very item. If it has left the list, it is listed until the next change, so that no key lands on another.
export function returnTo(changes, item, trial, ticked = []) {
  if (!item) return refresh(changes);
  Object.assign(place, changes);
  relist();
  if (indexOf(keyOf(item)) < 0) now.items = now.items.toSpliced(now.at, 0, isCluster(item) ? clusterOf(item.members[0]) : item);
  const at = indexOf(keyOf(item));
  moveTo(at, trial, ticked.filter((member) => now.items[at].members.includes(member)));
}

on("decisions", () => returnTo({}, selectedItem(), now.trial, now.ticked));
