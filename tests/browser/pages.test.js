import assert from "node:assert/strict";
import { test } from "node:test";

import { GRAPH, highlighted, name, visit } from "./visit.js";

test("type, open a hit, jump to the definition, list references and go back", () =>
  visit("/", async (page) => {
    await page.keyboard.type("getNode path:Lowering tree:toyc-2.0");
    await page.locator(".pagetitle").getByText("path:Lowering tree:toyc-2.0").waitFor();
    await page.keyboard.press("Escape");
    await page.locator("#query").blur();
    await page.keyboard.press("j");
    await page.keyboard.press("e");
    await page.locator(".around").getByText("switch").waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(/WrenLowering\.cpp#21$/);
    await highlighted(page, "hit", 3);
    await page.keyboard.press("n");
    await page.waitForURL(/#23$/);
    await name(page, "getNode").first().click();
    await page.waitForURL(/Graph\.cpp#8$/);
    await name(page, "getNode").first().click();
    await page.locator("#references").getByText("in select()").first().waitFor();
    await page.getByRole("link", { name: "Callers" }).click();
    await page.getByLabel("Show the callers of toy::Graph::build").click();
    await page.locator(".calls .calls").first().waitFor();
    for (const address of [/\/symbol\?/, /Graph\.cpp/, /WrenLowering/, /\/search\?/, /\/$/]) {
      await page.goBack();
      await page.waitForURL(address);
    }
    await page.getByRole("heading", { name: "Trees" }).waitFor();
  }));

test("a call in IR leads to its TableGen record", () =>
  visit("/xref/toyc-2.0/test/CodeGen/Wren/minimum.ll", async (page) => {
    await name(page, "@llvm.wren.mul.hi").last().hover();
    await page.locator("#hover").getByText("def int_wren_mul_#half").waitFor();
    await name(page, "@llvm.wren.mul.hi").last().click();
    await page.waitForURL(/Intrinsics\.td#12$/);
  }));

test("switch to another version, and compare two", () =>
  visit(GRAPH, async (page) => {
    await page.getByText("2 versions").click();
    await page.getByRole("link", { name: "toyc-1.0" }).click();
    await page.waitForURL(/toyc-1\.0/);
    await page.getByText("2 versions").click();
    await page.getByRole("button", { name: "Compare" }).click();
    await page.locator(".added").getByText("opcodeOfCall").first().waitFor();
  }));

test("step back from a line of blame, and compare across the pages of a log", () =>
  visit("/xref/toyc-2.0/steps.c?a=true#7", async (page) => {
    await page.locator(".picked").waitFor();
    await page.keyboard.press("p");
    await page.waitForURL(/old\.c\?r=[0-9a-f]{40}&a=true#6$/);
    await page.goto("/history/toyc-2.0/steps.c?n=2");
    await page.getByLabel(/^To /).last().check();
    await page.getByRole("link", { name: "Next" }).click();
    await page.locator("#revisions").getByLabel(/^From /).check();
    await page.getByRole("button", { name: "Compare" }).click();
    await page.getByText("Renamed from old.c to steps.c.").waitFor();
    assert.deepEqual(await page.locator(".a").allTextContents(), ["// Steps", "int step5 = 50;"]);
  }));

test("completion, facets and hints edit the query", () =>
  visit("/", async (page) => {
    await page.keyboard.type("refs:FMINI");
    await page.getByRole("option", { name: /refs:FMINIMUM/ }).click();
    await page.getByRole("link", { name: /^TableGen/ }).click();
    await page.waitForURL(/tablegen/);
    assert.equal(await page.locator("#query").inputValue(), "refs:FMINIMUM type:tablegen");
    await page.locator("#query").fill("isComutative");
    await page.locator(".hints").getByText("isCommutative", { exact: true }).waitFor();
  }));

test("the finder, the outline, marks, ranges, copying and the permalink", () =>
  visit("/xref/toyc-2.0/", async (page) => {
    await page.keyboard.type("tcgrcpp");
    await page.getByRole("option", { name: /Graph\.cpp/ }).waitFor();
    await page.keyboard.press("Enter");
    await page.locator("#outline a").first().waitFor();
    await page.keyboard.type("oopcodeOf\n");
    await page.waitForURL(/#17$/);
    await page.locator("#outline-filter").blur();
    await name(page, "Made").first().hover();
    await page.keyboard.press("2");
    await highlighted(page, "mark2", 4);
    await page.locator('a[name="19"]').click({ modifiers: ["Shift"] });
    await page.keyboard.press("y");
    await page.waitForURL(/\?r=[0-9a-f]{40}#17-19$/);
    const copied = await page.evaluate(() => (getSelection().selectAllChildren(document.getElementById("src")), `${getSelection()}`));
    assert.match(copied, /^#include "toy\/CodeGen\/Graph.h"\n#include/);
  }));

test("a long file opens at any line, and can be searched", () =>
  visit("/xref/synth/rows.inc#15000", async (page) => {
    await name(page, "ROW_15000").waitFor();
    await page.locator("#scopes").getByText("Rows").waitFor();
    const box = await name(page, "ROW_15000").boundingBox();
    assert.ok(box.y > 0 && box.y < page.viewportSize().height);
    assert.ok((await page.locator("#src a.l").count()) < 2000);
    await page.keyboard.type("fROW_20001\n");
    await page.getByText("the rest of this line").waitFor();
  }));

test("pages work with no script", () =>
  visit("/xref/synth/rows.inc", async (page) => {
    await page.locator("#query").fill("defs:Graph");
    await page.keyboard.press("Enter");
    await page.locator("a.s").first().click();
    await page.waitForURL(/Graph\.h#\d+$/);
  }, { javaScriptEnabled: false }));

test("the help page's examples all find something", () =>
  visit("/help", async (page) => {
    const addresses = await page.locator("main dt a").evaluateAll((links) => links.map((link) => link.href));
    assert.equal(addresses.length, 16);
    for (const address of addresses) assert.match(await (await fetch(`${address}&xrd=1`)).text(), /class="s"/, address);
  }));
