// Lights up all uses of the name under the pointer, and keeps up to four names lit.

import { findInFile } from "./hits.js";
import { all, onKey } from "./page.js";

export const NAME = '#src a[href^="?at="]';

/** The name that has each colour. */
const names = new Map([["pointed", ""]]);

/** @param {string} colour */
function paint(colour) {
  const highlight = new Highlight();
  for (const link of names.get(colour) ? all(NAME) : []) {
    if (link.textContent !== names.get(colour)) continue;
    const range = new Range();
    range.selectNodeContents(link);
    highlight.add(range);
  }
  CSS.highlights.set(colour, highlight);
}

/**
 * @param {string} colour
 * @param {string} name
 */
function mark(colour, name) {
  if (names.get(colour) === name) return;
  names.set(colour, name);
  paint(colour);
}

export function startMarks() {
  const source = all("#src")[0];
  for (const type of ["mouseover", "focusin"]) {
    source.addEventListener(type, ({ target }) => mark("pointed", /** @type {Element} */ (target).closest(NAME)?.textContent ?? ""));
  }
  source.addEventListener("grown", () => [...names.keys()].forEach(paint));
  for (const key of "1234") {
    onKey(key, () => {
      const name = names.get("pointed") ?? "";
      mark(`mark${key}`, names.get(`mark${key}`) === name ? "" : name);
      // `n` and `b` then step through its uses.
      findInFile(name && `refs:${name}`, true).then(() => CSS.highlights.delete("hit"));
    });
  }
  onKey("5", () => {
    [...names.keys()].forEach((colour) => mark(colour, ""));
    findInFile("", false);
  });
}
