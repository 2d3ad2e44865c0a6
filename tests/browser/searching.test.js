import assert from "node:assert/strict";
import { test } from "node:test";

import { serve } from "./site.js";
import { GRAPH, visit } from "./visit.js";

test("a pasted trace keeps its lines, and each frame has a link", () =>
  visit("/", async (page) => {
    const trace = "Stack dump:\n#0 0x01 raise (libc.so.6+0x1)\n#1 0x02 _ZN3toy5Graph5buildERNS_11InstructionE\n#2 0x03 mix /work/synth/src/patch.cpp:7:3\n";
    await page.evaluate((text) => navigator.clipboard.writeText(text), trace);
    await page.keyboard.press("ControlOrMeta+V");
    await page.getByRole("heading", { name: "Where each line leads" }).waitFor();
    assert.equal(await page.locator("#leads li").count(), 3);
    await page.getByRole("link", { name: "src/patch.cpp:7" }).click();
    await page.waitForURL(/patch\.cpp#7$/);
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("a place is shown while it is typed, Enter goes there, and one Back returns", () =>
  visit("/help", async (page) => {
    await page.locator("#query").fill("../synth/src/wave.c:7:3");
    await page.getByRole("heading", { name: "Go straight there" }).waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(/wave\.c#7$/);
    await page.goBack();
    await page.getByRole("heading", { name: "Facets" }).waitFor();
  }));

test("code is found as typed, and its total and facets become exact by themselves", () =>
  visit("/search?q=1+%3C%3C+12", async (page) => {
    await page.locator("#total", { hasText: /^60 files$/ }).waitFor();
    await page.getByRole("link", { name: "Python 30" }).click();
    await page.locator("#total", { hasText: /^30 files$/ }).waitFor();
    await page.getByTitle("Remove this filter").click();
    await page.getByRole("link", { name: "Read it as separate terms" }).click();
    await page.locator("#total", { hasText: /^120 files$/ }).waitFor();
  }));

test("a row leads to its lines, whose search stays in the file, and the order can be chosen", () =>
  visit("/search?q=total&project=synth", async (page) => {
    await page.getByRole("link", { name: "Show all 451 lines" }).click();
    await page.locator("#query").fill("step44");
    await page.getByRole("heading", { name: /Lines Matching full:step44 in synth.*big\.cpp/ }).waitFor();
    await page.goto("/search?q=Graph");
    await page.getByRole("link", { name: "By path" }).click();
    await page.locator(".dir", { hasText: "/synth/src/" }).and(page.locator(":first-child")).waitFor();
  }));

test("completion edits the term at the caret, and covers no result", () =>
  visit("/search?q=Graph+type:cxx", async (page) => {
    await page.locator("#query").fill("ISD:: type:cxx");
    await page.locator("#query").evaluate((box) => box.setSelectionRange(5, 5));
    await page.keyboard.type("fmi");
    const option = page.getByRole("option", { name: /ISD::FMINIMUM/ });
    const [choice, main] = [await option.boundingBox(), await page.locator("main").boundingBox()];
    assert.ok(choice.y + choice.height <= main.y);
    await option.click();
    assert.equal(await page.locator("#query").inputValue(), "ISD::FMINIMUM type:cxx");
  }));

test("the menu of trees names what is picked, and closes on Escape or a click outside", () =>
  visit(GRAPH, async (page) => {
    const [button, menu] = [page.locator("#picker summary"), page.locator("#picker .popup")];
    await button.click();
    await menu.getByLabel("synth").check();
    assert.equal(await button.textContent(), "2 trees");
    await menu.getByLabel("All trees").check();
    assert.equal(await button.textContent(), "All trees");
    await page.keyboard.press("Escape");
    assert.ok(await menu.isHidden());
    await button.click();
    await page.locator(".what").click();
    assert.ok(await menu.isHidden());
  }));

test("a load that fails says so, and can be tried again", () =>
  visit("/", async (page) => {
    const failOnce = (pattern) => page.route(pattern, (route) => route.abort(), { times: 1 });
    const retry = () => page.getByRole("alert").getByRole("button", { name: "Try again" }).click();
    await failOnce(/\/search\?/);
    await page.locator("#query").fill("fill_ramp");
    await retry();
    await failOnce(/\?lines=/);
    await page.locator(".context").first().click();
    await retry();
    await page.locator(".around pre").waitFor();
    await failOnce(/\?lines=15001/);
    await page.goto("/xref/synth/rows.inc#15100");
    await retry();
    await page.getByText("ROW_15100").waitFor();
  }));

test("a browser that is turned away learns how to get in, and then sees who it is", async () => {
  const secret = "a-secret-of-the-bot";
  const guarded = await serve(`[[token]]\nsecret = "${secret}"\nuser = "bot"\n`);
  await visit(guarded.address, async (page) => {
    await page.getByRole("link", { name: "Sign in with a token" }).click();
    await page.getByText("Signed in as bot").waitFor();
  }, { httpCredentials: { username: "any", password: secret } }).finally(guarded.stop);
});
