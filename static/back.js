// Going back shows a page as it was left: its scroll, the keyboard's place and what was open.

import { all, isPlain } from "./page.js";

const REMEMBERED_PAGES = 40;

/** @type {[string, Record<string, unknown>][]} */
const pages = JSON.parse(sessionStorage.getItem("pages") ?? "[]");
const left = pages.find(([id]) => id === history.state?.id)?.[1];

/** Whether the reader has been on this very step of the history before. */
export const isReturn = left !== undefined;

/** @type {Map<string, () => unknown>} */
const parts = new Map();

/**
 * Has `read` asked for a part of the page's state when it is left, and gives what that was last time.
 * @template Part
 * @param {string} name
 * @param {() => Part} read
 */
export function keep(name, read) {
  parts.set(name, read);
  return /** @type {Part | undefined} */ (left?.[name]);
}

/** Gives the present step of the history a name, unless it has one. */
export function nameStep() {
  if (!history.state?.id) history.replaceState({ id: `${Date.now()}.${Math.random()}` }, "");
}

/** Notes the page's state, for the present step of the history. */
export function leave() {
  const id = history.state?.id;
  const state = Object.fromEntries([...parts].map(([name, read]) => [name, read()]));
  /** @type {typeof pages} */
  const others = JSON.parse(sessionStorage.getItem("pages") ?? "[]");
  const kept = [...others.filter(([other]) => other !== id), [id, state]].slice(-REMEMBERED_PAGES);
  sessionStorage.setItem("pages", JSON.stringify(kept));
}

/** @param {string} href */
const linksTo = (href) => all(`main a[href="${CSS.escape(href)}"]`);

const open = keep("open", () => all("main details").map((details) => details.hasAttribute("open")));
const scrolled = keep("panels", () => all("main .panel, #outline").map((panel) => panel.scrollTop));
const scroll = keep("scroll", () => [scrollX, scrollY]);
const focus = keep("focus", () => {
  const link = document.activeElement;
  const href = link?.closest("main") && link.getAttribute("href");
  return link && href && { href, index: linksTo(href).findIndex((other) => other === link), focusVisible: link.matches(":focus-visible") };
});

export function startBack() {
  nameStep();
  addEventListener("hashchange", nameStep);
  addEventListener("pagehide", leave);
  // Moving within a page, or opening a row of it, is no step of the history.
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest('a[href^="#"], a.toggle');
    if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || !isPlain(event)) return;
    event.preventDefault();
    location.replace(link.href);
  });
}

/**
 * Puts the page back as it was, once the parts that are `restoring` themselves have their size.
 * @param {Promise<unknown>[]} restoring
 */
export async function goBack(restoring) {
  if (!scroll) return;
  all("main details").forEach((details, index) => details.toggleAttribute("open", open?.[index] ?? details.hasAttribute("open")));
  scrollTo(scroll[0], scroll[1]);
  await Promise.all(restoring);
  scrollTo(scroll[0], scroll[1]);
  all("main .panel, #outline").forEach((panel, index) => (panel.scrollTop = scrolled?.[index] ?? 0));
  if (!focus) return;
  const options = { preventScroll: true, focusVisible: focus.focusVisible };
  linksTo(focus.href)[focus.index]?.focus(options);
}
