// One metric of one benchmark over the commits. The scale is in percent of its first count.

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Round numbers that divide the range into a few parts.
 * @param {number} low
 * @param {number} high
 */
function ticksBetween(low, high) {
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) =>
    Number(((first + i) * step).toPrecision(10)),
  );
}

const CHART = { height: 150, left: 46, right: 10, top: 12, bottom: 22, leastSpan: 0.5 };

class HistoryChart {
  /**
   * @param {HistoryMetric} metric
   * @param {HistoryCommit[]} commits
   * @param {Map<number, HistoryStep>} steps by the commit's place
   * @param {(step: HistoryStep) => void} onChoose
   */
  constructor(metric, commits, steps, onChoose) {
    this.metric = metric;
    this.commits = commits;
    this.steps = steps;
    this.width = 0;
    /** @type {HistoryStep | undefined} */
    this.chosen = undefined;
    this.cursor = shape("path", { class: "cursor" });
    this.picture = shape("svg", { role: "img", "aria-label": `${metric.name} by commit` });
    this.readout = element("p", { class: "readout" });
    this.element = element("figure", {}, this.picture, this.readout);

    // A count that starts at 0 has no percentages.
    this.values = metric.counts.map((count) =>
      count === null || !metric.first ? count : (100 * count) / metric.first - 100,
    );
    const known = this.values.filter((value) => value !== null);
    const low = known.reduce((a, b) => Math.min(a, b));
    const high = known.reduce((a, b) => Math.max(a, b));
    const margin = Math.max(0, CHART.leastSpan - (high - low)) / 2 + (high - low) / 20;
    this.low = low - margin;
    this.high = high + margin;

    new ResizeObserver(() => this.draw()).observe(this.element);
    this.element.addEventListener("pointermove", (event) => this.read(this.placeAt(event)));
    this.element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.read(undefined);
    });
    this.element.addEventListener("click", (event) => {
      const place = this.placeAt(event);
      const step = steps.get(place);
      if (step) onChoose(step);
      else this.read(place);
    });
    this.read(undefined);
  }

  /** @param {number} place */
  x(place) {
    const room = this.width - CHART.left - CHART.right;
    return CHART.left + (room * (place + 0.5)) / this.commits.length;
  }

  /** @param {number} value */
  y(value) {
    const room = CHART.height - CHART.top - CHART.bottom;
    return CHART.top + (room * (this.high - value)) / (this.high - this.low);
  }

  /**
   * The commit under the pointer, or that of a step which is within a fingertip of it.
   * @param {MouseEvent} event
   */
  placeAt(event) {
    const x = event.clientX - this.picture.getBoundingClientRect().left;
    const distance = (/** @type {number} */ place) => Math.abs(this.x(place) - x);
    const [near] = [...this.steps.keys()].sort((a, b) => distance(a) - distance(b));
    if (near !== undefined && distance(near) < 8) return near;
    const place = Math.round((x - this.x(0)) / (this.x(1) - this.x(0)));
    return Math.max(0, Math.min(this.commits.length - 1, place));
  }

  /**
   * Says what was counted there; without a place, at the chosen step or over all.
   * @param {number | undefined} pointed
   */
  read(pointed) {
    const place = pointed ?? [...this.steps].find(([, step]) => step === this.chosen)?.[0];
    const { name, first, last, counts } = this.metric;
    const bottom = CHART.height - CHART.bottom;
    this.cursor.setAttribute("d", place === undefined ? "" : `M${this.x(place)} 0V${bottom}`);
    if (place === undefined) {
      this.readout.replaceChildren(
        element("b", {}, name),
        ` ${formatCount(first)} → ${formatCount(last)}`,
      );
      return;
    }
    const { commit, subject } = this.commits[place];
    const count = counts[place];
    this.readout.replaceChildren(
      element("b", {}, name),
      ` ${count === null ? "not counted" : formatCount(count)} at `,
      element("code", {}, commit.slice(0, 10)),
      ` ${subject}`,
    );
  }

  /** @param {HistoryStep | undefined} step */
  choose(step) {
    this.chosen = step;
    this.read(undefined);
  }

  /** A count holds until the next commit. The line stops at a break, and where there is none. */
  line() {
    const half = (this.x(1) - this.x(0)) / 2;
    let path = "";
    this.values.forEach((value, place) => {
      if (value === null) return;
      const x = this.x(place);
      const y = this.y(value).toFixed(1);
      const joins = (this.values[place - 1] ?? null) !== null && !isBreak(this.steps.get(place));
      const goesOn = (this.values[place + 1] ?? null) !== null;
      path += joins ? `V${y}` : `M${(place ? x : x - half).toFixed(1)} ${y}`;
      path += `H${(goesOn ? this.x(place + 1) : x + half).toFixed(1)}`;
    });
    return shape("path", { class: "line", d: path });
  }

  axes() {
    const unit = this.metric.first ? "%" : "";
    const right = this.width - CHART.right;
    const parts = ticksBetween(this.low, this.high).flatMap((tick) => [
      shape("path", {
        class: tick ? "grid" : "zero",
        d: `M${CHART.left} ${this.y(tick)}H${right}`,
      }),
      shape(
        "text",
        { x: CHART.left - 6, y: this.y(tick) + 4, "text-anchor": "end" },
        `${formatDelta(tick)}${unit}`,
      ),
    ]);
    const dates = Math.min(this.commits.length, Math.max(2, Math.floor(this.width / 170)));
    for (let i = 0; i < dates; i++) {
      const place = i && Math.round((i * (this.commits.length - 1)) / (dates - 1));
      const anchor = !i ? "start" : i === dates - 1 ? "end" : "middle";
      const x = { start: CHART.left, middle: this.x(place), end: right }[anchor];
      const position = { x, y: CHART.height - 5, "text-anchor": anchor };
      parts.push(shape("text", position, this.commits[place].date));
    }
    return parts;
  }

  gaps() {
    const width = this.x(1) - this.x(0);
    const height = CHART.height - CHART.top - CHART.bottom;
    const bands = this.values.map((value, place) =>
      value === null
        ? `M${this.x(place) - width / 2} ${CHART.top}h${width}v${height}h${-width}z`
        : "",
    );
    return shape("path", { class: "gap", d: bands.join("") });
  }

  marks() {
    return [...this.steps].flatMap(([place, step]) => {
      const value = this.values[place];
      if (value === null || (!isBreak(step) && value === this.values[place - 1])) return [];
      const x = this.x(place);
      const d = isBreak(step)
        ? `M${x} ${CHART.top}V${CHART.height - CHART.bottom}`
        : `M${x} ${this.y(value)}${step.status === "regressed" ? "m0-6l6 10h-12" : "m0 6l6-10h-12"}z`;
      return [shape("path", { class: `mark ${stepTone(step)}`, d })];
    });
  }

  draw() {
    this.width = this.element.clientWidth;
    if (!this.width) return;
    this.picture.replaceChildren(
      this.gaps(),
      ...this.axes(),
      this.cursor,
      this.line(),
      ...this.marks(),
    );
    this.read(undefined);
  }
}
