// The interactive flame graph. It keeps every node in typed arrays and makes elements only for
// those wide enough to see, so drawing costs the same for any size of profile.

/**
 * @typedef {object} Frame
 * @property {number} id what the page's function table calls it
 * @property {string} name
 * @property {string} label the name, shortened
 * @property {string} object
 * @property {boolean} inlined
 */

/**
 * Nodes are in preorder, a column per field. Node 0 is the root.
 * @typedef {object} FlameData
 * @property {Frame[]} frames
 * @property {{unit: string, palette: string[], legend: {label: string, colour: string}[]}} key
 * @property {number} outer how many nodes from 1 on, each the parent of the next, start folded
 * @property {number[]} depth
 * @property {number[]} frame
 * @property {number[]} colour
 * @property {number[]} calls
 * @property {number[]} self
 * @property {number[]} [base] self cost in the base profile
 */

const ROW_HEIGHT = 20;
const ROWS_ABOVE = 2;
const NARROWEST_BOX = 1.5;
const CHARACTER_WIDTH = 6.6;

/**
 * @param {Frame} frame
 * @param {number} characters
 */
function boxLabel({ label, object, inlined }, characters) {
  const placed = `${label} in ${object}`;
  if (/^0x[0-9a-f]+$/.test(label) && object && placed.length <= characters) return placed;
  // Italics say it too, where there is no room for the word.
  const brief = inlined && label.length > characters;
  return fitLabel(brief ? label.replace(/ \(inlined\)$/, "") : label, characters);
}

class FlameTree {
  /** @param {FlameData} data */
  constructor(data) {
    this.count = data.depth.length;
    this.parent = new Uint32Array(this.count);
    /** One past each node's last descendant. */
    this.end = new Uint32Array(this.count);
    const path = [0];
    for (let node = 1; node < this.count; node++) {
      this.parent[node] = path[data.depth[node] - 1];
      path[data.depth[node]] = node;
    }
    for (let node = this.count - 1; node >= 0; node--) {
      this.end[node] ||= node + 1;
      this.end[this.parent[node]] ||= this.end[node];
    }
    this.total = this.inclusive(data.self);
    const { self, base } = data;
    this.baseTotal = base && this.inclusive(base);
    /** Rises and falls alike, so that they do not cancel. */
    this.changed = base && this.inclusive(self.map((cost, node) => Math.abs(cost - base[node])));
  }

  /** @param {number[]} self */
  inclusive(self) {
    const total = Float64Array.from(self);
    for (let node = this.count - 1; node > 0; node--) total[this.parent[node]] += total[node];
    return total;
  }
}

class FlameGraph {
  /**
   * @param {Element} container
   * @param {FlameData} data
   */
  constructor(container, data) {
    this.data = data;
    this.tree = new FlameTree(data);
    /** The costs that boxes are drawn to. */
    this.widths = this.tree.total;
    this.drawnWidth = 0;
    /** How many outer frames are folded away now. */
    this.folded = data.outer;
    this.zoomed = 0;
    this.cursor = 0;
    /** @type {((id: number) => void) | undefined} told of the function that the user zooms to */
    this.onChoose = undefined;
    /** @type {boolean[] | undefined} whether each frame is being searched for */
    this.matches = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.boxes = new Map();

    this.search = element("input", {
      type: "search",
      placeholder: "Search frames",
      "aria-label": "Search frames",
    });
    this.matched = element("output", { class: "matched" });
    this.reset = element("button", { type: "button", class: "reset" }, "Reset");
    this.unfold = element("button", { type: "button" }, `⋮ ${data.outer} outer frames`);
    this.canvas = element("div", { class: "canvas" });
    this.viewport = element("div", {
      class: "viewport",
      tabindex: "0",
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms, Escape resets.",
    });
    this.viewport.append(this.canvas);
    this.status = element("div", { class: "status", "aria-live": "polite" });
    container.append(this.toolbar(), this.viewport, this.status);
    this.listen();
    this.zoom(0);
  }

  toolbar() {
    const legend = element("div", { class: "legend" });
    for (const { label, colour } of this.data.key.legend) {
      const swatch = element("i");
      swatch.style.background = colour;
      legend.append(element("span", {}, swatch, label));
    }
    const bar = element("div", { class: "toolbar" }, legend, this.matched, this.search);
    const { total, baseTotal, changed } = this.tree;
    if (baseTotal && changed) {
      const choice = element("select", { "aria-label": "Widths" });
      choice.append(
        element("option", {}, "Widths: after"),
        element("option", {}, "Widths: before"),
        element("option", {}, "Widths: change"),
      );
      choice.addEventListener("change", () => {
        this.widths = [total, baseTotal, changed][choice.selectedIndex];
        this.zoom(0);
      });
      bar.append(choice);
    }
    bar.append(this.reset);
    return bar;
  }

