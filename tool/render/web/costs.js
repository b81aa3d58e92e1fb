// A profile's page holds costs for each event, and within those for each thread and for all.

/**
 * @typedef {object} ProfileData
 * @property {EventData[]} events the first is shown by default
 * @property {ListedFrame[]} frames
 * @property {string[]} paths
 * @property {Record<number, SourceText | undefined>} sources by index in `paths`
 * @property {string[]} caveats
 * @property {number} threadCount
 * @property {boolean} filtered by --focus or --hide
 * @property {string} [base] what a differential page compares with
 */

/**
 * @typedef {object} EventData
 * @property {string} name
 * @property {string} label
 * @property {"none" | "estimated" | "incomplete" | "exact"} stacks
 * @property {"" | "estimated" | "exact"} inlinedFrames
 * @property {ThreadData[]} threads the first, named "", is all of them
 * @property {Excerpts} excerpts
 * @property {CodeViews} code
 * @property {string[]} caveats
 */

/**
 * @typedef {object} ThreadData
 * @property {string} name
 * @property {number} total
 * @property {number} baseTotal
 * @property {FlameData} graph
 * @property {CallGraph} symbols in which inlined code counts toward the function that holds it
 * @property {CallGraph} inlined the inlined functions, and the links to and from them
 */

/**
 * @typedef {{functions: FunctionCosts[], links: Link[]}} CallGraph
 * @typedef {[id: number, calls: number, self: number, total: number, baseSelf?: number,
 *   baseTotal?: number]} FunctionCosts
 * @typedef {[caller: number, callee: number, calls: number, cost: number, base?: number]} Link
 */

/**
 * @typedef {Frame & {calls: number, self: number, total: number, baseSelf: number,
 *   baseTotal: number, status?: "new" | "gone"}} FunctionRecord
 */

/** The costs of one event in one thread, or in all. */
class Costs {
  /**
   * @param {ProfileData} data
   * @param {Frame[]} frames
   * @param {EventData} event
   * @param {ThreadData} thread
   */
  constructor(data, frames, event, thread) {
    this.data = data;
    this.frames = frames;
    this.event = event;
    this.thread = thread;
    this.differential = data.base !== undefined;
    this.tree = new FlameTree(thread.graph, frames);

    // A function with no cache misses in the base, or none in this thread, is not new.
    /** @type {Map<number, "new" | "gone">} */
    this.statuses = new Map();
    for (const [id, , , total, , baseTotal] of data.events[0].threads[0].symbols.functions) {
      if (this.differential && !total !== !baseTotal) this.statuses.set(id, total ? "new" : "gone");
    }
    const rows = [...thread.symbols.functions, ...thread.inlined.functions];
    this.records = new Map(rows.map((row) => [row[0], this.makeRecord(row)]));
  }

  /**
   * @param {FunctionCosts} costs
   * @returns {FunctionRecord}
   */
  makeRecord([id, calls, self, total, baseSelf = 0, baseTotal = 0]) {
    const status = this.statuses.get(id);
    return { ...this.frames[id], calls, self, total, baseSelf, baseTotal, status };
  }

  /**
   * A function that has no costs here gets zeros.
   * @param {number} id
   */
  record(id) {
    return this.records.get(id) ?? this.makeRecord([id, 0, 0, 0]);
  }

  /**
   * The links at one of whose ends a function stands: the most changed first, then the costliest.
   * @param {"symbols" | "inlined"} graph
   * @param {number} id
   * @param {0 | 1} end
   */
  links(graph, id, end) {
    /** @param {Link} link */
    const change = ([, , , cost, base = cost]) => Math.abs(cost - base);
    return this.thread[graph].links
      .filter((link) => link[end] === id)
      .sort((a, b) => change(b) - change(a) || b[3] - a[3] || b[2] - a[2]);
  }

  /**
   * The function that holds an inlined one on its costliest stack; any other holds itself.
   * @param {FunctionRecord} record
   */
  holder(record) {
    if (record.kind !== "inlined") return record;
    const [node = 0] = this.tree.outermost((id) => id === record.id, this.tree.totals.after);
    const symbols = this.tree.pathTo(node).filter(({ kind }) => !kind);
    return this.record((symbols.at(-1) ?? record).id);
  }
}
