// A card that says what the name under the pointer or the focus is.

import { NAME } from "./marks.js";
import { all, api, base, element, file, latest, onKey, tree } from "./page.js";

const STEPS_SHOWN = 6;
const COMMENT_LETTERS = 600;

/**
 * @typedef {{ path: string, line: number, text: string }} Site
 * @typedef {{ id: string, qualified: string, kind: string, signature: string, comment: string, definitions: Site[] }} Symbol
 * @typedef {{ symbols: Symbol[], certain: boolean, overload: Partial<Symbol> | null, fitting: string[] }} Resolved
 */

/** @param {Resolved} resolved */
function describe({ symbols, certain, overload, fitting }) {
  const { id, qualified, kind, signature, comment, definitions } = { ...symbols[0], ...overload };
  const doubt = !certain ? ", a guess" : fitting.length > 1 ? `, one of ${fitting.length} overloads` : "";
  /** @param {Site} site */
  const step = (site) => `${site.path.split("/").pop()}:${site.line}  ${site.text.trim()}`;
  const code = kind === "record" ? definitions.slice(0, STEPS_SHOWN).map(step).join("\n") : signature;
  const href = `${base}/symbol?${new URLSearchParams({ tree, id })}`;
  return [
    element("p", {}, element("a", { href }, element("code", {}, qualified)), " ", element("i", { className: "tag" }, kind + doubt)),
    element("pre", {}, code),
    element("p", { className: "comment" }, comment.length > COMMENT_LETTERS ? `${comment.slice(0, COMMENT_LETTERS)}…` : comment),
  ];
}

export function startHover() {
  const card = element("aside", { id: "hover", className: "card", hidden: true, ariaLabel: "About this name" });
  all("main")[0].append(card);
  /** @type {Element | null} */
  let link = null;
  const update = latest(300, async (signal) => {
    card.hidden = true;
    const [line, column] = new URLSearchParams(link?.getAttribute("href") ?? "").get("at")?.split(".") ?? [];
    if (!link) return;
    const box = link.getBoundingClientRect();
    const resolved = await api("resolve", { ...file, line, column, brief: "true" }, signal);
    if (resolved.symbols.length === 0) return;
    card.replaceChildren(...describe(resolved));
    card.hidden = false;
    const fitsBelow = box.bottom + card.offsetHeight < innerHeight;
    card.style.left = `${scrollX + Math.max(0, Math.min(box.left, innerWidth - card.offsetWidth - 24))}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom : box.top - card.offsetHeight)}px`;
  });
  for (const type of ["mouseover", "focusin"]) {
    document.addEventListener(type, (event) => {
      const target = /** @type {Element} */ (event.target);
      link = target.closest(NAME);
      if (card.contains(target)) update.cancel();
      else update();
    });
  }
  onKey("Escape", () => (card.hidden = true));
}
