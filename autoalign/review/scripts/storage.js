// The browser's storage. Each value has an item of its own, so that two tabs never overwrite each other's.

export class Store {
  unstored = new Map(); // what the browser refused, because its storage is full or turned off

  constructor(name) {
    this.prefix = `autoalign ${name} `;
  }

  entries() {
    const stored = [];
    try {
      for (const [key, text] of Object.entries(localStorage)) {
        if (key.startsWith(this.prefix)) stored.push([key.slice(this.prefix.length), JSON.parse(text)]);
      }
    } catch {
      // Storage is turned off, so all is in `unstored`.
    }
    return new Map([...stored, ...this.unstored]);
  }

  put(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, value);
    }
  }

  remove(key) {
    this.unstored.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
    } catch {
      // Storage is turned off.
    }
  }
}
