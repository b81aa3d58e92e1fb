// The functions and other frames of a document, and how their names are shown.

/**
 * @typedef {object} ListedFrame
 * @property {string} name
 * @property {string} [label] the name, shortened
 * @property {string} object
 * @property {"inlined" | "thread"} [kind]
 * @property {[object: number, file: number]} [paths] indices in a page's `paths`
 */

/**
 * `id` is its index, and `key` names it in an address.
 * @typedef {ListedFrame & {id: number, label: string, key: string}} Frame
 */

/**
 * @param {ListedFrame[]} listed
 * @returns {Frame[]}
 */
function indexFrames(listed) {
  /** @type {Map<string, number>} */
  const namesakes = new Map();
  return listed.map((frame, id) => {
    const label = frame.label ?? frame.name;
    const nth = (namesakes.get(label) ?? 0) + 1;
    namesakes.set(label, nth);
    return { ...frame, id, label, key: nth > 1 ? `${label}~${nth}` : label };
  });
}

/**
 * A name's brackets and `::`, each with the depth of the brackets around it.
 * @param {string} name
 */
function* nameTokens(name) {
  const tokens = /\boperator(?:\(\)|[<>=-]+)|->|([<(])|([>)])|::(?![<{])/g;
  let depth = 0;
  for (const { 0: text, 1: opens, 2: closes, index } of name.matchAll(tokens)) {
    if (closes && depth) depth--;
    yield { text, index, depth };
    if (opens) depth++;
  }
}

/**
 * The length of the modules and types that a name starts with, as `a::B<c::D>::` in `a::B<c::D>::f`.
 * @param {string} name
 */
function qualifierLength(name) {
  let length = 0;
  for (const { text, index, depth } of nameTokens(name)) {
    if (text === "::" && depth === 0) length = index + text.length;
  }
  return length;
}

/**
 * A name without what is in some kinds of bracket: `Box::add` for `Box<T>::add(int)` and "<(".
 * Those that start a name or a word are part of it, as in `<T as Trait>::f` and `f (a.py:3)`.
 * @param {string} name
 * @param {string} brackets
 */
function withoutBrackets(name, brackets) {
  let kept = "";
  let from = 0;
  let opened = 0;
  for (const { text, index, depth } of nameTokens(name)) {
    if (depth > 0) continue;
    if (text === "<" || text === "(") {
      const startsWord = text === "(" && /[ :]/.test(name[index - 1]);
      opened = brackets.includes(text) && !startsWord ? index : 0;
    } else if ((text === ">" || text === ")") && opened) {
      kept += name.slice(from, opened);
      from = index + 1;
      opened = 0;
    }
  }
  return kept + name.slice(from);
}

/**
 * Shortens a frame's label toward so many characters, dropping what says least first.
 * @param {Frame} frame
 * @param {number} characters
 */
function fitLabel({ label, object, kind }, characters) {
  const isAddress = /^0x[0-9a-f]+$/.test(label) && object;
  // Italics say that it is inlined too, where there is no room for the word.
  const remark = isAddress ? ` in ${object}` : kind === "inlined" ? " (inlined)" : "";
  if (label.length + remark.length <= characters) return label + remark;
  const cuts = [
    /\b[a-z_]\w*::(?=\w+(<…>)?::|[A-Z])/, // a module or namespace
    / as [\w:]+(<…>)?(?=>)/, // a Rust trait
    /^(?!operator)[\w:]+(<…>)?[*&]* (?=[\w:]+[<(])/, // what a template returns
    /^(<[^<>]*(<…>[^<>]*)*>|[\w{}# ]+(<…>)?)::(?![<{])/, // the type
  ];
  let fitted = label;
  for (const cut of cuts) {
    while (fitted.length > characters && cut.test(fitted)) fitted = fitted.replace(cut, "");
  }
  return fitted;
}
