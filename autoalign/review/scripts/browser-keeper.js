// Keeps the decisions of a report that is a file: in the browser, for all reports on the same graphs.
import { data } from "data.js";
import { emit } from "events.js";
import { count } from "numbers.js";
import { idsOf, pairNamed, setAllDecisions } from "pairs.js";
import { Shelf } from "shelf.js";

export class BrowserKeeper {
  #shelf = new Shelf(`decision ${data.graphs}`);
  #given = new Map(data.decisions.map(([source, target, decision]) => [pairNamed(source, target), decision]));
  #notDownloaded = new Set();
  strays = []; // never downloaded from a report on other graphs, whose file this one has replaced

  open() {
    addEventListener("storage", ({ key }) => key?.startsWith(this.#shelf.prefix) && this.#load());
    this.#load();
  }

  keep(pairs) {
    for (const pair of pairs) {
      const given = this.#given.get(pair) ?? "";
      this.#put({ ids: idsOf(pair), decision: pair.decision, given, graphs: data.graphs, file: location.pathname });
      this.#notDownloaded.add(pair);
    }
    emit("saving");
  }

  noteDownload() {
    for (const note of this.#shelf.entries().values()) {
      if (!note.isDownloaded) this.#put({ ...note, isDownloaded: true });
    }
    this.#notDownloaded.clear();
    emit("saving");
  }

  adoptStrays() {
    const own = this.#shelf.entries();
    for (const note of this.strays) {
      const key = JSON.stringify(note.ids);
      if (!own.has(key)) this.#put({ ...note, graphs: data.graphs });
      if (!this.#shelf.unstored.has(key)) new Shelf(`decision ${note.graphs}`).remove(key);
    }
    this.#load();
  }

  // A private window forgets its storage, and the page cannot tell that it is in one.
  get isAtRisk() {
    return this.#notDownloaded.size > 0;
  }

  get status() {
    return this.isAtRisk && !this.fault ? `Kept in this browser; ${count(this.#notDownloaded.size)} not downloaded` : "";
  }

  get fault() {
    const isRefused = this.isAtRisk && this.#shelf.unstored.size;
    return isRefused ? "This browser refuses to store your decisions. Download them before you close the page." : "";
  }

  #put(note) {
    this.#shelf.put(JSON.stringify(note.ids), note);
  }

  #load() {
    const notes = [...this.#shelf.entries().values()].filter((note) => !this.#isOverruled(note));
    setAllDecisions([...data.decisions, ...notes.map((note) => [...note.ids, note.decision])]);
    this.#notDownloaded = new Set(notes.filter((note) => !note.isDownloaded).map((note) => pairNamed(...note.ids)));
    this.strays = [...new Shelf("decision").entries().values()].filter(
      (note) => note.graphs !== data.graphs && note.file === location.pathname && note.decision && !note.isDownloaded,
    );
    emit("decisions");
  }

  // The file that was downloaded has come back through --known, perhaps edited, and is then the newer.
  #isOverruled(note) {
    const given = this.#given.get(pairNamed(...note.ids));
    return note.isDownloaded && given && given !== note.given;
  }
}
