// Adds to pages that already work without it.

import { goBack, startBack } from "./back.js";
import { startFinder } from "./finder.js";
import { startHistory } from "./history.js";
import { startHits } from "./hits.js";
import { startHover } from "./hover.js";
import { startLines } from "./lines.js";
import { startMarks } from "./marks.js";
import { startMenus } from "./menus.js";
import { startOutline } from "./outline.js";
import { all, onKey } from "./page.js";
import { startResults } from "./results.js";
import { startSearch } from "./search.js";

startBack();
startMenus();
startSearch();
const restoring = [startResults()];
startFinder();
if (document.getElementById("compare")) startHistory();
if (document.getElementById("src")) restoring.push(startLines());
if (document.getElementById("side")) {
  startHits();
  startMarks();
  startHover();
  restoring.push(startOutline());
}
all(".hierarchy .own").forEach((own) => own.closest(".panel")?.scrollTo(Number(own.getAttribute("x")) - 120, 0));
goBack(restoring);

onKey("?", () => /** @type {HTMLDialogElement} */ (document.getElementById("keys")).showModal());

let hunk = -1;
for (const [key, step] of Object.entries({ n: 1, b: -1 })) {
  onKey(key, () => {
    const hunks = all(".diff tbody");
    hunk = Math.max(0, Math.min(hunks.length - 1, hunk + step));
    hunks[hunk]?.scrollIntoView();
  });
}
