// The parts of the page draw themselves again on these events:
//   "decisions"  another tab or the server has brought decisions
//   "saving"     decisions were saved, or could not be
//   "list"       the list, the threshold or a decision has changed
//   "selection"  another item or partner is to be shown

const events = new EventTarget();

export const on = (name, listener) => events.addEventListener(name, () => listener());
export const emit = (name) => events.dispatchEvent(new Event(name));
