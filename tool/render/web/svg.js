// Where scripts run, replaces the SVG's still picture with the interactive graph.

{
  const svg = document.documentElement;
  const still = /** @type {Element} */ (document.getElementById("still"));
  const [title, ...lines] = Array.from(still.querySelectorAll(".heading"), (t) => t.textContent);
  const show = () => {
    search.show();
    graph.show(search.matches(graph.tree.frames));
  };
  const address = new Address(show);
  const graph = new FlameGraph(embeddedTree(svg), address);
  const search = new Search(address, (step) => {
    const node = itemAt(graph.found(), step);
    if (node) address.go({ zoom: graph.tree.keyOf(node) }, "match");
  });

  const heading = element("div", {}, element("h1", {}, title), element("p", {}, lines.join(" · ")));
  const header = element("header", {}, heading, search.element);
  const flame = element("div", { class: "flame" }, ...graph.parts);
  const host = document.createElementNS(svg.namespaceURI, "foreignObject");
  for (const resized of [svg, host]) {
    resized.setAttribute("width", "100%");
    resized.setAttribute("height", "100%");
  }
  svg.removeAttribute("viewBox");
  // Without this, a phone lays the file out for a desktop's width.
  svg.append(element("meta", { name: "viewport", content: "width=device-width" }));
  host.append(element("div", { class: "standalone" }, header, flame));
  still.replaceWith(host);
  show();
}
