// A card that says what the name under the pointer or the focus is.

import { NAME } from "./marks.js";
import { all, api, base, element, failure, file, latest, onKey, tree, xref } from "./page.js";

const STEPS_SHOWN = 6;
const COMMENT_LETTERS = 600;

/**
 * @typedef {{ path: string, line: number, text: string }} Site
 * @typedef {{ id: string, qualified: string, kind: string, signature: string, comment: string, definitions: Site[], declarations: Site[] }} Symbol
 * @typedef {{ symbols: Symbol[], certain: boolean, overload: Partial<Symbol> | null, fitting: string[] }} Resolved
 */

/**
 * Where a reader may want to go from a symbol.
 * @param {Symbol} symbol
 */
function actions({ id, kind, definitions, declarations }) {
  const [site] = [...definitions, ...declarations];
  const query = new URLSearchParams({ tree, id });
  const links = [
    [definitions.length > 0 ? "Definition" : "Declaration", site && `${xref(tree, site.path)}#${site.line}`],
    ["References", `${base}/symbol?${query}#references`],
    ["Callers", /^(function|method)$/.test(kind) && `${base}/calls?${query}&show=callers`],
    ["Hierarchy", /^(class|struct|interface|method|record)$/.test(kind) && `${base}/symbol?${query}#hierarchy`],
  ];
  return links.flatMap(([label, href]) => (href ? [element("a", { href }, `${label}`)] : []));
}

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
    element("pre", { className: kind === "record" ? "" : "signature" }, code),
    element("p", { className: "comment" }, comment.length > COMMENT_LETTERS ? `${comment.slice(0, COMMENT_LETTERS)}…` : comment),
    element("p", { className: "chips" }, ...actions({ ...symbols[0], ...overload })),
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
    const content = await api("resolve", { ...file, line, column, brief: "true" }, signal).then(
      (resolved) => (resolved.symbols.length > 0 ? describe(resolved) : []),
      (error) => [failure(error, update)],
    );
    if (content.length === 0 || signal.aborted) return;
    card.replaceChildren(...content);
    card.hidden = false;
    const fitsBelow = box.bottom + card.offsetHeight < innerHeight;
    card.style.left = `${scrollX + Math.max(0, Math.min(box.left, innerWidth - card.offsetWidth - 24))}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom : box.top - card.offsetHeight)}px`;
  });
  for (const type of ["mouseover", "focusin"]) {
    document.addEventListener(type, (event) => {
      const target = /** @type {Element} */ (event.target);
      if (card.contains(target)) return update.cancel();
      link = target.closest(type === "focusin" ? `${NAME}:focus-visible` : NAME);
      update();
    });
  }
  onKey("Escape", () => !card.hidden && (card.hidden = true));
  onKey("m", () => !card.hidden && all(".chips a", card)[0]?.focus());
}
