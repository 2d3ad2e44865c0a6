import assert from "node:assert/strict";
import { test } from "node:test";

import { GRAPH, name, visit } from "./visit.js";

const BIG = "/xref/synth/big.cpp";
const scrolled = (page) => page.evaluate(() => scrollY);

test("a search in the file finds parts of words, starts from the view, and steps on", () =>
  visit(BIG, async (page) => {
    await page.evaluate(() => scrollTo(0, 19 * 300));
    const before = await scrolled(page);
    await page.keyboard.press("f");
    await page.keyboard.type("9() { TOT", { delay: 20 });
    await page.locator("#find").getByText("45 lines").waitFor();
    assert.equal(await scrolled(page), before);
    for (const [act, line] of [["Enter", 304], ["Enter", 314], ["Shift+Enter", 304]]) {
      await page.keyboard.press(act);
      await page.waitForURL(new RegExp(`#${line}$`));
    }
    await page.getByRole("button", { name: "Previous hit" }).click();
    await page.locator("#find").getByText("29 of 45 lines").waitFor();
  }));

test("line numbers and the path stay in view when the code is scrolled sideways", () =>
  visit(`${BIG}#455`, async (page) => {
    await page.locator(".picked").waitFor();
    await page.evaluate(() => scrollTo(1500, scrollY));
    const [number, side, path] = await Promise.all([".picked", "#side", ".crumbs"].map((it) => page.locator(it).boundingBox()));
    assert.equal(await page.evaluate(() => scrollX), 1500);
    assert.ok(side.x === 0 && Math.abs(number.x - side.width) < 1 && path.x > 0);
  }));

test("go to a line, copy its link, and hear of a line that is not there", () =>
  visit(`${GRAPH}#99999`, async (page) => {
    await page.getByRole("status").getByText("the file ends at line 33").waitFor();
    await page.goto(`${GRAPH}#12-3`);
    await page.waitForURL(/#3-12$/);
    await page.keyboard.type("g8\n");
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("The link is copied.").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Graph\.cpp\?r=[0-9a-f]{40}#8$/);
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("the outline is a tree of classes with all their members, and no forward declaration", () =>
  visit(BIG, async (page) => {
    const outline = page.locator("#outline");
    await outline.getByText("step298").scrollIntoViewIfNeeded();
    await outline.locator(".branch ul").getByText("step449").waitFor();
    await outline.getByRole("button", { name: "The 451 members of Big" }).click();
    assert.deepEqual(await outline.locator("a span").allTextContents(), ["Big", "wide"]);
  }));

test("the card on a name leads to its definition, references, callers and hierarchy", () =>
  visit("/xref/toyc-2.0/lib/Target/Wren/WrenLowering.cpp", async (page) => {
    await name(page, "getNode").first().hover();
    const links = page.locator("#hover .chips a");
    await links.first().waitFor();
    assert.deepEqual(await links.allTextContents(), ["Definition", "References", "Callers", "Hierarchy"]);
    await links.getByText("References").click();
    await page.locator("#references").getByText("in select()").first().waitFor();
    assert.equal(await page.locator("#symbol details:not([open])").count(), 0);
  }));

test("one Back restores the scroll, the keyboard's place and what was open", () =>
  visit("/", async (page) => {
    await page.locator("#query").fill("Node");
    await page.locator(".copies summary").nth(1).click();
    const hit = page.locator("a.s").nth(20);
    await hit.focus();
    await page.keyboard.press("e");
    await page.locator(".around pre").waitFor();
    const before = await scrolled(page);
    await page.keyboard.press("Enter");
    await page.locator("#outline a").first().click();
    await page.locator("#outline a").last().click();
    await page.goBack();
    await hit.and(page.locator(":focus")).waitFor();
    assert.ok(before > 0);
    assert.deepEqual([await scrolled(page), await page.locator(".around pre").count(), await page.locator(".copies[open]").count()], [before, 1, 1]);
  }));

test("Back returns to the place in a long file, and not to the line in its address", () =>
  visit("/xref/synth/rows.inc#15000", async (page) => {
    await name(page, "ROW_15000").waitFor();
    await page.evaluate(() => scrollTo(0, 19 * 9000));
    await name(page, "ROW_9010").focus();
    const before = await scrolled(page);
    await page.keyboard.press("Enter");
    await page.locator("#symbol").waitFor();
    await page.goBack();
    await name(page, "ROW_9010").and(page.locator(":focus")).waitFor();
    assert.equal(await scrolled(page), before);
  }));
