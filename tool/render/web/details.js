// One function in depth. Beside the table it is a pane, and on a phone a sheet at the bottom.

/**
 * Makes one part of the details, or nothing where it does not apply.
 * @typedef {(record: FunctionRecord, costs: Costs) => HTMLElement[]} DetailsPart
 */

/** @type {DetailsPart[]} from top to bottom */
const DETAILS_PARTS = [
  linkTables,
  codeRemarks,
  changedLines,
  changedInstructions,
  hottestLines,
  hottestBlocks,
  disassembly,
  annotatedSource,
];

/** @type {DetailsPart} */
function linkTables(record, costs) {
  /**
   * @param {string} title
   * @param {"symbols" | "inlined"} graph
   * @param {0 | 1} near the end of a link at which the function stands
   */
  const table = (title, graph, near) => {
    const titles = ["Share", costs.event.name, "Calls", title];
    if (costs.differential) titles.unshift("Change");
    const kind = title.toLowerCase().replace(" ", "-");
    return shortTable(kind, titles, costs.links(graph, record.id, near), (link) => {
      const [, , calls, cost, baseCost = 0] = link;
      const other = costs.record(link[near ? 0 : 1]);
      // A recursive call's cost is part of the outer call's.
      const share = cost ? shareCell(cost, record.total) : numberCell("");
      return functionRow(
        other.id,
        ...(costs.differential ? [deltaCell(cost - baseCost), optional(share, "least")] : [share]),
        optional(numberCell(cost ? formatCount(cost) : "")),
        optional(callsCell(calls)),
        nameCell(other),
      );
    });
  };
  if (record.kind === "inlined") {
    return [...table("Inlined into", "inlined", 1), ...table("Callees", "inlined", 0)];
  }
  return [
    ...table("Callers", "symbols", 1),
    ...table("Callees", "symbols", 0),
    ...table("Inlined here", "inlined", 0),
  ];
}

/**
 * @param {FunctionRecord} record
 * @param {Costs} costs
 */
function functionFacts(record, { event, thread, differential }) {
  /** @type {(title: string, cost: number, base: number) => HTMLElement} */
  const fact = (title, cost, base) => {
    const aside = differential
      ? element("span", { class: deltaTone(cost - base) }, formatChange(base, cost))
      : element("span", { class: "dim" }, formatShare(cost, thread.total));
    return element("span", {}, `${title} ${formatCount(cost)} ${event.name} `, aside);
  };
  return element(
    "p",
    { class: "facts" },
    fact("Total", record.total, record.baseTotal),
    fact("Self", record.self, record.baseSelf),
    element("span", {}, record.calls ? formatCalls(record.calls) : ""),
  );
}

class FunctionDetails {
  constructor() {
    /** @type {Costs | undefined} */
    this.costs = undefined;
    this.id = -1;
    this.summary = element("div", { class: "summary" });
    this.expander = element("button", { type: "button", "aria-label": "Calls and source" });
    this.expander.addEventListener("click", () => {
      this.expand(this.expander.ariaExpanded !== "true");
    });
    this.body = element("div", { class: "scroller" });
    this.section = element(
      "section",
      { id: "details", tabindex: "-1", "aria-label": "The chosen function" },
      element("header", {}, this.summary, this.expander),
      this.body,
    );
    this.expand(true);
  }

  /**
   * Whether the sheet shows more than the name and costs. The pane always does.
   * @param {boolean} expanded
   */
  expand(expanded) {
    this.expander.ariaExpanded = String(expanded);
  }

  /**
   * @param {Costs} costs
   * @param {number} id of a function, or -1 for none
   */
  show(costs, id) {
    if (costs === this.costs && id === this.id) return;
    this.costs = costs;
    this.id = id;
    this.summary.replaceChildren();
    this.body.replaceChildren();
    if (id < 0) return;

    const record = costs.record(id);
    const { name, label, paths = [] } = record;
    const places = paths.map((path) => costs.data.paths[path]).filter((path) => path);
    this.summary.append(
      element("h2", {}, label === name ? name : abbreviation(label, name), ...functionTags(record)),
      functionFacts(record, costs),
      element("p", { class: "places dim", title: places.join("\n") }, places.join(" · ")),
    );
    if (costs.records.has(id)) {
      this.body.append(...DETAILS_PARTS.flatMap((part) => part(record, costs)));
    } else {
      const where = costs.thread.name ? ` in ${costs.thread.name}` : "";
      this.body.append(element("p", { class: "dim" }, `It has no ${costs.event.name}${where}.`));
    }
    this.body.scrollTop = 0;
  }
}
