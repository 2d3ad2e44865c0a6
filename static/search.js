// The search box: results as the query is typed, completion, and pastes of many lines.

import { leave, nameStep } from "./back.js";
import { complete } from "./completion.js";
import { all, api, failed, failure, input, latest, onKey, request, toast } from "./page.js";
import { finishResults } from "./results.js";

/** No server takes a much longer address. */
const ADDRESS_LENGTH = 60_000;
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

const address = () => `${form.getAttribute("action")}?${new URLSearchParams(parameters())}`;

/** @param {AbortSignal} signal */
async function showResults(signal) {
  // While the reader types, the page must not go straight to a file.
  const live = `${address()}&xrd=1`;
  main.ariaBusy = "true";
  const reply = await request(live, signal);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!page.querySelector("main")) throw new Error(failed(reply));
  // One run of typing is one step of the history.
  if (shown === loaded) leave();
  history[shown === loaded ? "pushState" : "replaceState"](null, "", live);
  nameStep();
  shown = live;
  document.title = page.title;
  document.body.className = page.body.className;
  all(".bar").forEach((bar) => bar.remove());
  main.before(...all(".bar", page));
  main.replaceChildren(...all("main > *", page));
  main.ariaBusy = "false";
  scrollTo(0, 0);
  finishResults();
}

const search = latest(120, showResults, (error) => {
  all("main > .notice.error").forEach((earlier) => earlier.remove());
  main.prepend(failure(error, search));
  main.ariaBusy = "false";
});

const update = () => (query.value.trim().length > 1 ? search() : search.cancel());

/** Where the term ends that the caret is in. */
function termEnd() {
  const caret = query.selectionStart ?? query.value.length;
  return caret + (query.value.slice(caret).match(/^\w*/)?.[0].length ?? 0);
}

/** @param {AbortSignal} signal */
async function completions(signal) {
  const typed = query.value.slice(0, query.selectionStart ?? undefined);
  if (/\s$|^$|⏎/.test(typed)) return [];
  const trees = parameters().flatMap(([name, value]) => (name === "project" ? [["tree", value]] : []));
  const [start, end] = [typed.search(/\S*$/), termEnd()];
  /** @type {{ completions: { term: string, kind: string }[] }} */
  const { completions } = await api("complete", [["q", typed], ...trees], signal);
  return completions.map(({ term, kind }) => ({
    label: term,
    note: kind,
    choose() {
      query.focus();
      query.setRangeText(term, start, end, "end");
      update();
    },
  }));
}

/**
 * A box of one line would lose a paste's line ends, so each becomes a sign that the server knows.
 * @param {ClipboardEvent} event
 */
function pasteLines(event) {
  const lines = (event.clipboardData?.getData("text") ?? "").trim().split(/\s*\n\s*/);
  if (lines.length < 2) return;
  event.preventDefault();
  let room = ADDRESS_LENGTH;
  const fitting = lines.filter((line) => (room -= `${new URLSearchParams({ q: `${line} ⏎ ` })}`.length) > 0);
  if (fitting.length < lines.length) toast(`Only the first ${fitting.length} of ${lines.length} lines fit in one search.`);
  query.setRangeText(fitting.join(" ⏎ "), query.selectionStart ?? 0, query.selectionEnd ?? 0, "end");
  update();
}

export function startSearch() {
  query.addEventListener("input", update);
  query.addEventListener("paste", pasteLines);
  all("#picker")[0]?.addEventListener("change", update);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search.cancel();
    location[shown === loaded ? "assign" : "replace"](address());
  });
  addEventListener("popstate", () => {
    // Only results differ by their query string; elsewhere it is a line or a permalink that changed.
    const here = location.pathname + location.search;
    const isSearch = [here, shown].some((address) => address.startsWith(`${form.getAttribute("action")}?`));
    if (!isSearch || here === shown) return;
    // What is on screen is of the step that was just left, so it must not be noted for this one.
    removeEventListener("pagehide", leave);
    location.reload();
  });
  complete(query, all(".top > :last-child")[0], completions, -1);
  onKey("/", () => query.select());
}
