// A history's page. In the address, `benchmark` and `commit` are the step that is open, and `search`
// is a part of the names to show. The data is the JSON of `irgrind history`.

/**
 * @typedef {{commit: string, date: string, author: string, subject: string, error: string | null}}
 *   HistoryCommit
 * @typedef {{name: string, first: number, last: number, drift: number, counts: (number | null)[]}}
 *   HistoryMetric
 * @typedef {{base: number, candidate: number}} CountPair
 * @typedef {CountPair & {commit: string, previous: string, status: string, metric: string,
 *   reasons: string[], notes: string[], functions: (CountPair & {name: string})[]}} HistoryStep
 * @typedef {{name: string, judged_by: string | null, drifted: string | null, failures: number, failure: string | null,
 *   steps: HistoryStep[], metrics: HistoryMetric[]}} HistoryBenchmark
 * @typedef {{commits: HistoryCommit[], missing: number, benchmarks: HistoryBenchmark[]}} HistoryData
 */

/** @param {HistoryStep | undefined} step */
function isBreak(step) {
  return step?.status === "break";
}

/** @param {HistoryStep} step */
function stepTone(step) {
  return isBreak(step) ? "warn" : step.status === "regressed" ? "bad" : "good";
}

/** @param {HistoryMetric} metric */
function isFlat({ counts, first }) {
  return counts.every((count) => count === null || count === first);
}

/** @param {CountPair} pair */
function formatPercent({ base, candidate }) {
  return formatChange(base, candidate).replace(/.*\((.*)\)/, "$1");
}

/**
 * A sentence, whose further lines are set as they are.
 * @param {string} text
 * @param {string} tone
 */
function sentence(text, tone = "") {
  const [first, ...rest] = text.split("\n");
  const lead = element("p", { class: tone }, first);
  return rest.length ? [lead, element("pre", {}, rest.join("\n"))] : [lead];
}

/** @param {HistoryStep["functions"]} functions */
function stepFunctions(functions) {
  const titles = ["Function", "Delta", "Change"].map((title, column) =>
    element("th", column ? { class: "number" } : {}, title),
  );
  const rows = functions.map((row) => {
    const delta = row.candidate - row.base;
    const number = { class: `number ${delta > 0 ? "bad" : "good"}` };
    return element(
      "tr",
      { title: `${formatCount(row.base)} → ${formatCount(row.candidate)}` },
      element("td", { class: "name" }, row.name),
      element("td", number, formatDelta(delta)),
      element("td", number, formatPercent(row)),
    );
  });
  const head = element("thead", {}, element("tr", {}, ...titles));
  return element("table", {}, head, element("tbody", {}, ...rows));
}

/** A benchmark's charts and steps, which are made once it is near the window. */
class HistoryCard {
  /**
   * @param {HistoryBenchmark} benchmark
   * @param {HistoryPage} page
   */
  constructor(benchmark, page) {
    this.benchmark = benchmark;
    this.page = page;
    /** @type {HistoryChart[] | undefined} */
    this.charts = undefined;
    /** @type {Map<HistoryStep, HTMLElement>} */
    this.rows = new Map();
    this.explanation = element("div", { class: "explanation" });
    const heading = element("header", {}, element("h2", {}, benchmark.name), ...this.figures());
    this.element = element("section", { class: "waiting" }, heading);
  }

  figures() {
    const { metrics, judged_by: judged, drifted, steps } = this.benchmark;
    const metric = metrics.find(({ name }) => name === judged) ?? metrics[0];
    if (!metric) return [];
    const { first: base, last, drift } = metric;
    const change = steps.some(isBreak) ? "has a break" : formatPercent({ base, candidate: last });
    const title = "The sum of the changes that each passed";
    const crept = drift ? formatPercent({ base, candidate: base + drift }) : "0%";
    return [
      element("span", { class: "strong", title: metric.name }, change),
      element("span", { class: drifted ? "bad strong" : "dim", title }, `drift ${crept}`),
    ];
  }

  /** @param {HistoryStep} step */
  toggle(step) {
    const { address } = this.page;
    const isOpen = this.rows.get(step)?.ariaExpanded === "true";
    address.go({
      benchmark: isOpen ? "" : this.benchmark.name,
      commit: isOpen ? "" : step.commit.slice(0, 10),
    });
  }

  /** @param {HistoryStep} step */
  row(step) {
    const change = isBreak(step) ? "break" : formatPercent(step);
    const row = element(
      "button",
      { type: "button", class: "step", "aria-expanded": "false" },
      element("b", { class: stepTone(step) }, change),
      element("code", {}, step.commit.slice(0, 10)),
      element("span", {}, this.page.commitOf(step.commit).subject),
    );
    row.addEventListener("click", () => this.toggle(step));
    this.rows.set(step, row);
    return row;
  }

