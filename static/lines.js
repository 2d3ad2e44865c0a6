// The lines of a source view: fetching them as they are seen, and picking a range.

import { all, api, file, input, notice, onKey, piece } from "./page.js";

const CHUNK_LINES = 200;
const source = /** @type {HTMLElement} */ (document.getElementById("src"));

/** @type {Map<HTMLElement, Promise<void>>} */
const loading = new Map();
let picked = [0, 0];

/** @param {number} line */
export const anchor = (line) => source.querySelector(`a[name="${line}"]`);

/** The first line that is picked, or 0. */
export const currentLine = () => picked[0];

/** @param {HTMLElement | undefined} chunk */
async function load(chunk) {
  if (!chunk?.dataset.lines) return;
  const fill = async () => {
    const lines = await piece(`?lines=${chunk.dataset.lines}&${source.dataset.query}`).catch(notice);
    chunk.replaceChildren(...(lines instanceof DocumentFragment ? all("pre", lines)[0].childNodes : [lines]));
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
 * @param {ScrollLogicalPosition} block
 */
export async function pick(first, last = first, block = "center") {
  picked = [first, last];
  const hash = first === last ? `#${first}` : `#${first}-${last}`;
  history.replaceState(null, "", hash);
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("[data-keeps-line]"))) link.hash = hash;
  await load(chunkOf(first));
  paint();
  anchor(first)?.scrollIntoView({ block });
}

async function followAddress() {
  const name = decodeURIComponent(location.hash.slice(1)) || new URLSearchParams(location.search).get("fi");
  const [, first, last] = name?.match(/^L?(\d+)(?:-L?(\d+))?$/) ?? [];
  if (first) return pick(Number(first), Number(last ?? first));
  if (!name || !document.getElementById("side")) return;
  /** @type {{ symbols: import("./outline.js").OutlineSymbol[] }} */
  const { symbols } = await api("outline", file);
  const named = symbols.filter((symbol) => symbol.name === name);
  const symbol = named.find(({ role }) => role === "definition") ?? named[0];
  if (symbol) await pick(symbol.line);
}

export function startLines() {
  followAddress();
  addEventListener("hashchange", followAddress);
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
    pick(Math.min(line, other), Math.max(line, other), "nearest");
  });
  /** @param {number} line */
  const step = async (line) => {
    await load(chunkOf(line));
    /** @type {HTMLElement | null} */ (anchor(line))?.focus({ preventScroll: true });
    if (anchor(line)) await pick(line, line, "nearest");
  };
  onKey("j", () => step(picked[1] + 1));
  onKey("k", () => step(picked[0] - 1));
  onKey("y", () => {
    const link = document.getElementById("permalink");
    if (link instanceof HTMLAnchorElement) history.replaceState(null, "", link.href);
  });
  onKey("p", () => {
    const link = anchor(picked[0])?.nextElementSibling?.querySelector(".before");
    if (link instanceof HTMLAnchorElement) link.click();
  });
  onKey("o", () => input("outline-filter")?.select());
}
