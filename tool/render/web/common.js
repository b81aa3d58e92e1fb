// What the scripts share. They are classic scripts in one scope, as an SVG cannot load modules.

/**
 * Makes an HTML element, in a page or inside an SVG. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/**
 * The JSON that a container carries in its script element.
 * @param {Element} container
 * @returns {unknown}
 */
function embedded(container) {
  return JSON.parse(container.querySelector("script")?.textContent ?? "null");
}

const countFormat = new Intl.NumberFormat("en-US");

/** @param {number} count */
function formatCount(count) {
  return countFormat.format(count);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.005 ? "<0.01%" : `${percent.toFixed(2)}%`;
}

/** @param {number} calls */
function formatCalls(calls) {
  return `${formatCount(calls)} call${calls === 1 ? "" : "s"}`;
}

/** @param {string} path */
function lastStep(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {number} delta */
function formatDelta(delta) {
  return (delta > 0 ? "+" : "") + formatCount(delta);
}

/**
 * @param {number} before
 * @param {number} after
 */
function formatChange(before, after) {
  if (before === after) return "unchanged";
  const sign = after > before ? "+" : "-";
  const share = formatShare(Math.abs(after - before), before);
  const relative = !before ? "new" : !after ? "gone" : share[0] === "<" ? share : sign + share;
  return `${formatDelta(after - before)} (${relative})`;
}
