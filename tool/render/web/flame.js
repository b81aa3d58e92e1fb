// The interactive flame graph. It makes elements only for the nodes that are wide enough to see, so
// drawing costs the same for any size of profile. Its keys in the address are `zoom`, `widths` and
// `unfold`.

/** @typedef {{graph: FlameData, frames: ListedFrame[]}} SoleGraph one with frames of its own */

const ROW_HEIGHT = 20;
const ROWS_ABOVE = 2;
const NARROWEST_BOX = 1.5;
const NARROWEST_LABEL = 34;
const CHARACTER_WIDTH = 6.6;

/** @param {Element} container */
function embeddedTree(container) {
  const { graph, frames } = /** @type {SoleGraph} */ (embedded(container));
  return new FlameTree(graph, indexFrames(frames));
}

class FlameGraph {
  /**
   * @param {FlameTree} tree
   * @param {Address} address
   * @param {string} suffix sets its keys apart from those of other graphs
   */
  constructor(tree, address, suffix = "") {
    this.tree = tree;
    this.address = address;
    this.suffix = suffix;
    /** @type {(node: number) => Changes} what else a click on a node changes; Reset is node 0 */
    this.alsoChange = () => ({});

    this.widths = tree.totals.after;
    /** How many outer frames are folded away now. */
    this.folded = 0;
    this.zoomed = 0;
    this.cursor = 0;
    /** The frame that is outlined. */
    this.chosen = -1;
    /** @type {boolean[] | undefined} whether each frame is being searched for */
    this.matches = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.boxes = new Map();
    this.drawnWidth = 0;

    this.matched = element("output", { class: "matched" });
    this.widthChoice = element("select", { "aria-label": "Widths" });
    this.reset = element("button", { type: "button", class: "reset" }, "Reset");
    this.unfold = element("button", { type: "button" }, `⋮ ${tree.data.outer} outer frames`);
    this.canvas = element("div", { class: "canvas" });
    this.viewport = element("div", {
      class: "viewport",
      tabindex: "0",
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms, Escape resets.",
    });
    const deepest = tree.data.depth.reduce((most, depth) => Math.max(most, depth));
    this.viewport.style.setProperty("--deepest", `${(deepest + 1) * ROW_HEIGHT}px`);
    this.viewport.append(this.canvas);
    this.status = element("div", { class: "status", "aria-live": "polite" });
    this.parts = [this.toolbar(), this.viewport, this.status];
    this.listen();
  }

  toolbar() {
    const legend = element("div", { class: "legend" });
    for (const { label, colour } of this.tree.data.key.legend) {
      const swatch = element("i");
      swatch.style.background = colour;
      legend.append(element("span", {}, swatch, label));
    }
    for (const value of Object.keys(this.tree.totals)) {
      this.widthChoice.append(element("option", { value }, `Widths: ${value}`));
    }
    this.widthChoice.hidden = !this.tree.data.base;
    return element("div", { class: "toolbar" }, legend, this.matched, this.widthChoice, this.reset);
  }

  /** @param {string} key */
  setting(key) {
    return this.address.get(key + this.suffix);
  }

  /**
   * The same changes, to this graph's own keys.
   * @param {Changes} changes
   * @returns {Changes}
   */
  own(changes) {
    return Object.fromEntries(Object.entries(changes).map(([key, to]) => [key + this.suffix, to]));
  }

