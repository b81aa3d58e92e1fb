// What every page has: a theme switch, names that show in full on a click, and folded rows.

/**
 * Puts controls into the page's header.
 * @param {...HTMLElement} controls
 */
function addControls(...controls) {
  document.querySelector("h1")?.after(element("div", { class: "controls" }, ...controls));
}

/**
 * A shortened name, as name_write_html in table.c makes them.
 * @param {string} brief
 * @param {string} name
 */
function abbreviation(brief, name) {
  return element("abbr", { title: name, tabindex: "0" }, brief);
}

/**
 * A touch screen has no tooltips, so a click exchanges a shortened name and the whole.
 * @param {EventTarget | null} target
 */
function toggleAbbreviation(target) {
  if (!(target instanceof HTMLElement && target.matches("abbr"))) return;
  if (!getSelection()?.isCollapsed) return; // it is being copied
  target.dataset.brief ??= target.textContent;
  target.textContent = target.textContent === target.title ? target.dataset.brief : target.title;
}

/**
 * Makes a row that sums up the hidden ones after it give way to them.
 * @param {Element} row
 */
function makeUnfolding(row) {
  const cell = /** @type {Element} */ (row.querySelector(".name"));
  const button = element("button", { type: "button" }, cell.textContent.replace(/[()]/g, ""));
  button.addEventListener("click", () => {
    for (const next of row.parentElement?.children ?? []) next.removeAttribute("hidden");
    row.remove();
  });
  cell.replaceChildren(button);
}

{
  const root = document.documentElement;
  const theme = element("button", { type: "button", id: "theme", title: "Light or dark" });
  theme.addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  });
  document.querySelector("header")?.append(theme);

  addEventListener("click", ({ target }) => toggleAbbreviation(target));
  addEventListener("keydown", ({ key, target }) => key === "Enter" && toggleAbbreviation(target));
  for (const row of document.querySelectorAll("tr.more")) makeUnfolding(row);
}
