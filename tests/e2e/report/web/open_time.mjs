// Usage: node open_time.mjs REPORT. Prints the seconds from nothing until each page of the report is painted.

import { withReport } from "./browser.mjs";

await withReport(process.argv[2], async (page, address) => {
  for (const name of ["overview", "failure", "exploration", "graph", "log"]) {
    await page.goto("about:blank");
    const start = performance.now();
    await page.goto(`${address}#${name}`);
    await page.locator("main h1").waitFor();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    console.log(name, ((performance.now() - start) / 1000).toFixed(2));
  }
});
