// Finds a file by some letters of its path.

import { complete } from "./completion.js";
import { api, onKey, tree, xref } from "./page.js";

export function startFinder() {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("finder"));
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  /** @param {{ tree: string, path: string }} file */
  const choice = (file) => ({
    label: file.path,
    note: file.tree,
    choose: () => location.assign(xref(file.tree, file.path)),
  });
  complete(input, input, async (signal) => (await api("files", { q: input.value, tree }, signal)).files.map(choice), 0);
  onKey("t", () => dialog.showModal());
}