  fill() {
    if (this.charts) return;
    const { metrics, steps, failures, failure } = this.benchmark;
    const { commits } = this.page.data;
    const placed = new Map(steps.map((step) => [this.page.placeOf(step.commit), step]));
    const toggle = (/** @type {HistoryStep} */ step) => this.toggle(step);
    this.charts = metrics.map((metric) => new HistoryChart(metric, commits, placed, toggle));
    const failed = `It failed at ${formatCount(failures)} of the commits, last with: ${failure}`;
    const flat = this.charts.slice(1).filter(({ metric }) => isFlat(metric));
    const names = flat.map(({ metric }) => metric.name).join(", ");
    const title = element("summary", { class: "dim" }, `Unchanged: ${names}`);
    this.element.classList.remove("waiting");
    this.element.append(
      ...this.charts.filter((chart) => !flat.includes(chart)).map((chart) => chart.element),
      ...(flat.length
        ? [element("details", {}, title, ...flat.map((chart) => chart.element))]
        : []),
      ...(failures ? sentence(failed, "warn") : []),
      element("div", { class: "steps" }, ...steps.map((step) => this.row(step))),
    );
  }

  /** @param {HistoryStep} step */
  explain(step) {
    const { author, date } = this.page.commitOf(step.commit);
    const skipped = this.page.placeOf(step.commit) - this.page.placeOf(step.previous) - 1;
    const doubt = `It may as well be a commit just before, of which ${skipped} could not be counted.`;
    const ends = `${step.previous.slice(0, 10)} ${step.commit.slice(0, 10)}`;
    const command = element("code", {}, `irgrind bisect ${ends}`);
    this.explanation.replaceChildren(
      ...sentence(`${author}, ${date}`, "dim"),
      ...sentence(`${formatCount(step.base)} → ${formatCount(step.candidate)} ${step.metric}`),
      ...step.reasons.flatMap((reason) => sentence(String(reason))),
      ...[...step.notes, ...(skipped ? [doubt] : [])].flatMap((note) =>
        sentence(`${note}`, "warn"),
      ),
      ...(step.functions.length ? [stepFunctions(step.functions)] : []),
      ...(step.status === "regressed"
        ? [element("p", { class: "dim" }, command, " has the call path and the lines.")]
        : []),
    );
  }

  /** @param {string} commit the start of the open step's id; "" for none */
  open(commit) {
    const step = this.benchmark.steps.find((one) => commit && one.commit.startsWith(commit));
    if (step) this.fill();
    for (const chart of this.charts ?? []) chart.choose(step);
    for (const [one, row] of this.rows) row.ariaExpanded = String(one === step);
    this.explanation.remove();
    if (!step) return;
    this.explain(step);
    this.rows.get(step)?.after(this.explanation);
    this.explanation.scrollIntoView({ block: "nearest" });
  }
}

class HistoryPage {
  /** @param {HTMLElement} container */
  constructor(container) {
    this.data = /** @type {HistoryData} */ (embedded(container));
    this.places = new Map(this.data.commits.map(({ commit }, place) => [commit, place]));
    this.address = new Address(() => this.show());
    this.search = new Search(this.address, () => {});
    this.search.input.placeholder = this.search.input.ariaLabel = "Search benchmarks";
    this.search.alsoChanges = { benchmark: "", commit: "" };
    addControls(this.search.element);

    this.cards = this.data.benchmarks.map((benchmark) => new HistoryCard(benchmark, this));
    const cards = new Map(this.cards.map((card) => [/** @type {Element} */ (card.element), card]));
    const observer = new IntersectionObserver(
      (entries) => {
        for (const entry of entries) if (entry.isIntersecting) cards.get(entry.target)?.fill();
      },
      { root: document, rootMargin: "100%" },
    );
    for (const card of cards.keys()) observer.observe(card);
    container.append(...cards.keys());
    container.before(...this.uncounted());
    this.show();
  }

  /** @param {string} id */
  placeOf(id) {
    return this.places.get(id) ?? 0;
  }

  /** @param {string} id */
  commitOf(id) {
    return this.data.commits[this.placeOf(id)];
  }

  uncounted() {
    const lines = this.data.commits.flatMap(({ commit, subject, error }) =>
      error ? sentence(`${commit.slice(0, 10)} ${subject}\n${error}`) : [],
    );
    if (this.data.missing) {
      lines.push(...sentence(`The store lacks ${formatCount(this.data.missing)} of the commits.`));
    }
    const title = element("summary", {}, "Why some commits were not counted");
    return lines.length ? [element("details", { class: "caveat" }, title, ...lines)] : [];
  }

  show() {
    this.search.show();
    const matches = textMatcher(this.search.query, this.search.isPattern);
    for (const card of this.cards) card.element.hidden = !matches?.(card.benchmark.name);
    for (const card of this.cards) {
      const isChosen = card.benchmark.name === this.address.get("benchmark");
      card.open(isChosen ? this.address.get("commit") : "");
    }
  }
}

{
  const container = document.getElementById("history");
  if (container) new HistoryPage(container);
}
