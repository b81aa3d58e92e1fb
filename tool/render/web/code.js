// The parts of the details that show the change by line and by instruction, and the disassembly.

/**
 * @typedef {Record<number, CodeView | undefined>} CodeViews by id
 * @typedef {object} CodeView
 * @property {LineChange[]} [lines] the largest change first
 * @property {number} [lineCount] how many changed, which may be more
 * @property {CodeTable} [blocks] the instructions that changed
 * @property {CodeTable} [listing]
 */

/**
 * A row of `irgrind diff --function`.
 * @typedef {{file: string, base_line: number | null, candidate_line: number | null, base: number,
 *   candidate: number, delta: number, status: "changed" | "new" | "removed", inlined?: string,
 *   text?: string}} LineChange
 */

/**
 * Numbers, and then code, under a row of titles.
 * @typedef {(string | [text: string, tone: string])[][]} CodeTable
 */

/** @param {LineChange} change */
function changedLineCell({ file, base_line, candidate_line, status, inlined, text }) {
  const line = candidate_line ?? base_line;
  const was = base_line && base_line !== line ? ` (was ${base_line})` : "";
  const place = `${lastStep(file)}${line ? `:${line}` : ""}${was}${inlined ? ` in ${inlined}` : ""}`;
  const tag = status === "new" ? "new" : "gone";
  const heading = element(
    "div",
    { class: "qualified dim", title: place },
    element("span", {}, place),
    status === "changed" ? "" : element("span", { class: `tag ${tag}` }, tag),
  );
  return element("td", { class: "name clipped" }, heading, element("div", {}, text ?? ""));
}

/** @type {DetailsPart} */
function changedLines({ id }, costs) {
  const { lines = [], lineCount = 0 } = costs.event.code[id] ?? {};
  const some = lineCount > lines.length ? ` (${lines.length} of ${formatCount(lineCount)})` : "";
  const titles = ["Change", "Base", costs.event.name, `Lines that changed${some}`];
  return shortTable("changed-lines", titles, lines, (change) =>
    element(
      "tr",
      { tabindex: "-1" },
      deltaCell(change.delta),
      optional(numberCell(formatCount(change.base), "dim"), "least"),
      optional(numberCell(formatCount(change.candidate)), "least"),
      changedLineCell(change),
    ),
  );
}

/**
 * @param {string} title
 * @param {CodeTable | undefined} table
 * @param {boolean} open
 */
function codeSection(title, table, open) {
  if (!table) return [];
  const rows = table.map((cells, index) =>
    element(
      "tr",
      {},
      ...cells.map((cell, column) => {
        const [text, tone] = typeof cell === "string" ? [cell, ""] : cell;
        const kind = column === cells.length - 1 ? "code" : "number";
        return element(index ? "td" : "th", { class: `${kind} ${tone}` }, text);
      }),
    ),
  );
  const body = element("div", { class: "scroller" }, element("table", {}, ...rows));
  const summary = element("summary", {}, title);
  const section = element("details", { class: "instructions" }, summary, body);
  section.open = open;
  return [section];
}

/** @type {DetailsPart} */
function changedInstructions({ id }, costs) {
  return codeSection("Instructions that changed", costs.event.code[id]?.blocks, true);
}

/** @type {DetailsPart} */
function disassembly({ id }, costs) {
  return codeSection("Disassembly", costs.event.code[id]?.listing, false);
}
