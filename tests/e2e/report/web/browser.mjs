import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

function executablePath() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert(found, "put chromium on PATH, or name it in CHROMIUM");
  return found;
}

/**
 * Hands `use` a blank page and the report's address. Fails if the page logs, throws, or asks the network.
 * @param {string} file
 * @param {(page: Page, address: string) => Promise<void>} use
 */
export async function withReport(file, use) {
  const browser = await chromium.launch({ executablePath: executablePath(), args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(60_000);
    /** @type {string[]} */
    const problems = [];
    page.on("console", (message) => problems.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => problems.push(`error: ${error.stack}`));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(`request: ${request.url()}`));
    try {
      await use(page, pathToFileURL(file).href);
    } finally {
      assert.deepEqual(problems, []);
    }
  } finally {
    await browser.close();
  }
}

/**
 * Follows a link of the page's header.
 * @param {Page} page
 * @param {string} title
 */
export async function visit(page, title) {
  await page.locator("nav a", { hasText: title }).click();
  await page.locator('nav a[aria-current="true"]', { hasText: title }).waitFor();
}