  listen() {
    /** @param {Event} event */
    const nodeUnder = ({ target }) =>
      target instanceof HTMLElement && target.dataset.node ? Number(target.dataset.node) : -1;
    this.canvas.addEventListener("click", (event) => {
      if (nodeUnder(event) >= 0) this.choose(nodeUnder(event));
    });
    // Not mouseover, which also comes when a zoom puts another box under a pointer at rest.
    this.canvas.addEventListener("pointermove", (event) => {
      if (nodeUnder(event) >= 0 && event.pointerType !== "touch") this.describe(nodeUnder(event));
    });
    this.canvas.addEventListener("mouseleave", () => this.describe(this.cursor));
    this.viewport.addEventListener("keydown", (event) => this.press(event));
    this.reset.addEventListener("click", () => this.clear());
    this.unfold.addEventListener("click", () => {
      this.address.go(this.own({ unfold: "1" }));
      this.viewport.focus({ preventScroll: true });
    });
    this.widthChoice.addEventListener("change", () => {
      const { selectedIndex, value } = this.widthChoice;
      this.address.go(this.own({ widths: selectedIndex ? value : "", zoom: "" }));
    });
    new ResizeObserver(() => {
      if (this.canvas.clientWidth !== this.drawnWidth) requestAnimationFrame(() => this.draw());
    }).observe(this.canvas);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target === this.unfold) return;
    const { cursor } = this;
    /** @param {number} node */
    const drawnChildren = (node) =>
      [...this.boxes.keys()].filter((child) => child && this.above(child) === node);
    const siblings = drawnChildren(this.above(cursor));
    const place = siblings.indexOf(cursor);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.moveTo(this.above(cursor)),
      ArrowDown: () => this.moveTo(drawnChildren(cursor)[0] ?? cursor),
      ArrowLeft: () => this.moveTo(siblings[place - 1] ?? cursor),
      ArrowRight: () => this.moveTo((cursor && siblings[place + 1]) || cursor),
      Enter: () => this.choose(cursor),
      Escape: () => this.clear(),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
    this.boxes.get(this.cursor)?.scrollIntoView({ block: "nearest" });
  }

  /**
   * A node's parent, or the root if that is folded away.
   * @param {number} node
   */
  above(node) {
    const parent = this.tree.parent[node];
    return parent > this.folded ? parent : 0;
  }

  /**
   * The folded frames take one row together.
   * @param {number} node
   */
  rowOf(node) {
    return this.tree.data.depth[node] - (node && this.folded ? this.folded - 1 : 0);
  }

  /**
   * Whether folding would hide it: an outer frame, or one of their other callees.
   * @param {number} node
   */
  isOuter(node) {
    const { outer } = this.tree.data;
    return outer > 0 && node > 0 && (node <= outer || node >= this.tree.end[outer + 1]);
  }

  /** @param {number} node */
  moveTo(node) {
    this.boxes.get(this.cursor)?.classList.remove("cursor");
    this.cursor = node;
    this.boxes.get(node)?.classList.add("cursor");
    this.describe(node);
  }

  /** @param {number} node */
  choose(node) {
    this.address.go({ ...this.own({ zoom: this.tree.keyOf(node) }), ...this.alsoChange(node) });
  }

  clear() {
    this.address.go({ ...this.own({ zoom: "", unfold: "" }), search: "", ...this.alsoChange(0) });
  }

  /**
   * The changes to the address after which a frame can be seen: none if it can be now, else the
   * widest view that shows its widest node.
   * @param {number} id
   * @returns {Changes}
   */
  reveal(id) {
    const { tree, zoomed } = this;
    /** @type {(widths: Float64Array, top?: number) => number} */
    const widest = (widths, top) => tree.outermost((frame) => frame === id, widths, top)[0] ?? 0;
    // What is gone has no width after the change, and what is new none before.
    const kinds = [this.widthChoice.value, ...Object.keys(tree.totals)];
    const kind = kinds.find((name) => widest(tree.totals[name]));
    if (!kind) return {};
    const widths = tree.totals[kind];
    /** @type {(node: number, top: number) => boolean} */
    const shows = (node, top) =>
      widths[node] * this.drawnWidth >= (top ? NARROWEST_LABEL : 2 * NARROWEST_BOX) * widths[top];

    const near = widest(widths, zoomed);
    const isDrawn = near && shows(near, zoomed) && !(this.folded && this.isOuter(near));
    if (widths === this.widths && isDrawn) return {};
    const node = widest(widths);
    let top = shows(node, 0) ? 0 : node;
    while (top && tree.parent[top] && shows(node, tree.parent[top])) top = tree.parent[top];
    return this.own({
      zoom: tree.keyOf(top),
      unfold: this.isOuter(node) ? "1" : "",
      widths: kind === "after" ? "" : kind,
    });
  }

  /**
   * The nodes that the search has found, widest first. A match inside another counts once.
   * @param {boolean[] | undefined} matches
   */
  found(matches = this.matches) {
    return matches ? this.tree.outermost((id) => matches[id], this.widths) : [];
  }

  /**
   * Follows the address.
   * @param {boolean[] | undefined} matches
   * @param {number} chosen a frame to outline
   */
  show(matches, chosen = -1) {
    const { tree } = this;
    const widths = this.setting("widths");
    this.widthChoice.value = Object.hasOwn(tree.totals, widths) ? widths : "after";
    this.widths = tree.totals[this.widthChoice.value];
    const zoomed = tree.find(this.setting("zoom"));
    const moves = zoomed !== this.zoomed || chosen !== this.chosen;
    this.folded = this.setting("unfold") || this.isOuter(zoomed) ? 0 : tree.data.outer;
    this.zoomed = zoomed;
    this.chosen = chosen;
    this.matches = matches;
    if (moves)
      this.cursor = tree.outermost((id) => id === chosen, this.widths, zoomed)[0] ?? zoomed;
    this.draw();
    if (!moves) return;
    const bottom = (this.rowOf(this.cursor) + 1 + ROWS_ABOVE) * ROW_HEIGHT;
    this.viewport.scrollTop = Math.max(
      (this.rowOf(zoomed) - ROWS_ABOVE) * ROW_HEIGHT,
      bottom - this.viewport.clientHeight,
    );
  }

  /** @param {number} node */
  describe(node) {
    const { after, before } = this.tree.totals;
    const { name, label, object, kind } = this.tree.frameOf(node);
    const { key, self, calls } = this.tree.data;
    const facts = [`${formatCount(after[node])} ${key.unit}`, formatShare(after[node], after[0])];
    if (before) facts.push(formatChange(before[node], after[node]));
    if (node) facts.push(`self ${formatCount(self[node])}`);
    if (calls[node]) facts.push(formatCalls(calls[node]));
    if (kind === "inlined") facts.push("inlined");
    if (object) facts.push(object);
    this.status.replaceChildren(
      element("b", { title: name }, label),
      element("span", {}, facts.join(" · ")),
    );
  }

  /**
   * @param {number} node
   * @param {number} left
   * @param {number} width
   */
  box(node, left, width) {
    const frame = this.tree.frameOf(node);
    const { key, colour } = this.tree.data;
    const box = element("div", { class: "box", "data-node": String(node), title: frame.name });
    if (width > NARROWEST_LABEL) box.textContent = fitLabel(frame, (width - 8) / CHARACTER_WIDTH);
    box.classList.toggle("inlined", frame.kind === "inlined");
    box.classList.toggle("ancestor", node < this.zoomed);
    box.classList.toggle("match", this.matches?.[frame.id] ?? false);
    box.classList.toggle("chosen", frame.id === this.chosen);
    box.style.cssText =
      `left:${left}px;width:${Math.max(width - 1, 1)}px;top:${this.rowOf(node) * ROW_HEIGHT}px;` +
      `--fill:${key.palette[colour[node]]}`;
    this.boxes.set(node, box);
  }

  /** Makes the boxes, and returns the number of rows. */
  layOut() {
    const { tree, widths, zoomed } = this;
    const scale = widths[zoomed] ? this.drawnWidth / widths[zoomed] : 0;
    this.boxes.clear();
    for (let node = zoomed; !this.boxes.has(node); node = this.above(node)) {
      this.box(node, 0, this.drawnWidth);
    }

    const first = Math.max(zoomed, this.folded) + 1;
    const end = tree.end[!zoomed && this.folded ? first : zoomed];
    let lastRow = Math.max(this.rowOf(zoomed), this.folded ? 1 : 0);
    /** Where the next box of each row starts. */
    const lefts = [];
    lefts[lastRow + 1] = 0;
    for (let node = first; node < end; ) {
      const row = this.rowOf(node);
      const width = widths[node] * scale;
      if (width >= NARROWEST_BOX) {
        this.box(node, lefts[row], width);
        lefts[row + 1] = lefts[row];
        lastRow = Math.max(lastRow, row);
      }
      lefts[row] += width;
      node = width >= NARROWEST_BOX ? node + 1 : tree.end[node];
    }
    return lastRow + 1;
  }

  draw() {
    const { tree, widths, matches } = this;
    this.drawnWidth = this.canvas.clientWidth;
    this.canvas.style.height = `${this.layOut() * ROW_HEIGHT}px`;
    const drawn = document.createDocumentFragment();
    for (const box of this.boxes.values()) drawn.append(box);
    if (this.folded) drawn.append(this.unfold);
    this.canvas.replaceChildren(drawn);
    this.canvas.classList.toggle("searching", Boolean(matches));

    const outerFrames = tree.data.frame.slice(1, this.folded + 1);
    const hidesMatch = outerFrames.some((id) => matches?.[id]);
    this.unfold.classList.toggle("match", hidesMatch);
    const cost = this.found().reduce((sum, node) => sum + widths[node], 0);
    this.matched.textContent = matches ? `${formatShare(cost, widths[0])} matched` : "";
    this.reset.disabled =
      !this.zoomed && !matches && this.chosen < 0 && this.folded === tree.data.outer;
    this.moveTo(this.boxes.has(this.cursor) ? this.cursor : this.zoomed);
  }
}
