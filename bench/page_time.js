// Prints how long a line takes to be on screen, for each address that ends in #LINE.
//   node bench/page_time.js ADDRESS...

import { launch } from "../tests/browser/site.js";

const ROUNDS = 9;
const browser = await launch();
const page = await browser.newPage();
await page.addInitScript(() => {
  const look = () => {
    const box = document.querySelector(`a[name="${location.hash.slice(1)}"]`)?.getBoundingClientRect();
    if (box?.height && box.top >= 0 && box.top < innerHeight) requestAnimationFrame(() => (window.shownAt = performance.now()));
    else requestAnimationFrame(look);
  };
  look();
});
for (const address of process.argv.slice(2)) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    await page.goto(address, { waitUntil: "commit" });
    times.push(await (await page.waitForFunction(() => window.shownAt, null, { polling: 200 })).jsonValue());
  }
  console.log(`${times.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(0)} ms  ${address}`);
}
await browser.close();
