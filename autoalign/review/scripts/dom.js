// Builds elements. The graphs' text enters the page only here, as text nodes.

const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const visible = (text) => text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const byId = (id) => document.getElementById(id);

// Children are elements or text; those that are false, null or empty are left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return element;
}

export const make = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), ...children);
export const quiet = (...children) => make("p", { className: "quiet" }, ...children);
export const table = (rows) => make("table", {}, ...rows.map((cells) => make("tr", {}, ...cells)));
export const nameOf = (entity) => make("bdi", { title: entity.id }, entity.name);
export const namesOf = (pair) => make("span", {}, nameOf(pair.source), " – ", nameOf(pair.target));
