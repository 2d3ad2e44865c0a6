// The lines of a source view: fetching them as they are seen, and picking a range.

import { isReturn, keep } from "./back.js";
import { all, api, counted, failure, file, onKey, piece, toast } from "./page.js";

const CHUNK_LINES = 200;
const source = /** @type {HTMLElement} */ (document.getElementById("src"));

/** @type {Map<HTMLElement, Promise<void>>} */
const loading = new Map();
let picked = [0, 0];

/** @param {number} line */
export const anchor = (line) => source.querySelector(`a[name="${line}"]`);

/** The first line that is picked, or 0. */
export const currentLine = () => picked[0];

/** The first line and the last that the window shows. */
export function linesInView() {
  const [first] = all(":scope > pre", source);
  const [top, height] = [first.getBoundingClientRect().top, parseFloat(getComputedStyle(first).lineHeight)];
  const edges = [all("#scopes")[0].getBoundingClientRect().top, innerHeight];
  return edges.map((edge) => Math.max(1, 1 + Math.floor((edge - top) / height)));
}

/** @param {HTMLElement | undefined} chunk */
async function load(chunk) {
  if (!chunk?.dataset.lines) return;
  const retry = () => (loading.delete(chunk), load(chunk));
  const fill = async () => {
    const lines = piece(`?lines=${chunk.dataset.lines}&${source.dataset.query}`).then((page) => [...all("pre", page)[0].childNodes]);
    chunk.replaceChildren(...(await lines.catch((error) => [failure(error, retry)])));
    source.dispatchEvent(new Event("grown"));
  };
  if (!loading.has(chunk)) loading.set(chunk, fill());
  await loading.get(chunk);
}

/** @param {number} line */
const chunkOf = (line) => all(":scope > pre", source)[Math.floor((line - 1) / CHUNK_LINES)];

function paint() {
  all(".picked", source).forEach((number) => number.classList.remove("picked"));
  const [first, last] = picked;
  const near = last - first < CHUNK_LINES ? [chunkOf(first), chunkOf(last)] : [source];
  for (const number of near.flatMap((chunk) => (chunk ? all(".l, .hl", chunk) : []))) {
    number.classList.toggle("picked", first <= Number(number.textContent) && Number(number.textContent) <= last);
  }
}

/**
 * @param {number} first
 * @param {number} last
 * @param {ScrollLogicalPosition | null} block Where to scroll it to, if anywhere.
 */
export async function pick(first, last = first, block = "center") {
  picked = [first, last];
  const hash = first === last ? `#${first}` : `#${first}-${last}`;
  history.replaceState(history.state, "", hash);
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("[data-keeps-line]"))) link.hash = hash;
  await load(chunkOf(first));
  paint();
  if (block) (anchor(first) ?? chunkOf(first))?.scrollIntoView({ block });
}

/**
 * Picks a line, a range or a symbol, and says so if the file has no such thing.
 * @param {string} wanted
 * @param {ScrollLogicalPosition | null} block
 */
async function goTo(wanted, block = "center") {
  const [, from, to = from] = wanted.match(/^[L:]?(\d+)(?:-L?(\d+))?$/) ?? [];
  if (from) {
    const [count, asked] = [Number(source.dataset.count), [Number(from), Number(to)]];
    const [first, last] = [Math.min(...asked), Math.max(...asked)].map((line) => Math.max(1, Math.min(count, line)));
    if (Math.max(...asked) > count) toast(`There is no line ${counted(Math.max(...asked))}: the file ends at line ${counted(count)}.`);
    else if (asked[0] > asked[1]) toast(`The range was backwards, so lines ${first} to ${last} are picked.`);
    return pick(first, last, block);
  }
  /** @type {{ symbols: import("./outline.js").OutlineSymbol[] }} */
  const { symbols } = document.getElementById("side") ? await api("outline", file) : { symbols: [] };
  const named = symbols.filter((symbol) => symbol.name === wanted);
  const symbol = named.find(({ role }) => role === "definition") ?? named[0];
  return symbol ? pick(symbol.line, symbol.line, block) : toast(`This file has no line or symbol “${wanted}”.`);
}

