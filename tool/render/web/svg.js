// Where scripts run, replaces the SVG's still picture with the interactive graph.

{
  const svg = document.documentElement;
  const still = /** @type {Element} */ (document.getElementById("still"));
  const [title, ...lines] = Array.from(still.querySelectorAll(".heading"), (t) => t.textContent);
  const graph = element("div", { class: "flame" });
  const heading = element(
    "header",
    {},
    element("h1", {}, title),
    element("p", {}, lines.join(" · ")),
  );
  const host = document.createElementNS(svg.namespaceURI, "foreignObject");
  for (const resized of [svg, host]) {
    resized.setAttribute("width", "100%");
    resized.setAttribute("height", "100%");
  }
  svg.removeAttribute("viewBox");
  host.append(element("div", { class: "standalone" }, heading, graph));
  still.replaceWith(host);
  new FlameGraph(graph, /** @type {FlameData} */ (embedded(svg)));
}
