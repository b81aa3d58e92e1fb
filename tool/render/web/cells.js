// The cells, rows and short tables that the function table and the details are made of.

const SHORT_LIST = 5;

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
function deltaTone(delta) {
  return delta > 0 ? "bad" : delta < 0 ? "good" : "dim";
}

/** @param {number} delta */
function deltaCell(delta) {
  return numberCell(formatDelta(delta), deltaTone(delta));
}

/** @param {number} calls */
function callsCell(calls) {
  return numberCell(calls ? formatCount(calls) : "", "dim");
}

/**
 * What is special about a function: that it is inlined, new or gone.
 * @param {FunctionRecord} record
 */
function functionTags({ kind, status }) {
  const words = [kind, status].filter((word) => word !== undefined);
  return words.map((word) => element("span", { class: `tag ${word}` }, word));
}

/**
 * Where the cell is too narrow, the qualifier gives way first.
 * @param {FunctionRecord} record
 * @param {string} prefix
 */
function nameCell(record, prefix = "") {
  const { name, label } = record;
  const length = qualifierLength(label);
  const qualifier = element("bdi", { dir: "ltr" }, label.slice(0, length));
  const parts = element(
    "div",
    { class: "qualified" },
    prefix,
    element("span", { class: "qualifier" }, qualifier),
    element("span", {}, label.slice(length)),
    ...functionTags(record),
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
 * Marks a cell or a heading as one that gives its room to the names in a narrow pane.
 * @param {HTMLElement} cell
 * @param {"minor" | "least"} rank the least go first
 */
function optional(cell, rank = "minor") {
  cell.classList.add(rank);
  return cell;
}

/**
 * A table whose last column is text. Past the first rows, the rest wait behind a button.
 * @template Item
 * @param {string} kind its class
 * @param {string[]} titles
 * @param {Item[]} items
 * @param {(item: Item) => HTMLTableRowElement} makeRow
 */
function shortTable(kind, titles, items, makeRow) {
  if (!items.length) return [];
  const body = element("tbody", {}, ...items.slice(0, SHORT_LIST).map(makeRow));
  const heading = Array.from(body.rows[0].cells, ({ className }, index) => {
    const classes = className.match(/\b(number|minor|least)\b/g) ?? [];
    return element("th", { class: classes.join(" ") }, titles[index]);
  });
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heading)), body);
  const rest = items.slice(SHORT_LIST);
  const more = element("button", { type: "button" }, `${formatCount(rest.length)} more`);
  more.addEventListener("click", () => {
    for (const item of rest) body.append(makeRow(item));
    body.rows[SHORT_LIST].focus();
    more.remove();
  });
  return [element("div", { class: `short ${kind}` }, table, ...(rest.length ? [more] : []))];
}
