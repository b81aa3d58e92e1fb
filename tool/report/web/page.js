// Starts a page: its theme switch, its flame graphs and, where it has one, its function table.

{
  const root = document.documentElement;
  const theme = element("button", { type: "button", id: "theme" }, "Light / dark");
  theme.addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  });
  document.querySelector("header")?.append(theme);

  const graphs = Array.from(
    /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".flame")),
    (container) => new FlameGraph(container, /** @type {FlameData} */ (embedded(container))),
  );

  const functions = document.getElementById("functions");
  if (functions) {
    new FunctionBrowser(functions, /** @type {FunctionData} */ (embedded(functions)), graphs[0]);
  }
}
