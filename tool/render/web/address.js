// What a document shows is kept in its address, as `#key=value&…`, so that links, reload and Back
// work. Controls change the address, and the document then draws itself from that.

/** @typedef {Record<string, string>} Changes new values, where "" takes a key out */

class Address {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.values = new URLSearchParams(location.hash.slice(1));
    this.series = "";
    addEventListener("hashchange", () => {
      this.values = new URLSearchParams(location.hash.slice(1));
      this.series = "";
      onChange();
    });
  }

  /** @param {string} key */
  get(key) {
    return this.values.get(key) ?? "";
  }

  /**
   * The fragment that these changes would give.
   * @param {Changes} changes
   */
  link(changes) {
    const values = new URLSearchParams(this.values);
    for (const [key, value] of Object.entries(changes)) {
      if (value) values.set(key, value);
      else values.delete(key);
    }
    return `#${String(values).replace(/%(3A|40|2F|7E)/g, decodeURIComponent)}`;
  }

  /**
   * @param {Changes} changes
   * @param {string} series changes of one series in a row, as in typing, are one step for Back
   */
  go(changes, series = "") {
    const fragment = this.link(changes);
    if (fragment === this.link({})) return;
    const method = series && series === this.series ? "replaceState" : "pushState";
    this.series = series;
    this.values = new URLSearchParams(fragment.slice(1));
    try {
      history[method](null, "", new URL(fragment, location.href));
    } finally {
      this.onChange(); // even if the browser refuses so many changes so fast
    }
  }
}
