// The nodes of a flame graph, in typed arrays.

/**
 * Nodes are in preorder, a column per field. Node 0 is the root.
 * @typedef {object} FlameData
 * @property {{unit: string, palette: string[], legend: {label: string, colour: string}[]}} key
 * @property {number} outer how many nodes from 1 on, each the parent of the next, start folded
 * @property {number[]} depth
 * @property {number[]} frame
 * @property {number[]} colour
 * @property {number[]} calls
 * @property {number[]} self
 * @property {number[]} [base] self cost in the base profile
 */

class FlameTree {
  /**
   * @param {FlameData} data
   * @param {Frame[]} frames
   */
  constructor(data, frames) {
    this.data = data;
    this.frames = frames;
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
    const { self, base } = data;
    /** @type {Record<string, Float64Array>} the inclusive costs that boxes can be drawn to */
    this.totals = { after: this.inclusive(self) };
    if (base) {
      this.totals.before = this.inclusive(base);
      // Rises and falls alike, so that they do not cancel.
      this.totals.change = this.inclusive(self.map((cost, node) => Math.abs(cost - base[node])));
    }
  }

  /** @param {number[]} self */
  inclusive(self) {
    const total = Float64Array.from(self);
    for (let node = this.count - 1; node > 0; node--) total[this.parent[node]] += total[node];
    return total;
  }

  /** @param {number} node */
  frameOf(node) {
    return this.frames[this.data.frame[node]];
  }

  /**
   * The nodes from `top` down whose frames pass a test, but for those inside another; widest first.
   * @param {(id: number) => boolean} test
   * @param {Float64Array} widths
   */
  outermost(test, widths, top = 0) {
    const found = [];
    for (let node = top || 1; node < this.end[top]; ) {
      const passes = test(this.data.frame[node]);
      if (passes && widths[node]) found.push(node);
      node = passes ? this.end[node] : node + 1;
    }
    return found.sort((a, b) => widths[b] - widths[a]);
  }

  /**
   * The frames from a child of the root down to a node.
   * @param {number} node
   */
  pathTo(node) {
    const path = [];
    for (let step = node; step; step = this.parent[step]) path.unshift(this.frameOf(step));
    return path;
  }

  /**
   * The node at the end of such a path, or the root if there is none.
   * @param {Frame[]} path
   */
  follow(path) {
    let node = 0;
    for (const { id } of path) {
      const end = this.end[node++];
      while (node < end && this.data.frame[node] !== id) node = this.end[node];
      if (node === end) return 0;
    }
    return node;
  }

  /**
   * What an address calls a node: `leaf@2` is the second with that frame.
   * @param {number} node
   */
  keyOf(node) {
    const { id, key } = this.frameOf(node);
    let nth = 0;
    for (let other = 1; other <= node; other++) if (this.data.frame[other] === id) nth++;
    return node ? `${key}@${nth}` : "";
  }

  /**
   * The node of that key, or the root if there is none.
   * @param {string} nodeKey
   */
  find(nodeKey) {
    const [, key, nth] = /^(.*)@(\d+)$/s.exec(nodeKey) ?? [];
    const id = this.frames.findIndex((frame) => frame.key === key);
    let left = Number(nth);
    for (let node = 1; id > 0 && node < this.count; node++) {
      if (this.data.frame[node] === id && --left === 0) return node;
    }
    return 0;
  }
}
