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

/**
 * The address of a file.
 * @param {string} tree
 * @param {string} path
 */
export const xref = (tree, path) => `${base}/xref/${`${tree}/${path}`.split("/").map(encodeURIComponent).join("/")}`;

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
export const request = (address, signal) =>
  fetch(address, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server could not be reached.");
  });

/**
 * @param {string} route
 * @param {Record<string, string> | string[][]} parameters
 * @param {AbortSignal} [signal]
 */
export async function api(route, parameters, signal) {
  const reply = await request(`${base}/api/v2/${route}?${new URLSearchParams(parameters)}`, signal);
  const json = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(json.error ? `${json.error[0].toUpperCase()}${json.error.slice(1)}.` : failed(reply));
  return json;
}

/** @param {Response} reply */
export const failed = (reply) => `The server answered with status ${reply.status}.`;

/**
 * A page, or a piece of one. The server has escaped all text in it.
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
export async function piece(address, signal) {
  const reply = await request(address, signal);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (reply.ok) return page;
  throw new Error(page.querySelector(".notice")?.textContent ?? failed(reply));
}

/**
 * Says that something could not be loaded, with a button that tries again.
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  const button = element("button", { type: "button", onclick: retry }, "Try again");
  return element("p", { className: "notice error", role: "alert" }, error instanceof Error ? error.message : "", " ", button);
}

let toastTimer = 0;

/**
 * Shows a remark for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  const [box] = all("#toast");
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}

/** @param {number} number */
export const counted = (number) => number.toLocaleString("en");

/**
 * Whether a click asks for no new tab or window.
 * @param {MouseEvent} event
 */
export const isPlain = (event) => !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey;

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
  if (target.matches("input:not([type=radio], [type=checkbox]), select")) {
    if (event.key === "Escape" && !event.defaultPrevented && !target.closest("dialog")) {
      event.preventDefault();
      target.blur();
    }
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey) {
    if (keys.get(event.key)?.some((action) => action() !== false)) event.preventDefault();
  }
});
