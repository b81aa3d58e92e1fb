// The parts of the details that show code: hottest lines, basic blocks and annotated source.

/**
 * @typedef {object} Excerpts
 * @property {Record<number, Code | undefined>} code by id
 * @property {boolean} codeIsPartial
 * @property {number} context how many lines a SourceText has around each one with a cost
 */

/**
 * What one function did in the whole run, whatever the thread and the filter.
 * @typedef {{self: number, listings: Listing[], blocks: BasicBlock[]}} Code
 * @typedef {[address: string, length: number, executions: number, cost: number, file: number,
 *   line: number]} BasicBlock
 * @typedef {{newer: boolean, lines: Record<number, string>}} SourceText
 */

/**
 * What one function did in one file.
 * @typedef {object} Listing
 * @property {number} file
 * @property {[line: number, cost: number][]} lines
 * @property {[line: number, callee: number, calls: number, cost: number][]} calls
 */

const LONG_LISTING = 15;

/** @param {Listing} listing */
function listingCost({ lines }) {
  return lines.reduce((sum, [, cost]) => sum + cost, 0);
}

/**
 * @param {Costs} costs
 * @param {number} file
 * @param {number} line
 */
function sourcePlace({ data }, file, line) {
  return element("span", { class: "dim" }, line ? `${lastStep(data.paths[file])}:${line}  ` : "");
}

/**
 * Says where the code that follows is not of what the rest of the page shows.
 * @type {DetailsPart}
 */
function codeRemarks(record, costs) {
  const { code, codeIsPartial } = costs.event.excerpts;
  const holder = costs.holder(record);
  const whole = code[holder.id];
  if (!whole) {
    const sentence = "The page has lines and blocks for costlier functions only.";
    return record.self && codeIsPartial ? [element("p", { class: "dim" }, sentence)] : [];
  }
  const remarks = [];
  if (holder.id !== record.id) {
    remarks.push(`Lines are recorded by symbol. These are of ${holder.label}, which holds it.`);
  }
  if (costs.data.filtered) {
    remarks.push("Lines and blocks are of the whole run: --focus and --hide do not apply.");
  } else if (costs.thread.name && (costs.differential || whole.self !== holder.self)) {
    remarks.push("Lines and blocks are of all threads together.");
  }
  return remarks.map((remark) => element("p", { class: "caveat" }, remark));
}

/**
 * Leads to the lines that a long listing would hide.
 * @type {DetailsPart}
 */
function hottestLines({ id }, costs) {
  const { self = 0, listings = [] } = costs.event.excerpts.code[id] ?? {};
  const all = listings.flatMap(({ file, lines }) =>
    lines.map(([line, cost]) => ({ file, line, cost })),
  );
  if (all.length < LONG_LISTING) return [];
  const hottest = all.sort((a, b) => b.cost - a.cost).slice(0, SHORT_LIST);
  const titles = ["Of self", costs.event.name, "Hottest lines"];
  return shortTable("lines", titles, hottest, ({ file, line, cost }) => {
    const text = costs.data.sources[file]?.lines[line] ?? "";
    return element(
      "tr",
      { "data-line": `line-${file}-${line}`, tabindex: "0" },
      shareCell(cost, self),
      optional(numberCell(formatCount(cost))),
      element("td", { class: "name clipped" }, sourcePlace(costs, file, line), text.trim()),
    );
  });
}

/** @type {DetailsPart} */
function hottestBlocks({ id }, costs) {
  const { self = 0, blocks = [] } = costs.event.excerpts.code[id] ?? {};
  const titles = ["Of self", costs.event.name, "Executions", "Length", "Hottest basic blocks"];
  return shortTable("blocks", titles, blocks, ([address, length, executions, cost, file, line]) =>
    element(
      "tr",
      {},
      shareCell(cost, self),
      optional(numberCell(formatCount(cost)), "least"),
      optional(numberCell(formatCount(executions))),
      optional(numberCell(String(length))),
      element("td", { class: "name clipped" }, `${address}  `, sourcePlace(costs, file, line)),
    ),
  );
}

/**
 * The function's own file, then those inlined into it, costliest first. An inlined function gets
 * what its holder did in its file.
 * @type {DetailsPart}
 */
function annotatedSource(record, costs) {
  const { self = 0, listings = [] } = costs.event.excerpts.code[costs.holder(record).id] ?? {};
  const [own, ...others] = listings;
  const shown =
    record.kind === "inlined" || !own
      ? listings.filter(({ file }) => file === record.paths?.[1])
      : [own, ...others.sort((a, b) => listingCost(b) - listingCost(a))];
  return shown.map((listing) => {
    const source = costs.data.sources[listing.file];
    const path = costs.data.paths[listing.file];
    const remark = !source ? ", no source text" : source.newer ? ", changed since the run" : "";
    const aside = `${formatShare(listingCost(listing), self)} of self${remark}`;
    const summary = element("summary", { title: path }, lastStep(path));
    summary.append(element("span", { class: "dim" }, aside));
    const table = element("div", { class: "scroller" }, sourceTable(costs, listing, self));
    return element("details", source ? { open: "" } : {}, summary, table);
  });
}

/**
 * @param {string} line
 * @param {number} cost
 * @param {string} text
 */
function sourceRow(line, cost, text) {
  return element(
    "tr",
    {},
    numberCell(cost ? formatCount(cost) : ""),
    numberCell(line, "dim"),
    element("td", { class: "name" }, text),
  );
}

/**
 * @param {Costs} costs
 * @param {Listing["calls"][number]} call
 */
function sourceCallRow(costs, [, callee, calls, cost]) {
  const name = nameCell(costs.record(callee), `→ ${formatCount(calls)} × `);
  const row = functionRow(callee, numberCell(formatCount(cost), "dim"), numberCell(""), name);
  row.className = "call";
  return row;
}

/**
 * @param {Costs} costs
 * @param {Listing} listing
 * @param {number} self
 */
function sourceTable(costs, { file, lines, calls }, self) {
  const { context } = costs.event.excerpts;
  const source = costs.data.sources[file];
  const lineCosts = new Map(lines);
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
    if (source && previous && line > previous + 1) body.append(sourceRow("⋮", 0, ""));
    const cost = lineCosts.get(line) ?? 0;
    const row = sourceRow(String(line), cost, source?.lines[line] ?? "");
    row.id = `line-${file}-${line}`;
    row.tabIndex = -1;
    if (cost) row.style.setProperty("--hotness", String(0.04 + (0.36 * cost) / hottest));
    body.append(row);
    for (const call of calls) if (call[0] === line) body.append(sourceCallRow(costs, call));
    previous = line;
  }
  return element("table", { class: "source" }, body);
}
