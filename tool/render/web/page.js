// Starts a page: its theme switch, then a profile's graph and table, or a verdict's graphs.

/**
 * Calls `start` once the element scrolls near the window. A suite may have a thousand graphs.
 * @param {Element} target
 * @param {(target: Element) => unknown} start
 */
function whenNear(target, start) {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      start(target);
    },
    { root: document, rootMargin: "200%" },
  );
  observer.observe(target);
}

/**
 * Makes each benchmark in a section's table lead to its explanation.
 * @param {Element} verdict
 */
function linkBenchmarks(verdict) {
  /** @type {Map<string | null, string>} */
  const anchors = new Map();
  for (const heading of verdict.querySelectorAll("h3")) {
    heading.id = encodeURIComponent(`benchmark-${heading.textContent}`);
    anchors.set(heading.textContent, heading.id);
  }
  for (const cell of verdict.querySelectorAll(":is(h2, summary) + table td.name")) {
    const anchor = anchors.get(cell.textContent.replace(/ \(not pinned\)$/, ""));
    if (anchor) cell.replaceChildren(element("a", { href: `#${anchor}` }, cell.textContent));
  }
}

{
  const root = document.documentElement;
  const theme = element("button", { type: "button", id: "theme" }, "Light / dark");
  theme.addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  });
  document.querySelector("header")?.append(theme);

  /** @param {Element} container */
  const startGraph = (container) =>
    new FlameGraph(container, /** @type {FlameData} */ (embedded(container)));
  const graphs = document.querySelectorAll(".flame");

  const verdict = document.getElementById("verdict");
  if (verdict) {
    linkBenchmarks(verdict);
    for (const graph of graphs) whenNear(graph, startGraph);
  } else {
    const graph = startGraph(graphs[0]);
    const functions = document.getElementById("functions");
    if (functions) {
      new FunctionBrowser(functions, /** @type {FunctionData} */ (embedded(functions)), graph);
    }
  }
}
