// A document's one search field. Its text is `search` in the address, and its switch `regex`.

/**
 * Case is ignored. A pattern that is not valid gives undefined.
 * @param {string} query
 * @param {boolean} isPattern
 * @returns {((text: string) => boolean) | undefined}
 */
function textMatcher(query, isPattern) {
  const plain = query.toLowerCase();
  if (!isPattern) return (text) => text.toLowerCase().includes(plain);
  try {
    const pattern = new RegExp(query, "i");
    return (text) => pattern.test(text);
  } catch {
    return undefined;
  }
}

class Search {
  /**
   * @param {Address} address
   * @param {(step: number) => void} onStep goes to a match: Enter counts up from 0, and with Shift
   *   down from -1
   */
  constructor(address, onStep) {
    this.address = address;
    /** @type {Changes} what else typing changes */
    this.alsoChanges = {};
    this.query = "";
    this.isPattern = false;
    /** @type {number | undefined} */
    this.step = undefined;
    /** @type {Map<Frame[], boolean[]>} */
    this.results = new Map();

    this.input = element("input", {
      type: "search",
      placeholder: "Search ( / )",
      "aria-label": "Search functions",
      autocapitalize: "off",
      spellcheck: "false",
    });
    this.toggle = element("button", { type: "button", title: "Regular expression" }, ".*");
    this.element = element("div", { class: "search", role: "search" }, this.input, this.toggle);

    this.input.addEventListener("input", () => {
      address.go({ search: this.input.value, ...this.alsoChanges }, "search");
    });
    this.toggle.addEventListener("click", () => address.go({ regex: this.isPattern ? "" : "1" }));
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") address.go({ search: "" });
      if (event.key !== "Enter" || !this.query) return;
      this.step = event.shiftKey ? (this.step ?? 0) - 1 : (this.step ?? -1) + 1;
      onStep(this.step);
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.input) return;
      if (event.metaKey || (event.ctrlKey && !event.altKey)) return; // AltGr may type it
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
  }

  /** Follows the address. */
  show() {
    const query = this.address.get("search");
    const isPattern = Boolean(this.address.get("regex"));
    if (query !== this.query || isPattern !== this.isPattern) {
      this.results.clear();
      this.step = undefined;
    }
    this.query = query;
    this.isPattern = isPattern;
    if (this.input.value !== query) this.input.value = query;
    this.input.setAttribute("aria-invalid", String(!textMatcher(query, isPattern)));
    this.toggle.setAttribute("aria-pressed", String(isPattern));
  }

  /**
   * Whether each frame matches, or undefined without a query. The first of these that finds any
   * counts: names without their arguments, names as they are shown, and the names of objects.
   * @param {Frame[]} frames
   */
  matches(frames) {
    const { query, results } = this;
    const test = textMatcher(query, this.isPattern) ?? (() => false);
    /** @type {((frame: Frame) => boolean)[]} */
    const ways = [
      ({ label }) => test(withoutBrackets(label, "<(")),
      ({ name, label }) => name === query || test(label) || test(withoutBrackets(label, "<")),
      ({ object }) => test(object),
    ];
    if (query && !results.has(frames)) {
      const named = frames.slice(1); // not the root
      const way = ways.find((tried) => named.some(tried)) ?? (() => false);
      results.set(frames, [false, ...named.map(way)]);
    }
    return results.get(frames);
  }
}

/**
 * The item that a step of the search leads to. Steps wrap around.
 * @template Item
 * @param {Item[]} items
 * @param {number} step
 */
function itemAt(items, step) {
  return items.at(step % items.length);
}