  listen() {
    /** @param {Event} event */
    const nodeUnder = ({ target }) =>
      target instanceof HTMLElement && target.dataset.node ? Number(target.dataset.node) : -1;
    this.canvas.addEventListener("click", (event) => {
      if (nodeUnder(event) >= 0) this.choose(nodeUnder(event));
    });
    this.canvas.addEventListener("mouseover", (event) => {
      if (nodeUnder(event) >= 0) this.describe(nodeUnder(event));
    });
    this.canvas.addEventListener("mouseleave", () => this.describe(this.cursor));
    this.viewport.addEventListener("keydown", (event) => this.press(event));
    this.reset.addEventListener("click", () => this.clear());
    this.unfold.addEventListener("click", () => {
      this.folded = 0;
      this.draw();
      this.viewport.focus({ preventScroll: true });
    });
    this.search.addEventListener("input", () => {
      const matches = nameMatcher(this.search.value);
      this.highlight(this.search.value ? (frame) => matches(frame.name) : undefined);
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
      "/": () => this.search.focus(),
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
    return this.data.depth[node] - (node && this.folded ? this.folded - 1 : 0);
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
    this.zoom(node);
    let holder = node;
    while (this.frameOf(holder).inlined) holder = this.tree.parent[holder];
    this.onChoose?.(this.frameOf(holder).id);
  }

  /** @param {number} node */
  zoom(node) {
    this.zoomed = this.cursor = node;
    this.draw();
    this.viewport.scrollTop = (this.rowOf(node) - ROWS_ABOVE) * ROW_HEIGHT;
  }

  /** Undoes zoom, search and unfolding. */
  clear() {
    this.folded = this.data.outer;
    this.search.value = "";
    this.matches = undefined;
    this.zoom(0);
  }

  /**
   * Marks the frames that pass a test, or none.
   * @param {((frame: Frame) => boolean) | undefined} test
   */
  highlight(test) {
    this.matches = test && this.data.frames.map((frame, index) => index > 0 && test(frame));
    this.draw();
  }

  /** The cost under matching frames, where a match inside another counts once. */
  describeMatches() {
    if (!this.matches) return "";
    let cost = 0;
    for (let node = 1; node < this.tree.count; ) {
      const found = this.matches[this.data.frame[node]];
      if (found) cost += this.widths[node];
      node = found ? this.tree.end[node] : node + 1;
    }
    return `${formatShare(cost, this.widths[0])} matched`;
  }

  /** @param {number} node */
  frameOf(node) {
    return this.data.frames[this.data.frame[node]];
  }

  /** @param {number} node */
  describe(node) {
    const { total, baseTotal } = this.tree;
    const { name, object } = this.frameOf(node);
    const { key, self, calls } = this.data;
    const facts = [`${formatCount(total[node])} ${key.unit}`, formatShare(total[node], total[0])];
    if (baseTotal) facts.push(formatChange(baseTotal[node], total[node]));
    if (node) facts.push(`self ${formatCount(self[node])}`);
    if (calls[node]) facts.push(formatCalls(calls[node]));
    if (object) facts.push(object);
    this.status.replaceChildren(element("b", {}, name), element("span", {}, facts.join(" · ")));
  }

  /**
   * @param {number} node
   * @param {number} left
   * @param {number} width
   */
  box(node, left, width) {
    const frame = this.frameOf(node);
    const box = element("div", { class: "box", "data-node": String(node), title: frame.name });
    if (width > 34) box.textContent = boxLabel(frame, (width - 8) / CHARACTER_WIDTH);
    box.classList.toggle("inlined", frame.inlined);
    box.classList.toggle("ancestor", node < this.zoomed);
    box.classList.toggle("match", this.matches?.[this.data.frame[node]] ?? false);
    box.style.cssText =
      `left:${left}px;width:${Math.max(width - 1, 1)}px;top:${this.rowOf(node) * ROW_HEIGHT}px;` +
      `--fill:${this.data.key.palette[this.data.colour[node]]}`;
    this.boxes.set(node, box);
  }

  draw() {
    const { tree, widths, zoomed } = this;
    const pixels = this.canvas.clientWidth;
    this.drawnWidth = pixels;
    const scale = widths[zoomed] ? pixels / widths[zoomed] : 0;
    this.boxes.clear();
    for (let node = zoomed; !this.boxes.has(node); node = this.above(node)) {
      this.box(node, 0, pixels);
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

    const drawn = document.createDocumentFragment();
    for (const box of this.boxes.values()) drawn.append(box);
    if (this.folded) drawn.append(this.unfold);
    const outerFrames = this.data.frame.slice(1, this.folded + 1);
    this.unfold.classList.toggle(
      "match",
      outerFrames.some((frame) => this.matches?.[frame]),
    );
    this.canvas.replaceChildren(drawn);
    this.canvas.style.height = `${(lastRow + 1) * ROW_HEIGHT}px`;
    this.canvas.classList.toggle("searching", Boolean(this.matches));
    this.matched.textContent = this.describeMatches();
    this.reset.disabled = zoomed === 0 && !this.matches && this.folded === this.data.outer;
    this.moveTo(this.boxes.has(this.cursor) ? this.cursor : zoomed);
  }
}
