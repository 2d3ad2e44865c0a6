// Lists of hits: their exact count, the lines around each, and the keys that walk them.

import { keep } from "./back.js";
import { all, element, failure, latest, onKey, piece } from "./page.js";

const CONTEXT_LINES = 3;

const hits = () => /** @type {HTMLAnchorElement[]} */ (all("a.s"));

/** The first page comes with what is known so far. This puts in the exact total and facets. */
const count = latest(200, async (signal) => {
  const [link] = /** @type {HTMLAnchorElement[]} */ (all("#count"));
  if (!link) return;
  link.textContent = "counting…";
  const page = await piece(link.href, signal);
  for (const id of ["total", "facets"]) document.getElementById(id)?.replaceWith(page.getElementById(id) ?? "");
}, () => all("#count").forEach((link) => (link.textContent = "the count failed, so try again")));

/** Adds to results that have just come. */
export function finishResults() {
  count();
  for (const hit of hits()) {
    const button = element("button", { className: "context", ariaLabel: "Show more lines around this one", title: "Show more lines around this one (e)", tabIndex: -1 }, "+");
    button.onclick = () => widen(hit);
    hit.before(button);
  }
}

/** @param {HTMLAnchorElement} hit */
const widen = (hit) => showContext(hit, Number(hit.dataset.radius ?? 0) * 2 + CONTEXT_LINES);

/**
 * @param {HTMLAnchorElement} hit
 * @param {number} radius How many lines to show on each side. With none, they are hidden again.
 */
async function showContext(hit, radius) {
  const { pathname, hash } = hit;
  const line = Number(hash.slice(1));
  const first = Math.max(1, line - radius);
  const hide = element("button", { className: "link", onclick: () => showContext(hit, 0) }, "Hide");
  const box = element("div", { className: "around source" }, hide);
  hit.dataset.radius = `${radius}`;
  if (radius > 0) {
    const lines = piece(`${pathname}?lines=${first}&count=${line + radius + 1 - first}`).then((page) => all("pre", page));
    box.append(...(await lines.catch((error) => [failure(error, () => showContext(hit, radius))])));
  }
  for (const link of all("a", box)) {
    link.setAttribute("href", link.getAttribute("href")?.replace(/^(?=[?#])/, pathname) ?? "");
    link.classList.toggle("picked", link.getAttribute("name") === `${line}`);
    link.removeAttribute("name");
  }
  let end = /** @type {Element} */ (hit);
  while (end.tagName !== "BR" && end.nextElementSibling) end = end.nextElementSibling;
  if (end.nextElementSibling?.matches(".around")) end.nextElementSibling.remove();
  if (radius > 0) end.after(box);
}

/** @param {number} step */
function walk(step) {
  const stops = all("a.s, #leads .target:not(:has(+ .con)) > a, #dirlist a, #choice td:first-child a, #revisions td:nth-child(5) a, .trees td:first-child > :first-child");
  const at = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  stops[Math.max(0, Math.min(stops.length - 1, at + step))]?.focus();
  return stops.length > 0;
}

/** @returns {Promise<unknown>} It settles once the lines that were open before are again. */
export function startResults() {
  // The file that a hit leads to shows all its hits.
  document.addEventListener("click", ({ target }) => {
    const link = /** @type {HTMLElement} */ (target).closest("a");
    const list = link?.closest("#results, #more");
    if (link && list instanceof HTMLElement && !link.closest("#leads")) sessionStorage.setItem("hits", JSON.stringify({ path: link.pathname, ...list.dataset }));
  });
  finishResults();
  onKey("j", () => walk(1));
  onKey("k", () => walk(-1));
  onKey("e", () => (document.activeElement?.matches("a.s") ?? false) && widen(/** @type {HTMLAnchorElement} */ (document.activeElement)));
  const opened = keep("context", () => hits().flatMap((hit, index) => (Number(hit.dataset.radius) ? [[index, Number(hit.dataset.radius)]] : [])));
  return Promise.all((opened ?? []).map(([index, radius]) => hits()[index] && showContext(hits()[index], radius)));
}
