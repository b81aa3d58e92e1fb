// The table of functions. Its key in the address is `sort`: a column's, after `-` if reversed.

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(record: FunctionRecord) => number | string} value numbers go down, and text up
 * @property {(record: FunctionRecord) => HTMLElement} cell
 * @property {"minor" | "least"} [rank] if it gives way in a narrow pane
 */

const ROWS_AT_ONCE = 100;

/**
 * @param {Costs} costs
 * @returns {Column[]}
 */
function functionColumns({ event, thread, differential }) {
  /** @type {(key: string, title: string, delta: (record: FunctionRecord) => number) => Column} */
  const change = (key, title, delta) => ({
    key,
    title,
    value: (f) => Math.abs(delta(f)),
    cell: (f) => deltaCell(delta(f)),
  });
  /** @type {(key: "self" | "total", title: string) => Column} */
  const share = (key, title) => ({
    key,
    title,
    value: (f) => f[key],
    cell: (f) => shareCell(f[key], thread.total),
  });
  /** @type {Column[]} */
  const changes = [
    change("change", "Δ Self", (f) => f.self - f.baseSelf),
    { ...change("total-change", "Δ Total", (f) => f.total - f.baseTotal), rank: "minor" },
    { ...share("self", "Self"), rank: "minor" },
    { ...share("total", "Total"), rank: "least" },
  ];
  /** @type {Column[]} */
  const amounts = [
    share("self", "Self"),
    {
      key: "count",
      title: `Self ${event.name}`,
      value: (f) => f.self,
      cell: (f) => numberCell(formatCount(f.self)),
      rank: "minor",
    },
    share("total", "Total"),
    {
      key: "calls",
      title: "Calls",
      value: (f) => f.calls,
      cell: (f) => callsCell(f.calls),
      rank: "least",
    },
  ];
  return [
    ...(differential ? changes : amounts),
    { key: "name", title: "Function", value: (f) => f.label.toLowerCase(), cell: nameCell },
    {
      key: "object",
      title: "Object",
      value: (f) => f.object,
      cell: (f) => element("td", { class: "object" }, f.object),
      rank: "least",
    },
  ];
}

class FunctionTable {
  /**
   * @param {Costs} costs
   * @param {Address} address
   */
  constructor(costs, address) {
    this.costs = costs;
    this.address = address;
    this.columns = functionColumns(costs);
    /** @type {string | undefined} */
    this.order = undefined;
    /** @type {FunctionRecord[]} */
    this.sorted = [];
    /** @type {FunctionRecord[]} those that pass the search */
    this.found = [];
    /** @type {FunctionRecord[]} those, and the chosen one in any case */
    this.listed = [];
    /** Which of them has the first row. Rows are made as they scroll near. */
    this.first = 0;

    this.count = element("output", { class: "dim" });
    this.headings = this.columns.map((column) => this.heading(column));
    this.body = element("tbody");
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    this.scroller = element("div", { class: "scroller" }, element("table", {}, head, this.body));
    this.scroller.addEventListener("scroll", () => this.extend());
    const toolbar = element(
      "div",
      { class: "toolbar" },
      element("h2", {}, "Functions"),
      this.count,
    );
    this.section = element("section", { id: "listing" }, toolbar, this.scroller);
  }

  /** @param {Column} column */
  isNumeric({ value }) {
    return typeof value(this.costs.record(0)) === "number";
  }

  /** @param {Column} column */
  heading(column) {
    const { key, title, rank = "" } = column;
    const button = element("button", { type: "button" }, title);
    button.addEventListener("click", () => {
      this.address.go({ sort: this.order === key ? `-${key}` : key });
    });
    return element("th", { class: `${this.isNumeric(column) ? "number" : ""} ${rank}` }, button);
  }

