import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { GRAPH, visit } from "./visit.js";

const DIFF = `/diff/toyc-2.0/?r1=${GRAPH.slice(5).replace("2.0", "1.0")}&r2=${GRAPH.slice(5)}`;
const PAGES = [
  "/", "/help", "/api", "/nothing", "/search?q=getNode", "/search?q=getNoed", "/search?q=/(/", "/search?q=Graph.cpp",
  "/more/toyc-2.0/lib/CodeGen/Graph.cpp?q=Node", "/xref/toyc-2.0/", "/symbol?name=toy::Value", "/symbol?name=getOperand",
  "/symbol?name=MIN32rr", "/symbol?tree=toyc-2.0&name=Graph::getNode", "/calls?id=value:lib/CodeGen/Graph.cpp//toy::Graph::getNode",
  "/changes?from=toyc-1.0&to=toyc-2.0", "/changes?from=toyc-1.0&to=toyc-2.0&name=NodeType", "/history/toyc-2.0/steps.c", "/commit/toyc-2.0/", DIFF,
];
/** Their code scrolls sideways. */
const SOURCES = [`${GRAPH}#8`, `${GRAPH}?a=true`, "/xref/toyc-2.0/steps.c?r=v2.0&a=true"];

for (const [colorScheme, width] of [["light", 1440], ["dark", 1024], ["light", 390]]) {
  test(`axe finds nothing, and nothing is too wide, in ${colorScheme} at ${width} px`, () =>
    visit("/", async (page) => {
      const faults = [];
      for (const route of [...PAGES, ...SOURCES]) {
        await page.goto(route);
        if (await page.locator("#side").count()) await page.locator("#outline a").first().waitFor({ state: "attached" });
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run());
        faults.push(...violations.map(({ id, nodes }) => `${route}: ${id}: ${nodes[0].html}`));
        if (PAGES.includes(route) && (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))) faults.push(`${route} is too wide`);
      }
      assert.deepEqual(faults, []);
    }, { colorScheme, viewport: { width, height: 800 } }));
}

test("on a phone, facets come before the results, and blame and diffs leave the code its room", () =>
  visit("/search?q=getNode", async (page) => {
    const box = (selector) => page.locator(selector).first().boundingBox();
    assert.ok((await box("#facets")).y < (await box("#results table")).y);
    await page.goto(`${GRAPH}?a=true`);
    assert.ok((await box("#src a.str")).x < 220);
    await page.goto(DIFF);
    assert.ok((await box("td.added:not(.sign)")).width > 280);
  }, { viewport: { width: 390, height: 800 } }));