/** @param {ScrollLogicalPosition | null} block */
async function followAddress(block) {
  const wanted = new URLSearchParams(`at=${location.hash.slice(1).replaceAll("+", "%2B")}`).get("at") || new URLSearchParams(location.search).get("fi");
  if (wanted) await goTo(wanted, block).catch((error) => toast(error.message));
}

/** Copies the address of the picked lines, at this very commit if the tree has history. */
async function copyLink() {
  const address = /** @type {HTMLAnchorElement | null} */ (document.getElementById("permalink"))?.href ?? location.href;
  try {
    await navigator.clipboard.writeText(address);
    toast("The link is copied.");
  } catch {
    // A page that came over plain HTTP may not write to the clipboard.
    prompt("Copy this link:", address);
  }
}

function startKeys() {
  /** @param {number} line */
  const step = async (line) => {
    await load(chunkOf(line));
    /** @type {HTMLElement | null} */ (anchor(line))?.focus({ preventScroll: true });
    if (anchor(line)) await pick(line, line, "nearest");
  };
  const isShown = () => source.isConnected;
  onKey("j", () => isShown() && step(picked[0] ? picked[1] + 1 : linesInView()[0]));
  onKey("k", () => isShown() && step(picked[0] ? picked[0] - 1 : linesInView()[0]));
  onKey("c", () => isShown() && copyLink());
  onKey("g", () => /** @type {HTMLInputElement | undefined} */ (all("#go input")[0])?.select());
  onKey("y", () => {
    const link = document.getElementById("permalink");
    if (link instanceof HTMLAnchorElement) history.replaceState(history.state, "", link.href);
  });
  onKey("p", () => {
    const link = anchor(picked[0])?.nextElementSibling?.querySelector(".before");
    if (link instanceof HTMLAnchorElement) link.click();
  });
}

/** @returns {Promise<unknown>} It settles once the lines that were in view before are there. */
export function startLines() {
  const [bar] = all(".bar");
  const { style } = document.documentElement;
  const measure = new ResizeObserver(() => {
    style.setProperty("--bar", `${bar.offsetHeight}px`);
    style.setProperty("--window", `${document.documentElement.clientWidth}px`);
  });
  [bar, document.documentElement].forEach((box) => measure.observe(box));

  followAddress(isReturn ? null : "center");
  addEventListener("hashchange", () => followAddress("center"));
  source.addEventListener("grown", paint);
  /** @param {IntersectionObserverEntry[]} entries */
  const loadSeen = (entries) => entries.forEach((entry) => entry.isIntersecting && load(/** @type {HTMLElement} */ (entry.target)));
  const observer = new IntersectionObserver(loadSeen, { rootMargin: "1500px" });
  all("[data-lines]", source).forEach((chunk) => observer.observe(chunk));

  source.addEventListener("click", (event) => {
    const number = /** @type {HTMLElement} */ (event.target).closest(".l, .hl");
    if (!number) return;
    event.preventDefault();
    const line = Number(number.textContent);
    const other = event.shiftKey && picked[0] ? picked[0] : line;
    pick(Math.min(line, other), Math.max(line, other), null);
  });
  all("#copy")[0].addEventListener("click", copyLink);
  all("#go")[0].addEventListener("submit", (event) => {
    event.preventDefault();
    const [box] = /** @type {HTMLInputElement[]} */ (all("#go input"));
    if (box.value.trim()) goTo(box.value.replace(/[\s,]/g, "")).catch((error) => toast(error.message));
    box.value = "";
    box.blur();
  });
  startKeys();
  const seen = keep("lines", () => (source.isConnected ? linesInView() : []));
  return Promise.all((seen ?? []).map((line) => load(chunkOf(line))));
}
