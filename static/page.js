// What every script needs of the page and the server.

export const { base = "", tree = "", path = "" } = document.body.dataset;

/** Names the content of the file that the page shows, which a sync may since have replaced. */
export const file = { tree, path, v: new URLSearchParams(document.getElementById("src")?.dataset.query).get("v") ?? "" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) =>
  /** @type {Found[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} route
 * @param {Record<string, string> | string[][]} parameters
 * @param {AbortSignal} [signal]
 */
export async function api(route, parameters, signal) {
  const reply = await fetch(`${base}/api/v2/${route}?${new URLSearchParams(parameters)}`, { signal });
  const json = await reply.json();
  if (!reply.ok) throw new Error(json.error);
  return json;
}

/**
 * The HTML of a piece of a page. The server has escaped all text in it.
 * @param {string} address
 */
export async function piece(address) {
  const reply = await fetch(address);
  const html = await reply.text();
  if (reply.ok) return document.createRange().createContextualFragment(html);
  const page = new DOMParser().parseFromString(html, "text/html");
  throw new Error(page.querySelector(".notice")?.textContent ?? reply.statusText);
}

/** @param {unknown} error */
export const notice = (error) =>
  element("p", { className: "notice error", role: "alert" }, error instanceof Error ? error.message : "");

/**
 * Runs `work` once calls pause, and drops any run that a later call overtakes.
 * @param {number} milliseconds
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {(error: unknown) => void} fail
 */
export function latest(milliseconds, work, fail = () => {}) {
  let current = new AbortController();
  const start = () => {
    current.abort();
    const { signal } = (current = new AbortController());
    setTimeout(() => signal.aborted || work(signal).catch((error) => signal.aborted || fail(error)), milliseconds);
  };
  return Object.assign(start, { cancel: () => current.abort() });
}

/** @type {Map<string, (() => unknown)[]>} */
const keys = new Map();

/**
 * Of several actions for one key, the first that does not return false counts.
 * @param {string} key
 * @param {() => unknown} action
 */
export const onKey = (key, action) => keys.set(key, [...(keys.get(key) ?? []), action]);

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.matches("input:not([type=radio]), select")) {
    if (event.key === "Escape" && !event.defaultPrevented && !target.closest("dialog")) {
      event.preventDefault();
      target.blur();
    }
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey) {
    if (keys.get(event.key)?.some((action) => action() !== false)) event.preventDefault();
  }
});
