// Keeps the decisions of `autoalign review`: on disk, and in the browser until the server has confirmed them.
import { data, fetched, request } from "data.js";
import { emit } from "events.js";
import { counted } from "numbers.js";
import { idsOf, setAllDecisions } from "pairs.js";
import { Shelf } from "shelf.js";

const RETRY_MS = 3000;

export class ServerKeeper {
  #outbox = new Shelf(`outbox ${JSON.stringify(data.decisionFile)}`);
  #turn = Promise.resolve();
  #failure = "";
  strays = [];

  open() {
    addEventListener("focus", () => this.#catchUp());
    setInterval(() => this.#failure && this.#catchUp(), RETRY_MS);
    return this.#catchUp();
  }

  keep(pairs) {
    for (const pair of pairs) this.#outbox.put(JSON.stringify(idsOf(pair)), [...idsOf(pair), pair.decision]);
    emit("saving");
    this.#inTurn(() => this.#send());
  }

  noteDownload() {}

  get isAtRisk() {
    return this.#outbox.entries().size > 0;
  }

  get status() {
    return this.#failure ? "" : this.isAtRisk ? "Saving…" : "All decisions are on disk";
  }

  get fault() {
    if (!this.#failure) return "";
    const waiting = counted(this.#outbox.entries().size, "decision");
    const advice = this.#outbox.unstored.size ? "Download them now" : "This browser sends them once the server is back";
    return `Cannot save: ${this.#failure}. Not on disk: ${waiting}. ${advice}.`;
  }

  #catchUp() {
    return this.#inTurn(async () => {
      const onDisk = await fetched("decisions");
      setAllDecisions([...onDisk, ...this.#outbox.entries().values()]);
      emit("decisions");
      await this.#send();
    });
  }

  async #send() {
    const sent = this.#outbox.entries();
    if (!sent.size) return;
    await request("decisions", { method: "POST", body: JSON.stringify([...sent.values()]) });
    for (const [key, [, , decision]] of this.#outbox.entries()) {
      if (sent.get(key)?.[2] === decision) this.#outbox.remove(key);
    }
  }

  // One request at a time, so that an older answer never follows a newer one.
  #inTurn(task) {
    this.#turn = this.#turn.then(task).then(() => "", (error) => error.message).then((failure) => {
      this.#failure = failure;
      emit("saving");
    });
    return this.#turn;
  }
}
