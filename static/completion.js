// A list of choices for an input, worked by the arrow keys.

import { element, latest, toast } from "./page.js";

/** @typedef {{ label: string, note: string, choose: () => void }} Choice */

/**
 * @param {HTMLInputElement} input
 * @param {Element} before The list comes after this.
 * @param {(signal: AbortSignal) => Promise<Choice[]>} fetchChoices
 * @param {number} first The choice that Enter takes at first, or -1 for none.
 */
export function complete(input, before, fetchChoices, first) {
  const list = element("ul", { className: "choices", role: "listbox", ariaLabel: "Choices", tabIndex: -1, id: `choices${first}` });
  /** @type {Choice[]} */
  let choices = [];
  let current = first;
  before.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);

  function show() {
    const options = choices.map(({ label, note }, index) => {
      const properties = { role: "option", id: `${list.id}-${index}`, ariaSelected: `${index === current}` };
      const option = element("li", properties, element("code", {}, label), element("small", {}, note));
      option.onmousedown = (event) => take(event, index);
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = choices.length === 0;
    input.ariaExpanded = `${!list.hidden}`;
    input.setAttribute("aria-activedescendant", options[current]?.id ?? "");
    options[current]?.scrollIntoView({ block: "nearest" });
  }

  function close() {
    refresh.cancel();
    choices = [];
    show();
  }

  /**
   * @param {Event} event
   * @param {number} index
   */
  function take(event, index) {
    event.preventDefault();
    choices[index].choose();
    close();
  }

  const refresh = latest(60, async (signal) => {
    choices = input.value.trim() ? await fetchChoices(signal) : [];
    current = first;
    show();
  }, (error) => first >= 0 && error instanceof Error && toast(`${error.message} Type to try again.`));
  input.addEventListener("input", refresh);
  input.addEventListener("keydown", (event) => {
    if (choices.length === 0) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      current = Math.max(first, Math.min(choices.length - 1, current + (event.key === "ArrowDown" ? 1 : -1)));
      show();
    } else if ((event.key === "Enter" || event.key === "Tab") && current >= 0) {
      take(event, current);
    } else if (event.key === "Escape" && first < 0) {
      event.preventDefault();
      close();
    }
  });
  show();
}
