// A profile's page. It keeps the figures, graph, table and details in step with the address, in
// which it has the keys `event`, `thread` and `function`.

/** @type {Record<string, string | undefined>} callgrind's files give no labels for these */
const EVENT_LABELS = {
  Ir: "Instructions",
  Dr: "Data reads",
  Dw: "Data writes",
  I1mr: "L1 instruction misses",
  D1mr: "L1 read misses",
  D1mw: "L1 write misses",
  ILmr: "Last-level instruction misses",
  DLmr: "Last-level read misses",
  DLmw: "Last-level write misses",
  Bc: "Conditional branches",
  Bcm: "Mispredicted conditional branches",
  Bi: "Indirect branches",
  Bim: "Mispredicted indirect branches",
};

/** @param {EventData} event */
function eventLabel({ name, label }) {
  return EVENT_LABELS[name] ?? (label || name);
}

/** @param {Costs} costs */
function profileFigures({ data, event, thread }) {
  /** @type {(label: string, value: string, tone?: string) => HTMLElement} */
  const figure = (label, value, tone = "") =>
    element("div", {}, element("dt", {}, label), element("dd", { class: tone }, value));
  const { total, baseTotal } = thread;
  const figures = [figure(eventLabel(event), formatCount(total))];
  if (data.base !== undefined) {
    figures.push(
      figure("In the base", formatCount(baseTotal)),
      figure("Change", formatChange(baseTotal, total), deltaTone(total - baseTotal)),
    );
  }
  if (thread.name)
    figures.push(figure("Of all threads", formatShare(total, event.threads[0].total)));
  else if (data.threadCount) figures.push(figure("Threads", formatCount(data.threadCount)));
  figures.push(figure("Stacks", event.stacks, event.stacks === "exact" ? "" : "warn"));
  if (event.inlinedFrames) figures.push(figure("Inlined frames", event.inlinedFrames));

  const base = element(
    "p",
    { class: "base dim" },
    "Against ",
    element("code", {}, data.base ?? ""),
  );
  return [
    element("dl", { class: "figures" }, ...figures),
    ...(data.base === undefined ? [] : [base]),
    ...[...event.caveats, ...data.caveats].map((text) => element("p", { class: "caveat" }, text)),
  ];
}

class ProfilePage {
  /** @param {HTMLElement} container */
  constructor(container) {
    this.data = /** @type {ProfileData} */ (embedded(container));
    this.frames = indexFrames(this.data.frames);
    this.address = new Address(() => this.show());
    this.search = new Search(this.address, (step) => {
      const match = itemAt(this.table.found, step);
      if (match) this.open(match.id, "match");
    });
    this.search.alsoChanges = { function: "" }; // so that the details show the first match

    this.eventChoice = element("select", { id: "event", "aria-label": "Event" });
    for (const [index, event] of this.data.events.entries()) {
      const { name } = event;
      const text = eventLabel(event) === name ? name : `${name}: ${eventLabel(event)}`;
      this.eventChoice.append(element("option", { value: index ? name : "" }, text));
    }
    this.eventChoice.hidden = this.data.events.length < 2;
    this.threadChoice = element("select", { id: "thread", "aria-label": "Thread" });
    addControls(this.eventChoice, this.threadChoice, this.search.element);

    this.summary = element("div", { class: "overview" });
    this.flame = element("section", { class: "flame", "aria-label": "Flame graph" });
    this.details = new FunctionDetails();
    this.panes = element("div", { id: "functions" });
    container.append(this.summary, this.flame, this.panes);

    this.costs = this.costsOf(this.address.get("event"), this.address.get("thread"));
    this.graph = this.makeGraph();
    this.table = this.makeTable();
    this.describe();
    this.listen();
    this.show();
  }

  /**
   * A name that the page does not have gives the default.
   * @param {string} eventName
   * @param {string} threadName
   * @returns {Costs}
   */
  costsOf(eventName, threadName) {
    const { events } = this.data;
    const event = events.find(({ name }) => name === eventName) ?? events[0];
    const thread = event.threads.find(({ name }) => name === threadName) ?? event.threads[0];
    if (thread === this.costs?.thread) return this.costs;
    return new Costs(this.data, this.frames, event, thread);
  }

