// Menus close on Escape or a click outside, and the menu of trees names what it has picked.

import { all, input } from "./page.js";

function startPicker() {
  const [summary] = all("#picker summary");
  const [everything, ticks] = [input("all-trees"), /** @type {HTMLInputElement[]} */ (all("#picker [name=project]"))];
  function show() {
    const picked = ticks.filter((tick) => tick.checked);
    everything.checked = picked.length === 0;
    summary.textContent = picked.length === 0 ? "All trees" : picked.length === 1 ? picked[0].value : `${picked.length} trees`;
  }
  everything.addEventListener("change", () => ticks.forEach((tick) => (tick.checked = false)));
  summary.parentElement?.addEventListener("change", show);
  // The browser may have put back the ticks of an earlier visit.
  addEventListener("pageshow", show);
  show();
}

export function startMenus() {
  if (document.getElementById("picker")) startPicker();
  document.addEventListener("click", ({ target }) => {
    for (const menu of all(".menu[open]")) menu.toggleAttribute("open", menu.contains(/** @type {Node} */ (target)));
  });
  document.addEventListener("keydown", (event) => {
    const [menu] = all(".menu[open]");
    if (event.key !== "Escape" || !menu) return;
    event.preventDefault();
    menu.removeAttribute("open");
    all("summary", menu)[0].focus();
  }, { capture: true });
}
