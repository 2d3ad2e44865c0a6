// The file's outline as a tree, and the scopes around the line at the top of the window.

import { keep } from "./back.js";
import { linesInView } from "./lines.js";
import { all, api, counted, element, failure, file, input, onKey } from "./page.js";

/** A list is drawn this many rows at a time, as it is scrolled. */
const BATCH = 300;
/** A class with more members starts closed. */
const OPEN_MEMBERS = 1000;
const MOST_SCOPES = 4;

/**
 * @typedef {{ name: string, qualified: string, kind: string, role: string, line: number, first_line: number, last_line: number }} OutlineSymbol
 * @typedef {{ symbol: OutlineSymbol, members: Branch[] }} Branch
 */

const TYPE = /^(class|struct|union|enum|interface|multiclass|defset)$/;

/** Whether each branch that the reader has opened or closed is open, by its line. */
const toggled = new Map(keep("outline", /** @returns {[number, boolean][]} */ () => [...toggled]));

/** @param {OutlineSymbol} symbol */
const link = ({ name, line, kind, qualified }) =>
  element("a", { href: `#${line}`, title: `${kind} ${qualified}` }, element("span", {}, name), " ", element("small", {}, kind));

/**
 * A symbol goes under the type that spans it. A member that is defined outside its class goes under that too.
 * @param {OutlineSymbol[]} symbols
 */
function nest(symbols) {
  /** @type {Branch[][]} */
  const [top, around] = [[], []];
  /** @type {Map<string, Branch>} */
  const types = new Map();
  /** @param {OutlineSymbol} member */
  function classOf({ name, qualified, line }) {
    const owner = qualified.slice(0, -name.length - 2);
    const symbol = { name: owner.split("::").pop() ?? "", qualified: owner, kind: "", role: "definition", line, first_line: line, last_line: line };
    if (!types.has(owner)) types.set(owner, top[top.push({ symbol, members: [] }) - 1]);
    return types.get(owner);
  }
  /** @param {OutlineSymbol[]} some */
  const tally = (some) => some.reduce((counts, { qualified }) => counts.set(qualified, (counts.get(qualified) ?? 0) + 1), new Map());
  const [defined, declared] = ["definition", "declaration"].map((wanted) => tally(symbols.filter(({ role }) => role === wanted)));
  for (const symbol of symbols) {
    // A declaration is listed only for what the file does not define, and never for a type.
    const isForward = symbol.role !== "definition" && (TYPE.test(symbol.kind) || defined.get(symbol.qualified) >= declared.get(symbol.qualified));
    if (symbol.kind === "namespace" || isForward) continue;
    while (around.length > 0 && !isWithin(symbol, around[around.length - 1].symbol)) around.pop();
    const isMember = /^(method|field)$/.test(symbol.kind) && symbol.qualified !== symbol.name;
    const branch = { symbol, members: [] };
    ((around.at(-1) ?? (isMember ? classOf(symbol) : undefined))?.members ?? top).push(branch);
    if (!TYPE.test(symbol.kind)) continue;
    around.push(branch);
    types.set(symbol.qualified, branch);
  }
  return top;
}

/**
 * @param {OutlineSymbol} inner
 * @param {OutlineSymbol} outer
 */
const isWithin = (inner, outer) =>
  inner.line < outer.last_line || (inner.line === outer.last_line && (inner.kind === "enumerator" || inner.qualified.startsWith(`${outer.qualified}::`)));

/**
 * Those of `branches` that have `text` in their names, or in those of their members.
 * @param {Branch[]} branches
 * @param {string} text
 * @returns {Branch[]}
 */
const filtered = (branches, text) =>
  branches.flatMap(({ symbol, members }) => {
    const kept = filtered(members, text);
    return kept.length > 0 || (text.includes("::") ? symbol.qualified : symbol.name).toLowerCase().includes(text) ? [{ symbol, members: kept }] : [];
  });

/**
 * @param {Branch} branch
 * @param {boolean} isFiltered
 */
function row({ symbol, members }, isFiltered) {
  const item = element("li", {}, link(symbol));
  if (members.length === 0) return item;
  item.className = "branch";
  const button = element("button", { ariaLabel: `The ${counted(members.length)} members of ${symbol.name}` });
  /** @param {boolean} isOpen */
  const show = (isOpen) => {
    button.ariaExpanded = `${isOpen}`;
    item.querySelector("ul")?.remove();
    if (isOpen) item.append(list(members, isFiltered));
  };
  button.onclick = () => show(toggled.set(symbol.line, button.ariaExpanded !== "true").get(symbol.line) ?? false);
  item.prepend(button);
  show(isFiltered || (toggled.get(symbol.line) ?? (symbol.kind !== "enum" && members.length <= OPEN_MEMBERS)));
  return item;
}

/**
 * @param {Branch[]} branches
 * @param {boolean} isFiltered
 */
function list(branches, isFiltered) {
  const made = element("ul");
  const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && grow());
  function grow() {
    observer.disconnect();
    const drawn = made.children.length;
    made.append(...branches.slice(drawn, drawn + BATCH).map((branch) => row(branch, isFiltered)));
    if (drawn + BATCH < branches.length) observer.observe(made.children[drawn + BATCH - 1]);
  }
  grow();
  return made;
}

/** @param {OutlineSymbol[]} symbols */
function stick(symbols) {
  const [scopes] = all("#scopes");
  if (!scopes) return;
  const [line] = linesInView();
  const links = symbols.filter((symbol) => symbol.line < line && line < symbol.last_line).slice(-MOST_SCOPES).map(link);
  scopes.replaceChildren(...(links.length > 0 ? [element("div", {}, ...links)] : []));
}

async function load() {
  const [[outline], filter] = [all("#outline"), input("outline-filter")];
  try {
    /** @type {{ symbols: OutlineSymbol[] }} */
    const { symbols } = await api("outline", file);
    const [tree, spanning] = [nest(symbols), symbols.filter((symbol) => symbol.last_line > symbol.line + 1)];
    const draw = () => {
      const text = filter.value.trim().toLowerCase();
      const branches = text ? filtered(tree, text) : tree;
      outline.replaceChildren(branches.length > 0 ? list(branches, text !== "") : element("p", {}, text ? "No name has this in it." : "This file defines nothing."));
    };
    filter.hidden = tree.length === 0;
    filter.addEventListener("input", draw);
    addEventListener("scroll", () => stick(spanning), { passive: true });
    draw();
    stick(spanning);
  } catch (error) {
    outline.replaceChildren(failure(error, load));
  }
}

export function startOutline() {
  const [[contents], filter] = [all("#contents"), input("outline-filter")];
  // Above the code, it would leave little room for that.
  if (matchMedia("(width < 900px)").matches) contents.removeAttribute("open");
  filter.value = keep("outline filter", () => filter.value) ?? "";
  filter.addEventListener("keydown", ({ key }) => key === "Enter" && all("#outline li:not(.branch) > a")[0]?.click());
  onKey("o", () => (contents.setAttribute("open", ""), filter.select()));
  return load();
}
