// The sortable, searchable function table, which keeps the details and the flame graph in step.

/**
 * @typedef {object} FunctionRecord
 * @property {number} id
 * @property {string} name
 * @property {string} [label] the name, shortened
 * @property {number} object an index in `paths`, as every file is
 * @property {number} file
 * @property {number} calls
 * @property {number} self
 * @property {number} total
 * @property {number} [baseSelf]
 * @property {number} [baseTotal]
 */

/**
 * @typedef {[caller: number, callee: number, calls: number, cost: number, base?: number]} Link
 * @typedef {[address: string, length: number, executions: number, cost: number, file: number,
 *   line: number]} BasicBlock
 */

/**
 * What one function did in one file.
 * @typedef {object} Listing
 * @property {number} file
 * @property {[line: number, cost: number][]} lines
 * @property {[line: number, callee: number, calls: number, cost: number][]} calls
 */

/**
 * @typedef {object} FunctionData
 * @property {string} unit
 * @property {number} total
 * @property {boolean} differential
 * @property {boolean} filtered
 * @property {FunctionRecord[]} functions
 * @property {Link[]} links
 * @property {Excerpts} excerpts
 * @property {string[]} paths
 */

/**
 * What one function did in the whole run, whatever the filter.
 * @typedef {{self: number, listings: Listing[], blocks: BasicBlock[]}} Code
 */

/**
 * @typedef {object} Excerpts
 * @property {Record<number, Code | undefined>} code by id
 * @property {boolean} codeIsPartial
 * @property {Record<number, {newer: boolean, lines: Record<number, string>} | undefined>} sources
 * @property {number} context how many lines `sources` has around each one with a cost
 */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(record: FunctionRecord) => number | string} value what it sorts by
 * @property {(record: FunctionRecord) => HTMLElement[]} cells
 */

const ROWS_AT_ONCE = 100;

/**
 * @param {FunctionData} data
 * @returns {Column[]}
 */
function functionColumns({ total, differential, paths }) {
  /** @type {(title: string, value: (record: FunctionRecord) => number) => Column} */
  const change = (title, value) => ({ title, value, cells: (f) => [deltaCell(value(f))] });
  /** @type {Column[]} */
  const changes = [
    change("Δ Self", (f) => f.self - (f.baseSelf ?? 0)),
    change("Δ Total", (f) => f.total - (f.baseTotal ?? 0)),
  ];
  /** @type {Column} */
  const calls = {
    title: "Calls",
    value: (f) => f.calls,
    cells: (f) => [numberCell(f.calls ? formatCount(f.calls) : "", "dim")],
  };
  return [
    ...(differential ? changes : []),
    {
      title: "Self",
      value: (f) => f.self,
      cells: (f) => [numberCell(formatCount(f.self)), shareCell(f.self, total)],
    },
    { title: "Total", value: (f) => f.total, cells: (f) => [shareCell(f.total, total)] },
    ...(differential ? [] : [calls]),
    { title: "Function", value: (f) => f.name.toLowerCase(), cells: (f) => [nameCell(f)] },
    {
      title: "Object",
      value: (f) => lastStep(paths[f.object]),
      cells: (f) => [element("td", { class: "object" }, lastStep(paths[f.object]))],
    },
  ];
}

class FunctionBrowser {
  /**
   * @param {HTMLElement} container
   * @param {FunctionData} data
   * @param {FlameGraph} graph
   */
  constructor(container, data, graph) {
    this.data = data;
    this.graph = graph;
    this.columns = functionColumns(data);
    this.details = new FunctionDetails(data);
    this.sortedBy = -1;
    this.descending = true;
    this.chosen = -1;
    /** @type {FunctionRecord[]} those that pass the search, in order */
    this.found = [];

    this.search = element("input", {
      type: "search",
      placeholder: "Search functions",
      "aria-label": "Search functions",
    });
    this.count = element("output", { class: "dim" });
    this.headings = this.columns.map((column, index) => this.heading(column, index));
    this.body = element("tbody");
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    this.scroller = element("div", { class: "scroller" }, element("table", {}, head, this.body));
    const title = element("h2", {}, "Functions");
    const toolbar = element("div", { class: "toolbar" }, title, this.count, this.search);
    const listing = element("section", { id: "listing" }, toolbar, this.scroller);
    container.append(listing, this.details.section);

    this.listen(container);
    this.sort(0);
    this.choose(this.found[0].id);
  }

