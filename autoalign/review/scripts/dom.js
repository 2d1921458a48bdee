// Builds elements, and tells the parts of the page when to draw again. The graphs' text enters only as text nodes.

const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const visible = (text) => text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const byId = (id) => document.getElementById(id);

// Children are elements or text; those that are false, null or empty are left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return element;
}

export const make = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), ...children);
export const button = (label, onclick) => make("button", { onclick }, label);
export const quiet = (...children) => make("p", { className: "quiet" }, ...children);
export const table = (rows) => make("table", {}, ...rows.map((cells) => make("tr", {}, ...cells)));
export const nameOf = (entity) => make("bdi", { title: entity.id }, entity.name);
export const namesOf = (pair) => make("span", {}, nameOf(pair.source), " – ", nameOf(pair.target));

// The first few items, each as `draw` gives it, and how many more there are.
export function someOf(items, draw, most = 3) {
  const shown = items.slice(0, most).flatMap((item, at) => [at > 0 && "; ", draw(item)]);
  return make("span", {}, ...shown, items.length > most && ` and ${items.length - most} more`);
}

// The events:
//   "decisions"  another tab or the server has brought decisions
//   "saving"     decisions were saved, or could not be
//   "list"       the list, the threshold or a decision has changed
//   "selection"  another item or partner is to be shown
const events = new EventTarget();

export const on = (name, listener) => events.addEventListener(name, () => listener());
export const emit = (name) => events.dispatchEvent(new Event(name));
