// A search within the file. The server answers it, so it covers lines that are not loaded.

import { anchor, currentLine, pick } from "./lines.js";
import { all, api, file, latest, onKey } from "./page.js";

/** @typedef {{ line: number, text: string, ranges: number[][], bytes_before: number }} Hit */

/** @type {Hit[]} */
let hits = [];

/**
 * The place of a line's character numbered `offset`.
 * @param {Element} number
 * @param {number} offset
 * @returns {[Node, number]}
 */
function place(number, offset) {
  const walker = document.createTreeWalker(number.parentNode ?? number, NodeFilter.SHOW_TEXT);
  walker.currentNode = number.lastChild ?? number;
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (node.parentElement?.closest(".blame")) continue;
    if (offset <= node.length) return [node, offset];
    offset -= node.length;
  }
  return [number, 0];
}

function paint() {
  const highlight = new Highlight();
  const loaded = new Map(all("#src :is(.l, .hl)").map((number) => [Number(number.textContent), number]));
  for (const { line, text, ranges, bytes_before } of hits) {
    const number = loaded.get(line);
    if (!number) continue;
    /** @param {number} bytes */
    const characters = (bytes) => bytes_before + new TextDecoder().decode(new TextEncoder().encode(text).slice(0, bytes)).length;
    for (const [start, end] of ranges) {
      const range = new Range();
      range.setStart(...place(number, characters(start)));
      range.setEnd(...place(number, characters(end)));
      highlight.add(range);
    }
  }
  CSS.highlights.set("hit", highlight);
}

const box = () => /** @type {HTMLInputElement} */ (all("#find input")[0]);
const status = () => all("#find output")[0];

/** @param {AbortSignal} [signal] */
async function search(signal) {
  const q = box().value.trim();
  const { lines, total_lines: total } = q ? await api("hits", { ...file, q }, signal) : { lines: [], total_lines: 0 };
  hits = lines;
  const part = hits.length < total ? ` the first ${hits.length}` : "";
  status().textContent = q ? `${total} ${total === 1 ? "line" : "lines"}; n and b step through${part}` : "";
  paint();
}

/** @param {number} step */
function go(step) {
  const next = step > 0 ? hits.findIndex(({ line }) => line > currentLine()) : hits.findLastIndex(({ line }) => line < currentLine());
  const index = next >= 0 ? next : step > 0 ? 0 : hits.length - 1;
  if (hits.length === 0) return false;
  status().textContent = `${index + 1} of ${hits.length}`;
  return pick(hits[index].line).then(() => /** @type {HTMLElement | null} */ (anchor(hits[index].line))?.focus());
}

/** @param {unknown} error */
const fail = (error) => void (status().textContent = error instanceof Error ? error.message : "");

/** @param {string} query */
export function findInFile(query) {
  box().value = query;
  return search().catch(fail);
}

export function startHits() {
  const [carriedTo, carried] = JSON.parse(sessionStorage.getItem("hits") ?? "[]");
  if (carriedTo === location.pathname && carried) findInFile(carried);
  box().addEventListener("input", latest(120, search, fail));
  all("#find")[0].addEventListener("submit", (event) => {
    event.preventDefault();
    search().then(() => void go(1), fail);
  });
  all("#src")[0].addEventListener("grown", () => hits.length > 0 && paint());
  onKey("f", () => box().select());
  onKey("n", () => go(1));
  onKey("b", () => go(-1));
}