  /**
   * @param {Column} column
   * @param {number} index
   */
  heading(column, index) {
    const sample = this.data.functions[0];
    const button = element("button", { type: "button" }, column.title);
    button.addEventListener("click", () => this.sort(index));
    const kind = typeof column.value(sample) === "number" ? "number" : "";
    return element("th", { class: kind, colspan: String(column.cells(sample).length) }, button);
  }

  /** @param {HTMLElement} container */
  listen(container) {
    this.search.addEventListener("input", () => this.list());
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.scroller;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.extend();
    });
    container.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("tr");
      if (row instanceof HTMLElement) this.follow(row);
    });
    container.addEventListener("keydown", (event) => this.press(event));
    this.graph.onChoose = (id) => this.choose(id);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const row = event.target;
    if (!(row instanceof HTMLTableRowElement) || event.altKey || event.ctrlKey) return;
    const rows = Array.from(row.parentElement?.querySelectorAll("tr[tabindex]") ?? []);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      const next = /** @type {HTMLElement} */ (rows[rows.indexOf(row) + step] ?? row);
      next.focus();
      if (this.body.contains(next)) this.follow(next);
    } else if (event.key === "Enter") this.follow(row);
    else if (event.key === "/") this.search.focus();
    else return;
    event.preventDefault();
  }

  /**
   * Shows the line or the function that a row leads to. A function is marked in the graph too.
   * @param {HTMLElement} row
   */
  follow(row) {
    const line = document.getElementById(row.dataset.line ?? "");
    line?.closest("details")?.setAttribute("open", "");
    line?.focus();
    if (!row.dataset.function) return;
    const id = Number(row.dataset.function);
    const { section } = this.details;
    const wasInDetails = section.contains(row);
    this.choose(id);
    this.graph.search.value = "";
    this.graph.highlight((frame) => frame.id === id);
    if (wasInDetails) section.focus({ preventScroll: true });
  }

  /** @param {number} id */
  choose(id) {
    const record = this.details.byId.get(id);
    if (!record) return;
    this.chosen = id;
    this.details.show(record);
    this.markChosen();
  }

  /** The Tab key stops at one row only; the arrow keys reach the others. */
  markChosen() {
    let stop = this.body.rows[0];
    for (const row of this.body.rows) {
      const chosen = row.dataset.function === String(this.chosen);
      row.ariaCurrent = chosen ? "true" : null;
      row.tabIndex = -1;
      if (chosen) stop = row;
    }
    if (stop) stop.tabIndex = 0;
  }

  /** @param {number} index of a column; sorting by it again reverses the order */
  sort(index) {
    const { value } = this.columns[index];
    const { functions } = this.data;
    const numeric = typeof value(functions[0]) === "number";
    this.descending = index === this.sortedBy ? !this.descending : numeric;
    this.sortedBy = index;
    const sign = this.descending ? -1 : 1;
    const keyed = functions.map((record) => ({ record, key: value(record) }));
    keyed.sort((a, b) => (a.key < b.key ? -sign : a.key > b.key ? sign : 0));
    this.data.functions = keyed.map(({ record }) => record);
    for (const heading of this.headings) heading.ariaSort = null;
    this.headings[index].ariaSort = this.descending ? "descending" : "ascending";
    this.list();
  }

  list() {
    const { functions, paths } = this.data;
    const matches = nameMatcher(this.search.value);
    const objects = paths.map((path) => matches(lastStep(path)));
    this.found = functions.filter((record) => objects[record.object] || matches(record.name));
    const all = formatCount(functions.length);
    this.count.value = this.search.value ? `${formatCount(this.found.length)} of ${all}` : all;
    this.body.replaceChildren();
    this.scroller.scrollTop = 0;
    this.extend();
  }

  /** Rows are made as they scroll near, since a compiler has tens of thousands. */
  extend() {
    const first = this.body.rows.length;
    for (const record of this.found.slice(first, first + ROWS_AT_ONCE)) {
      this.body.append(
        functionRow(record.id, ...this.columns.flatMap(({ cells }) => cells(record))),
      );
    }
    this.markChosen();
  }
}
