// What every browser test shares: one server, one browser, and a fresh page for each test.

import assert from "node:assert/strict";
import { after, before } from "node:test";

import { launch, serve } from "./site.js";

export const GRAPH = "/xref/toyc-2.0/lib/CodeGen/Graph.cpp";
let site, browser;
before(async () => ([site, browser] = await Promise.all([serve(), launch()])));
after(() => (site.stop(), browser.close()));

/** Runs `steps` on a fresh page, whose scripts must log no error. */
export async function visit(route, steps, options = {}) {
  const context = await browser.newContext({ baseURL: site.address, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(route);
  await steps(page);
  await context.close();
  assert.deepEqual(errors, []);
}

/** The links of the source view that are the name `text`. */
export const name = (page, text) => page.locator("#src").getByRole("link", { name: text, exact: true });

export const highlighted = (page, colour, count) =>
  page.waitForFunction(([colour, count]) => CSS.highlights.get(colour)?.size === count, [colour, count]);
