// Carries the choice of two versions to the other pages of a log.

import { all } from "./page.js";

export function startHistory() {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("compare"));
  form.addEventListener("change", () => {
    for (const link of /** @type {HTMLAnchorElement[]} */ (all("a[rel=prev], a[rel=next]"))) {
      const query = new URLSearchParams(link.search);
      new FormData(form).forEach((value, name) => query.set(name, `${value}`));
      link.search = `${query}`;
    }
  });
}