  /** @param {string} order */
  sort(order) {
    const named = this.columns.find(({ key }) => key === order.replace(/^-/, ""));
    const column = named ?? this.columns[0];
    const descends = this.isNumeric(column) !== order.startsWith("-");
    const sign = descends ? -1 : 1;
    const keyed = Array.from(this.costs.records.values(), (f) => ({ f, key: column.value(f) }));
    keyed.sort((a, b) => (a.key < b.key ? -sign : a.key > b.key ? sign : b.f.total - a.f.total));
    this.order = order;
    this.sorted = keyed.map(({ f }) => f);
    for (const heading of this.headings) heading.ariaSort = null;
    this.headings[this.columns.indexOf(column)].ariaSort = descends ? "descending" : "ascending";
  }

  /**
   * Follows the address. Inlined functions are listed only if found or chosen, since their cost is
   * in their holders' rows already. Returns the function that is marked: the chosen, else the first.
   * @param {boolean[] | undefined} matches
   * @param {number} chosen
   */
  show(matches, chosen) {
    const order = this.address.get("sort") || this.columns[0].key;
    const isResorted = order !== this.order;
    if (isResorted) this.sort(order);
    /** @param {FunctionRecord} record */
    const passes = ({ id, kind }) => matches?.[id] ?? kind !== "inlined";
    const before = this.listed;
    this.found = this.sorted.filter(passes);
    this.listed = this.sorted.filter((record) => passes(record) || record.id === chosen);
    this.count.value = formatCount(this.found.length) + (matches ? " found" : "");

    const marked = chosen >= 0 ? chosen : (this.listed[0]?.id ?? -1);
    // A new order is for seeing what comes first.
    const startsOver = isResorted && before.length > 0;
    const place = startsOver ? -1 : this.listed.findIndex(({ id }) => id === marked);
    const isSame =
      before.length === this.listed.length && before.every((f, i) => f === this.listed[i]);
    if (!isSame || (place >= 0 && !this.body.rows[place - this.first])) {
      this.first = Math.max(0, place - ROWS_AT_ONCE / 2);
      this.body.replaceChildren(...this.rows(this.first, this.first + ROWS_AT_ONCE));
      this.scroller.scrollTop = 0;
    }
    this.mark(marked);
    if (place >= 0) this.scrollTo(this.body.rows[place - this.first]);
    return marked;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  rows(from, to) {
    return this.listed.slice(from, to).map((record) => {
      const cells = this.columns.map(({ cell, rank }) =>
        rank ? optional(cell(record), rank) : cell(record),
      );
      return functionRow(record.id, ...cells);
    });
  }

  extend() {
    const { scrollTop, clientHeight, scrollHeight } = this.scroller;
    const end = this.first + this.body.rows.length;
    if (scrollTop + 2 * clientHeight > scrollHeight) {
      this.body.append(...this.rows(end, end + ROWS_AT_ONCE));
    } else if (scrollTop < clientHeight && this.first > 0) {
      const first = Math.max(0, this.first - ROWS_AT_ONCE);
      this.body.prepend(...this.rows(first, this.first));
      this.first = first;
      this.scroller.scrollTop = scrollTop + this.scroller.scrollHeight - scrollHeight;
    } else return;
    this.mark(this.marked);
  }

  /**
   * The Tab key stops at one row only; the arrow keys reach the others.
   * @param {number | undefined} id
   */
  mark(id) {
    this.marked = id;
    let stop = this.body.rows[0];
    for (const row of this.body.rows) {
      const isMarked = row.dataset.function === String(id);
      row.ariaCurrent = isMarked ? "true" : null;
      row.tabIndex = -1;
      if (isMarked) stop = row;
    }
    if (stop) stop.tabIndex = 0;
  }

  /**
   * Scrolls the table if need be, but never the page, which would take the graph out of sight.
   * @param {HTMLElement} row
   */
  scrollTo(row) {
    const pane = this.scroller.getBoundingClientRect();
    const { top, bottom, height } = row.getBoundingClientRect();
    const lowest = Math.max(Math.min(pane.bottom, innerHeight), pane.top + 4 * height);
    if (top < pane.top + height || top > lowest || bottom > pane.bottom) {
      this.scroller.scrollTop += top - pane.top - 2 * height;
    }
  }
}
