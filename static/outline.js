// The file's outline, and the scopes around the line at the top of the window.

import { all, api, element, file, input, notice } from "./page.js";

const MOST_SHOWN = 400;
const MOST_SCOPES = 4;

/** @typedef {{ name: string, qualified: string, kind: string, role: string, line: number, first_line: number, last_line: number }} OutlineSymbol */

/**
 * @param {OutlineSymbol} symbol
 * @param {string} label
 */
const link = ({ line, kind, qualified }, label) =>
  element("a", { href: `#${line}`, title: `${kind} ${qualified}` }, element("small", {}, kind), " ", label);

/** @param {OutlineSymbol[]} symbols */
function list(symbols) {
  const filter = input("outline-filter").value.toLowerCase();
  const wanted = symbols.filter(({ qualified, kind }) => qualified.toLowerCase().includes(filter) && (filter || !/^(enumerator|field|namespace)$/.test(kind)));
  const rest = wanted.length > MOST_SHOWN ? [element("p", {}, `${wanted.length - MOST_SHOWN} more; type to narrow them`)] : [];
  all("#outline")[0].replaceChildren(...wanted.slice(0, MOST_SHOWN).map((symbol) => link(symbol, symbol.name)), ...rest);
}

/** @param {OutlineSymbol[]} symbols */
function stick(symbols) {
  const [[scopes], [first]] = [all("#scopes"), all("#src > pre")];
  if (!first) return;
  const lineHeight = parseFloat(getComputedStyle(first).lineHeight);
  const line = 1 + (scopes.getBoundingClientRect().top - first.getBoundingClientRect().top) / lineHeight;
  const around = symbols.filter((symbol) => symbol.line < line && line < symbol.last_line).slice(-MOST_SCOPES);
  const links = around.map((symbol) => link(symbol, symbol.name));
  scopes.replaceChildren(...(links.length > 0 ? [element("div", {}, ...links)] : []));
}

export async function startOutline() {
  const [bar] = all(".bar");
  new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
  try {
    /** @type {{ symbols: OutlineSymbol[] }} */
    const { symbols } = await api("outline", file);
    const spanning = symbols.filter((symbol) => symbol.last_line > symbol.line + 1);
    input("outline-filter").hidden = symbols.length === 0;
    input("outline-filter").addEventListener("input", () => list(symbols));
    input("outline-filter").addEventListener("keydown", ({ key }) => key === "Enter" && all("#outline a")[0]?.click());
    addEventListener("scroll", () => stick(spanning), { passive: true });
    list(symbols);
    stick(spanning);
  } catch (error) {
    all("#outline")[0]?.append(notice(error));
  }
}
