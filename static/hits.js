// A search within the file. The server answers it, so it covers lines that are not loaded.

import { keep } from "./back.js";
import { anchor, currentLine, linesInView, pick } from "./lines.js";
import { all, api, counted, failure, file, latest, onKey } from "./page.js";

/** @typedef {{ line: number, text: string, ranges: number[][], bytes_before: number }} Hit */

/** @type {Hit[]} */
let hits = [];
/** What they are the hits of, and how many lines that has in all. */
let [answered, total] = ["", 0];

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

const [box, asQuery] = /** @type {HTMLInputElement[]} */ (all("#find input"));
const [status] = all("#find output");

/** @param {AbortSignal} [signal] */
async function search(signal) {
  const parameters = { ...file, q: box.value, literal: `${!asQuery.checked}` };
  if (JSON.stringify(parameters) === answered) return;
  const isBlank = box.value.trim() === "";
  ({ lines: hits, total_lines: total } = isBlank ? { lines: [], total_lines: 0 } : await api("hits", parameters, signal));
  answered = JSON.stringify(parameters);
  status.textContent = isBlank ? "" : summary();
  paint();
}

function summary() {
  const part = hits.length < total ? `, the first ${counted(hits.length)} shown` : "";
  return total === 0 ? "No line" : `${counted(total)} ${total === 1 ? "line" : "lines"}${part}`;
}

/**
 * Goes to the next hit or the one before: from the picked line if it is in view, and else from the view.
 * @param {number} step
 */
function go(step) {
  if (hits.length === 0 || !box.isConnected) return false;
  const [top, bottom] = linesInView();
  const isInView = top <= currentLine() && currentLine() <= bottom;
  const from = isInView ? currentLine() : step > 0 ? top - 1 : bottom + 1;
  const next = step > 0 ? hits.findIndex(({ line }) => line > from) : hits.findLastIndex(({ line }) => line < from);
  const index = next >= 0 ? next : step > 0 ? 0 : hits.length - 1;
  status.textContent = `${counted(index + 1)} of ${summary()}`;
  return pick(hits[index].line).then(() => hits[index].line);
}

/** @param {unknown} error */
function fail(error) {
  status.replaceChildren(failure(error, () => void search().catch(fail)));
}

/**
 * @param {string} text
 * @param {boolean} isQuery
 */
export function findInFile(text, isQuery) {
  [box.value, asQuery.checked] = [text, isQuery];
  // What the reader types next is their own text, unless they ask for a query themselves.
  box.dataset.isLent = "true";
  return search().catch(fail);
}

export function startHits() {
  const before = keep("find", () => ({ text: box.value, isQuery: asQuery.checked }));
  const carried = JSON.parse(sessionStorage.getItem("hits") ?? "{}");
  sessionStorage.removeItem("hits");
  if (before) findInFile(before.text, before.isQuery);
  else if (carried.path === location.pathname) findInFile(carried.text ?? carried.query, carried.text === undefined && carried.query !== "");

  const [form] = all("#find");
  const update = latest(120, search, fail);
  form.addEventListener("input", ({ target }) => {
    if (target === box && box.dataset.isLent) asQuery.checked = false;
    delete box.dataset.isLent;
    update();
  });
  /** @param {number} step */
  const searchAndGo = (step) => search().then(() => void go(step), fail);
  form.addEventListener("submit", (event) => event.preventDefault());
  box.addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && searchAndGo(shiftKey ? -1 : 1));
  for (const button of /** @type {HTMLButtonElement[]} */ (all("#find > button"))) button.onclick = () => searchAndGo(Number(button.value));
  all("#src")[0].addEventListener("grown", () => hits.length > 0 && paint());
  onKey("f", () => box.select());
  for (const [key, step] of Object.entries({ n: 1, b: -1 })) {
    onKey(key, () => {
      const going = go(step);
      return going && going.then((line) => /** @type {HTMLElement | null} */ (anchor(line))?.focus({ preventScroll: true }));
    });
  }
}
