// One function in depth: its callers and callees, its annotated source and its basic blocks.

const SHORT_LIST = 5;
const LONG_LISTING = 15;
const LEFT_OUT = "The page has lines and blocks for costlier functions only.";
const UNFILTERED = "Lines and blocks are of the whole run: --focus and --hide do not apply.";

/**
 * @param {string} text
 * @param {string} tone
 */
function numberCell(text, tone = "") {
  return element("td", { class: `number ${tone}` }, text);
}

/**
 * A percentage on a bar of that length.
 * @param {number} part
 * @param {number} whole
 */
function shareCell(part, whole) {
  const cell = numberCell(formatShare(part, whole), "bar");
  cell.style.setProperty("--share", `${whole ? (100 * part) / whole : 0}%`);
  return cell;
}

/** @param {number} delta */
function deltaCell(delta) {
  return numberCell(formatDelta(delta), delta > 0 ? "bad" : delta < 0 ? "good" : "dim");
}

/**
 * The length of the modules and types that a name starts with, as `a::B<c::D>::` in `a::B<c::D>::f`.
 * @param {string} name
 */
function qualifierLength(name) {
  let length = 0;
  let depth = 0;
  for (const { 0: token, index } of name.matchAll(/\boperator\b.*|->|[<>()]|::(?![<{])/g)) {
    if (token === "<" || token === "(") depth++;
    else if (token === ">" || token === ")") depth--;
    else if (token === "::" && depth === 0) length = index + token.length;
  }
  return length;
}

/**
 * Where the cell is too narrow, the qualifier gives way first.
 * @param {FunctionRecord} named
 * @param {string} prefix
 */
function nameCell({ name, label = name }, prefix = "") {
  const length = qualifierLength(label);
  const qualifier = element("bdi", { dir: "ltr" }, label.slice(0, length));
  const parts = element(
    "div",
    { class: "qualified" },
    prefix,
    element("span", { class: "qualifier" }, qualifier),
    element("span", {}, label.slice(length)),
  );
  return element("td", { class: "name clipped", title: name }, parts);
}

/**
 * A row that leads to a function when it is clicked or entered.
 * @param {number} id
 * @param {...HTMLElement} cells
 */
function functionRow(id, ...cells) {
  return element("tr", { "data-function": String(id), tabindex: "0" }, ...cells);
}

/**
 * A table whose last column is text. Past the first rows, the rest wait behind a button.
 * @template Item
 * @param {string[]} titles
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} makeRow
 */
function shortTable(titles, items, makeRow) {
  const heading = titles.map((title, index) =>
    element("th", { class: index + 1 < titles.length ? "number" : "" }, title),
  );
  const body = element("tbody", {}, ...items.slice(0, SHORT_LIST).map(makeRow));
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heading)), body);
  if (items.length <= SHORT_LIST) return [table];
  const more = element(
    "button",
    { type: "button" },
    `${formatCount(items.length - SHORT_LIST)} more`,
  );
  more.addEventListener("click", () => {
    for (const item of items.slice(SHORT_LIST)) body.append(makeRow(item));
    body.rows[SHORT_LIST].focus();
    more.remove();
  });
  return [table, more];
}

/** @param {Listing} listing */
function listingCost({ lines }) {
  return lines.reduce((sum, [, cost]) => sum + cost, 0);
}

class FunctionDetails {
  /** @param {FunctionData} data */
  constructor(data) {
    this.data = data;
    this.byId = new Map(data.functions.map((record) => [record.id, record]));
    this.section = element("section", {
      id: "details",
      tabindex: "-1",
      "aria-label": "The chosen function",
    });
  }

  /** @param {FunctionRecord} record */
  show(record) {
    const { unit, total, paths } = this.data;
    const facts = [
      `Total ${formatCount(record.total)} ${unit} (${formatShare(record.total, total)})`,
      `self ${formatCount(record.self)} (${formatShare(record.self, total)})`,
    ];
    if (record.calls) facts.push(formatCalls(record.calls));
    if (record.baseTotal !== undefined) {
      facts.push(`change ${formatChange(record.baseTotal, record.total)}`);
    }
    const places = [paths[record.object], paths[record.file]].filter((path) => path);
    const code = this.data.excerpts.code[record.id];
    const body = element(
      "div",
      { class: "scroller" },
      ...this.links(record, "Callers", 1, 0),
      ...this.links(record, "Callees", 0, 1),
      ...(code && this.data.filtered ? [element("p", { class: "caveat" }, UNFILTERED)] : []),
      ...(code ? [...this.hottestLines(code), ...this.blocks(code), ...this.listings(code)] : []),
    );
    if (!code && record.self && this.data.excerpts.codeIsPartial) {
      body.append(element("p", { class: "dim" }, LEFT_OUT));
    }
    this.section.replaceChildren(
      element("h2", {}, record.name),
      element("p", {}, facts.join(" · ")),
      element("p", { class: "dim" }, places.join(" · ")),
      body,
    );
  }