  makeGraph() {
    const graph = new FlameGraph(this.costs.tree, this.address);
    graph.alsoChange = (node) => this.changesFor(node);
    const hadFocus = this.flame.contains(document.activeElement);
    this.flame.replaceChildren(...graph.parts);
    if (hadFocus) graph.viewport.focus({ preventScroll: true });
    return graph;
  }

  makeTable() {
    const table = new FunctionTable(this.costs, this.address);
    this.panes.replaceChildren(table.section, this.details.section);
    return table;
  }

  /** Shows the figures, and the threads that there are to choose. */
  describe() {
    const { event, thread } = this.costs;
    this.summary.replaceChildren(...profileFigures(this.costs));
    const options = event.threads.map(({ name, total }) => {
      const text = name ? `${name} · ${formatShare(total, event.threads[0].total)}` : "All threads";
      return element("option", { value: name }, text);
    });
    this.threadChoice.replaceChildren(...options);
    this.threadChoice.hidden = options.length < 2;
    this.threadChoice.value = thread.name;
    this.eventChoice.selectedIndex = this.data.events.indexOf(event);
  }

  listen() {
    for (const choice of [this.eventChoice, this.threadChoice]) {
      choice.addEventListener("change", () => {
        const path = this.costs.tree.pathTo(this.graph.zoomed);
        this.address.go(this.switchTo(this.eventChoice.value, this.threadChoice.value, path));
      });
    }
    this.panes.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest("tr");
      if (row instanceof HTMLElement) this.follow(row);
    });
    this.panes.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * The changes that lead to other costs, zoomed to the same stack if they have it.
   * @param {string} event
   * @param {string} thread
   * @param {Frame[]} path
   * @returns {Changes}
   */
  switchTo(event, thread, path) {
    const { tree, thread: found } = this.costsOf(event, thread);
    return { event, thread: found.name, zoom: tree.keyOf(tree.follow(path)) };
  }

  /**
   * A click on a frame chooses its function, and under --per-thread its thread too.
   * @param {number} node
   * @returns {Changes}
   */
  changesFor(node) {
    const { tree, records, event } = this.costs;
    const { id, key } = tree.frameOf(node);
    const [top, ...below] = tree.pathTo(node);
    const isInThread =
      top?.kind === "thread" && event.threads.some(({ name }) => name === top.name);
    this.details.expand(false);
    return {
      function: records.has(id) ? key : "",
      ...(isInThread ? this.switchTo(this.eventChoice.value, top.name, below) : {}),
    };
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
      if (this.table.body.contains(next)) this.follow(next, "arrows");
    } else if (event.key === "Enter") this.follow(row);
    else return;
    event.preventDefault();
  }

  /**
   * Shows the line or the function that a row leads to.
   * @param {HTMLElement} row
   * @param {string} series
   */
  follow(row, series = "") {
    const line = document.getElementById(row.dataset.line ?? "");
    line?.closest("details")?.setAttribute("open", "");
    line?.focus();
    if (!row.dataset.function) return;
    const wasInDetails = this.details.section.contains(row);
    this.open(Number(row.dataset.function), series);
    // The row may be gone by now, and the keyboard must not lose its place.
    const marked = /** @type {HTMLElement} */ (this.table.body.querySelector("[aria-current]"));
    (wasInDetails ? this.details.section : marked).focus({ preventScroll: true });
  }

  /**
   * @param {number} id
   * @param {string} series
   */
  open(id, series) {
    this.details.expand(true);
    this.address.go({ function: this.frames[id].key, ...this.graph.reveal(id) }, series);
  }

  show() {
    const { address, frames, search } = this;
    const costs = this.costsOf(address.get("event"), address.get("thread"));
    if (costs !== this.costs) {
      this.costs = costs;
      this.graph = this.makeGraph();
      this.table = this.makeTable();
      this.describe();
    }
    search.show();
    const matches = search.matches(frames);
    const key = address.get("function");
    const chosen = frames.findIndex((frame) => frame.key === key);
    this.graph.show(matches, chosen);
    this.details.show(costs, this.table.show(matches, chosen));
    this.details.section.classList.toggle("chosen", chosen >= 0);
  }
}

{
  const container = document.getElementById("profile");
  if (container) new ProfilePage(container);
}
