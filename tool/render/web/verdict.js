// A gate's page. In the address, `benchmark` is the one in view, and each graph's keys end in `:`
// and its benchmark's name.

/**
 * @typedef {object} Explanation
 * @property {HTMLElement} heading
 * @property {Element} [container] of its graph
 * @property {FlameGraph} [graph] once that has been near the window
 */

/**
 * An element's text, with nothing shortened.
 * @param {Element} holder
 */
function wholeText(holder) {
  return holder.querySelector("abbr")?.title ?? holder.textContent;
}

class VerdictPage {
  /** @param {HTMLElement} verdict */
  constructor(verdict) {
    /** @type {Map<string, Explanation>} by benchmark */
    this.explanations = new Map();
    this.address = new Address(() => this.show());
    this.search = new Search(this.address, (step) => this.goToMatch(step));
    this.benchmark = "";

    let name = "";
    for (const part of verdict.querySelectorAll("h3, .flame")) {
      if (part instanceof HTMLHeadingElement) {
        name = part.textContent;
        this.explanations.set(name, { heading: part });
      } else this.drawWhenNear(name, part);
    }
    if (verdict.querySelector(".flame")) addControls(this.search.element);
    for (const cell of verdict.querySelectorAll(":is(h2, summary) + table td.name")) {
      this.link(cell);
    }
    this.show();
  }

  /**
   * A suite may have a thousand graphs.
   * @param {string} name
   * @param {Element} container
   */
  drawWhenNear(name, container) {
    /** @type {Explanation} */ (this.explanations.get(name)).container = container;
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.graphOf(name);
      },
      { root: document, rootMargin: "200%" },
    );
    observer.observe(container);
  }

  /** @param {string} name */
  graphOf(name) {
    const explanation = this.explanations.get(name);
    if (explanation?.container && !explanation.graph) {
      const graph = new FlameGraph(embeddedTree(explanation.container), this.address, `:${name}`);
      graph.alsoChange = () => {
        this.benchmark = name; // it is in view already
        return { benchmark: name };
      };
      explanation.container.append(...graph.parts);
      graph.show(this.search.matches(graph.tree.frames));
      explanation.graph = graph;
    }
    return explanation?.graph;
  }

  /**
   * Makes a benchmark in a section's table lead to its explanation.
   * @param {Element} cell
   */
  link(cell) {
    const label = wholeText(cell).replace(/ \(not pinned\)$/, "");
    const benchmark = this.explanations.has(label) ? label : label.replace(/, by [^,]+$/, "");
    if (!this.explanations.has(benchmark)) return;
    const href = `#${new URLSearchParams({ benchmark })}`;
    const anchor = element("a", { href }, cell.textContent);
    anchor.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.address.go({ benchmark });
      this.scrollTo(benchmark);
    });
    cell.replaceChildren(anchor);
  }

  /** @param {string} name */
  scrollTo(name) {
    const heading = this.explanations.get(name)?.heading;
    heading?.closest("details")?.setAttribute("open", "");
    this.graphOf(name);
    heading?.scrollIntoView();
  }

  /**
   * Each step leads to the widest match of another benchmark.
   * @param {number} step
   */
  goToMatch(step) {
    const having = [...this.explanations].filter(([, { container }]) => {
      const listed = container ? /** @type {SoleGraph} */ (embedded(container)).frames : [];
      return this.search.matches(indexFrames(listed))?.includes(true);
    });
    const [benchmark = ""] = itemAt(having, step) ?? [];
    const graph = this.graphOf(benchmark);
    if (!graph) return;
    const zoom = graph.tree.keyOf(graph.found()[0] ?? 0);
    this.address.go({ benchmark, ...graph.own({ zoom }) }, "match");
  }

  show() {
    const benchmark = this.address.get("benchmark");
    this.search.show();
    for (const [name, { heading, graph }] of this.explanations) {
      heading.ariaCurrent = name === benchmark ? "true" : null;
      graph?.show(this.search.matches(graph.tree.frames));
    }
    if (benchmark !== this.benchmark) this.scrollTo(benchmark);
    this.benchmark = benchmark;
  }
}

{
  const verdict = document.getElementById("verdict");
  if (verdict) new VerdictPage(verdict);
}