  /**
   * @param {FunctionRecord} record
   * @param {string} title
   * @param {0 | 1} near the end of a link at which the function stands
   * @param {0 | 1} far
   */
  links(record, title, near, far) {
    const links = this.data.links.filter((link) => link[near] === record.id);
    if (!links.length) return [];
    links.sort((a, b) => b[3] - a[3] || b[2] - a[2]);
    const differential = record.baseTotal !== undefined;
    /** @param {Link} link */
    const makeRow = (link) => {
      const [, , calls, cost, baseCost = 0] = link;
      return functionRow(
        link[far],
        shareCell(cost, record.total),
        numberCell(formatCount(cost)),
        ...(differential ? [deltaCell(cost - baseCost)] : []),
        numberCell(calls ? formatCount(calls) : "", "dim"),
        nameCell(/** @type {FunctionRecord} */ (this.byId.get(link[far]))),
      );
    };
    const titles = ["Share", this.data.unit, ...(differential ? ["Change"] : []), "Calls", title];
    const table = shortTable(titles, links, makeRow);
    return [element("div", { class: `links ${title.toLowerCase()}` }, ...table)];
  }

  /**
   * Leads to the lines that a long listing would hide.
   * @param {Code} code
   */
  hottestLines({ self, listings }) {
    const all = listings.flatMap(({ file, lines }) =>
      lines.map(([line, cost]) => ({ file, line, cost })),
    );
    if (all.length < LONG_LISTING) return [];
    /** @param {(typeof all)[number]} place */
    const makeRow = ({ file, line, cost }) => {
      const text = this.data.excerpts.sources[file]?.lines[line] ?? "";
      return element(
        "tr",
        { "data-line": `line-${file}-${line}`, tabindex: "0" },
        shareCell(cost, self),
        numberCell(formatCount(cost)),
        element("td", { class: "name clipped" }, this.place(file, line), text.trim()),
      );
    };
    const hottest = all.sort((a, b) => b.cost - a.cost).slice(0, SHORT_LIST);
    const titles = ["Of self", this.data.unit, "Hottest lines"];
    return [element("div", { class: "lines" }, ...shortTable(titles, hottest, makeRow))];
  }

  /**
   * @param {number} file
   * @param {number} line
   */
  place(file, line) {
    const text = line ? `${lastStep(this.data.paths[file])}:${line}  ` : "";
    return element("span", { class: "dim" }, text);
  }

  /**
   * The function's own file, then those inlined into it, costliest first.
   * @param {Code} code
   */
  listings({ self, listings }) {
    const inlined = listings.slice(1).sort((a, b) => listingCost(b) - listingCost(a));
    return [...listings.slice(0, 1), ...inlined].map((listing) => {
      const source = this.data.excerpts.sources[listing.file];
      const path = this.data.paths[listing.file];
      const remark = !source ? ", no source text" : source.newer ? ", changed since the run" : "";
      const aside = `${formatShare(listingCost(listing), self)} of self${remark}`;
      const summary = element("summary", { title: path }, lastStep(path));
      summary.append(element("span", { class: "dim" }, aside));
      const table = element("div", { class: "scroller" }, this.sourceTable(listing, self));
      return element("details", source ? { open: "" } : {}, summary, table);
    });
  }

  /**
   * @param {Listing} listing
   * @param {number} self
   */
  sourceTable({ file, lines, calls }, self) {
    const { sources, context } = this.data.excerpts;
    const source = sources[file];
    const costs = new Map(lines);
    // A file that costs next to nothing has no hot line.
    const hottest = lines.reduce((most, [, cost]) => Math.max(most, cost), self / 20);
    const wanted = new Set();
    for (const [line] of [...lines, ...calls]) {
      wanted.add(line);
      for (let near = line - context; near <= line + context; near++) {
        if (source?.lines[near] !== undefined) wanted.add(near);
      }
    }

    const body = element("tbody");
    let previous = 0;
    for (const line of [...wanted].sort((a, b) => a - b)) {
      if (source && previous && line > previous + 1) body.append(this.sourceRow("⋮", 0, ""));
      const cost = costs.get(line) ?? 0;
      const row = this.sourceRow(String(line), cost, source?.lines[line] ?? "");
      row.id = `line-${file}-${line}`;
      row.tabIndex = -1;
      if (cost) row.style.setProperty("--hotness", String(0.04 + (0.36 * cost) / hottest));
      body.append(row);
      for (const call of calls) if (call[0] === line) body.append(this.callRow(call));
      previous = line;
    }
    return element("table", { class: "source" }, body);
  }

  /**
   * @param {string} line
   * @param {number} cost
   * @param {string} text
   */
  sourceRow(line, cost, text) {
    return element(
      "tr",
      {},
      numberCell(cost ? formatCount(cost) : ""),
      numberCell(line, "dim"),
      element("td", { class: "name" }, text),
    );
  }

  /** @param {Listing["calls"][number]} call */
  callRow([, callee, calls, cost]) {
    const record = /** @type {FunctionRecord} */ (this.byId.get(callee));
    const name = nameCell(record, `→ ${formatCount(calls)} × `);
    const row = functionRow(callee, numberCell(formatCount(cost), "dim"), numberCell(""), name);
    row.className = "call";
    return row;
  }

  /** @param {Code} code */
  blocks({ self, blocks }) {
    if (!blocks.length) return [];
    /** @param {BasicBlock} block */
    const makeRow = ([address, instructions, executions, cost, file, line]) =>
      element(
        "tr",
        {},
        shareCell(cost, self),
        numberCell(formatCount(cost)),
        numberCell(formatCount(executions)),
        numberCell(String(instructions)),
        element("td", { class: "name clipped" }, `${address}  `, this.place(file, line)),
      );
    const titles = ["Of self", "Ir", "Executions", "Length", "Hottest basic blocks"];
    return [element("div", { class: "blocks" }, ...shortTable(titles, blocks, makeRow))];
  }
}
