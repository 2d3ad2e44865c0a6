// Results as the query is typed, and the keys that walk them.

import { complete } from "./completion.js";
import { all, api, element, input, latest, notice, onKey, piece } from "./page.js";

const CONTEXT_LINES = 3;
const form = /** @type {HTMLFormElement} */ (document.getElementById("search"));
const query = input("query");
const main = all("main")[0];

/** The address of the page that the server sent, and of the results that have taken its place. */
const loaded = location.pathname + location.search;
let shown = loaded;

function parameters() {
  const entries = [...new FormData(form)].map(([name, value]) => [name, `${value}`]);
  return entries.filter(([, value]) => value.trim() !== "");
}

/** @param {AbortSignal} signal */
async function showResults(signal) {
  const address = `${form.getAttribute("action")}?${new URLSearchParams(parameters())}`;
  main.ariaBusy = "true";
  const html = await (await fetch(address, { signal })).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  // One run of typing is one step of the history.
  history[shown === loaded ? "pushState" : "replaceState"](null, "", address);
  shown = address;
  document.title = page.title;
  all(".bar").forEach((bar) => bar.remove());
  main.replaceChildren(...all("main > *", page));
  main.ariaBusy = "false";
  scrollTo(0, 0);
  addButtons();
}

function addButtons() {
  for (const line of all("a.s")) {
    const button = element("button", { className: "context", ariaLabel: "More lines", title: "More lines", tabIndex: -1 });
    button.onclick = () => showContext(line);
    line.before(button);
  }
}

/** @param {HTMLElement} hit */
async function showContext(hit) {
  const { pathname, hash } = /** @type {HTMLAnchorElement} */ (hit);
  const radius = Number((hit.dataset.radius = `${Number(hit.dataset.radius ?? 0) * 2 + CONTEXT_LINES}`));
  const line = Number(hash.slice(1));
  const first = Math.max(1, line - radius);
  const box = element("div", { className: "around source" });
  box.append(await piece(`${pathname}?lines=${first}&count=${line + radius + 1 - first}`).catch(notice));
  for (const link of all("a", box)) {
    link.setAttribute("href", link.getAttribute("href")?.replace(/^(?=[?#])/, pathname) ?? "");
    link.classList.toggle("picked", link.getAttribute("name") === `${line}`);
    link.removeAttribute("name");
  }
  let end = /** @type {Element} */ (hit);
  while (end.tagName !== "BR" && end.nextElementSibling) end = end.nextElementSibling;
  if (end.nextElementSibling?.matches(".around")) end.nextElementSibling.remove();
  end.after(box);
}

/** @param {number} step */
function walk(step) {
  const stops = all("a.s, #dirlist a, #choice td:first-child a, #revisions td:nth-child(5) a, .trees td:first-child a");
  const at = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  stops[Math.max(0, Math.min(stops.length - 1, at + step))]?.focus();
  return stops.length > 0;
}

export function startSearch() {
  const search = latest(120, showResults, (error) => {
    main.replaceChildren(notice(error));
    main.ariaBusy = "false";
  });
  const update = () => (query.value.trim().length > 1 ? search() : search.cancel());
  query.addEventListener("input", update);
  form.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && update());
  form.addEventListener("submit", search.cancel);
  addEventListener("popstate", () => {
    // Only results differ by their query string; elsewhere it is a line or a permalink that changed.
    const here = location.pathname + location.search;
    const isSearch = [here, shown].some((address) => address.startsWith(`${form.getAttribute("action")}?`));
    if (isSearch && here !== shown) location.reload();
  });

  /** @param {{ term: string, kind: string }} completion */
  const choice = ({ term, kind }) => ({
    label: term,
    note: kind,
    choose() {
      query.value = query.value.replace(/\S*$/, () => term);
      update();
    },
  });
  const trees = () => parameters().flatMap(([name, value]) => (name === "project" ? [["tree", value]] : []));
  complete(query, async (signal) => (await api("complete", [["q", query.value], ...trees()], signal)).completions.map(choice), -1);

  // The file that a hit leads to shows all its hits.
  main.addEventListener("click", ({ target }) => {
    const link = /** @type {HTMLElement} */ (target).closest("#results a, #more a");
    if (link instanceof HTMLAnchorElement) sessionStorage.setItem("hits", JSON.stringify([link.pathname, query.value]));
  });
  addButtons();
  onKey("/", () => query.select());
  onKey("j", () => walk(1));
  onKey("k", () => walk(-1));
  onKey("e", () => (document.activeElement?.matches("a.s") ?? false) && showContext(/** @type {HTMLElement} */ (document.activeElement)));
}
