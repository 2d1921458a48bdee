// Keeps decisions: in the browser for a report that is a file, and on disk for `autoalign review`.
//
// The page shows the `base`, which the run was given or the server has, and over it this browser's edits. An edit notes
// what the base said when it was made. If the base has since said otherwise, the edit is a conflict, and waits.
import { acceptedRivals, contradicted } from "clashes.js";
import { data, fetched, isServed } from "data.js";
import { emit } from "dom.js";
import { count, counted } from "numbers.js";
import { allAs, applyChanges, decided, decisionsIn, entityNamed, given, idsOf, pairNamed } from "pairs.js";
import { Store } from "storage.js";

const POLL_MS = 1500;

const pairIn = (edit) => pairNamed(...edit.ids);
const changesIn = (edits) => new Map(edits.map((edit) => [pairIn(edit), edit.decision]));
const keyOf = (edit) => JSON.stringify(edit.ids);

class DecisionStore {
  base = given;
  version = data.version; // of the base
  conflicts = new Map(); // the decision that this browser has for each pair
  orphans = new Map(); // never saved, from a run on other graphs whose file this one has replaced
  decidedElsewhere = new Set(); // the pairs that another tab or person has changed since this page opened
  #orphanEdits = [];
  #isOpen = false;

  constructor(name, file) {
    this.name = name;
    this.file = file;
    this.store = new Store(`${name} ${data.graphs}`);
    addEventListener("storage", ({ key }) => key?.startsWith(this.store.prefix) && this.#isOpen && this.merge());
  }

  // Those that are in effect.
  get edits() {
    return [...this.store.entries().values()].filter((edit) => !this.conflicts.has(pairIn(edit)));
  }

  put(edit) {
    this.store.put(keyOf(edit), edit);
  }

  keep(changes) {
    for (const [pair, decision] of changes) {
      const names = [pair.source.name, pair.target.name];
      const origin = { given: this.base.get(pair) ?? "", version: this.version, graphs: data.graphs, file: this.file };
      this.put({ ids: idsOf(pair), names, decision, ...origin });
      for (const settled of [this.conflicts, this.decidedElsewhere]) settled.delete(pair);
    }
    if ([...changes.keys()].some((pair) => this.orphans.has(pair))) this.#dismiss((edit) => changes.has(pairIn(edit)));
    emit("saving");
  }

  dropConflicts() {
    for (const edit of this.store.entries().values()) if (this.conflicts.has(pairIn(edit))) this.store.remove(keyOf(edit));
    this.conflicts.clear();
    emit("saving");
  }

  declineOrphans() {
    this.#dismiss(() => true);
    emit("saving");
  }

  // Sets every pair's decision from the base and the edits.
  merge() {
    const shown = applyChanges(allAs([...decided], ""));
    applyChanges(this.base);
    const edits = [...this.store.entries().values()].filter((edit) => edit.decision !== pairIn(edit).decision);
    const { current = [], older = [] } = Object.groupBy(edits, (edit) => (edit.version === this.version ? "current" : "older"));
    const { outdated = [], valid = [] } = Object.groupBy(older, (edit) => (this.#isOutdated(edit) ? "outdated" : "valid"));
    const before = applyChanges(changesIn([...current, ...valid]));
    for (const edit of valid) {
      const [pair, change] = [pairIn(edit), changesIn([edit])];
      if (acceptedRivals(change).some((rival) => !before.has(rival)) || contradicted(change).length) {
        applyChanges(new Map([[pair, before.get(pair)]]));
        outdated.push(edit);
      }
    }
    this.conflicts = changesIn(outdated);
    this.#findOrphans();

    const changed = [...shown.keys(), ...decided].filter((pair) => pair.decision !== (shown.get(pair) ?? ""));
    if (this.#isOpen) for (const pair of changed) this.decidedElsewhere.add(pair);
    if (this.#isOpen && changed.length) emit("decisions");
    this.#isOpen = true;
    emit("saving");
  }

  // A downloaded edit that a later run was not given may have been deleted from the file on purpose.
  #isOutdated(edit) {
    return edit.isDownloaded || edit.given !== pairIn(edit).decision;
  }

  // Any two tables may use the same ids, so the names must be the same too.
  #findOrphans() {
    const isHere = ({ ids, names }) => ids.every((id, end) => names && entityNamed(end, id)?.name === names[end]);
    const isUnsaved = (edit) => edit.decision && !edit.isDownloaded && !edit.wasOffered;
    this.#orphanEdits = [...new Store(this.name).entries().values()].filter(
      (edit) => edit.graphs !== data.graphs && edit.file === this.file && isUnsaved(edit) && isHere(edit) && !pairIn(edit).decision,
    );
    this.orphans = changesIn(this.#orphanEdits);
  }

  // They stay stored, for a report on their own graphs.
  #dismiss(isDismissed) {
    for (const edit of this.#orphanEdits.filter(isDismissed)) {
      new Store(`${this.name} ${edit.graphs}`).put(keyOf(edit), { ...edit, wasOffered: true });
      this.orphans.delete(pairIn(edit));
    }
  }
}

class BrowserDecisionStore extends DecisionStore {
  otherSide = "the decisions that this run was given";

  constructor() {
    super("decision", location.pathname);
  }

  open() {
    this.merge();
  }

  noteDownload() {
    for (const edit of this.edits) this.put({ ...edit, isDownloaded: true, version: this.version });
    emit("saving");
  }

  // A private window forgets its storage, and the page cannot tell that it is in one.
  get unsaved() {
    return this.edits.filter((edit) => !edit.isDownloaded).length;
  }

  get status() {
    return this.unsaved && !this.fault ? `Kept in this browser; ${count(this.unsaved)} not downloaded` : "";
  }

  get fault() {
    const isRefused = this.store.unstored.size && this.unsaved;
    return isRefused ? "This browser refuses to store your decisions. Download them before you close the page." : "";
  }
}

class ServerDecisionStore extends DecisionStore {
  otherSide = "what someone else has saved";
  #turn = Promise.resolve();
  #failure = "";

  constructor() {
    super(`outbox ${JSON.stringify(data.decisionFile)} of`, data.decisionFile);
  }

  async open() {
    await this.#synchronise();
    if (this.#failure) this.merge();
    const poll = () => setTimeout(() => this.#synchronise().then(poll), POLL_MS);
    poll();
  }

  keep(changes) {
    super.keep(changes);
    this.#synchronise();
  }

  noteDownload() {}

  get unsaved() {
    return this.edits.length;
  }

  get status() {
    if (this.#failure) return "";
    if (this.conflicts.size) return `Not on disk: ${counted(this.conflicts.size, "decision")}`;
    return this.unsaved ? "Saving…" : "All decisions are on disk";
  }

  get fault() {
    if (!this.#failure) return "";
    const advice = this.store.unstored.size ? "Download them now" : "This browser sends them once the server is back";
    return `Cannot save: ${this.#failure}. Not on disk: ${counted(this.unsaved, "decision")}. ${advice}.`;
  }

  // One exchange at a time, so that an older answer never follows a newer one.
  #synchronise() {
    this.#turn = this.#turn.then(() => this.#exchange()).then(() => "", (error) => error.message).then((failure) => {
      const isNews = failure !== this.#failure;
      this.#failure = failure;
      if (isNews) emit("saving");
    });
    return this.#turn;
  }

  // The server writes only if its file is at the version that the edits were checked against.
  async #exchange() {
    if ((await fetched("version")) !== this.version) this.#receive(await fetched("decisions"));
    for (let sent = this.edits; sent.length; sent = this.edits) {
      const body = JSON.stringify(sent.map((edit) => [...edit.ids, edit.decision]));
      const reply = await fetched(`decisions/${this.version}`, { method: "POST", body });
      if (reply.isWritten) this.#confirm(changesIn(sent));
      this.#receive(reply);
    }
  }

  // A pair may have been edited again while its first edit was on the way.
  #confirm(written) {
    for (const edit of this.edits.filter((one) => written.has(pairIn(one)))) {
      if (written.get(pairIn(edit)) === edit.decision) this.store.remove(keyOf(edit));
      else this.put({ ...edit, given: written.get(pairIn(edit)) });
    }
  }

  #receive({ version, rows }) {
    this.version = version;
    this.base = decisionsIn(rows);
    this.merge();
  }
}

export const decisionStore = isServed ? new ServerDecisionStore() : new BrowserDecisionStore();
