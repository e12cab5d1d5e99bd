// The page of `cargo kea drive`, on the simulator's notes app.

import assert from "node:assert/strict";

/** @import { Page } from "playwright-core" */

/**
 * Moves the pointer to a pixel of the phone's display, until that shows a selector.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 * @param {string} selector
 */
async function pointAt(page, x, y, selector) {
  for (let tries = 0; !(await page.locator("#selector").textContent())?.startsWith(selector); tries++) {
    assert(tries < 600, `never saw ${selector}`);
    const box = await page.locator("#phone").boundingBox();
    assert(box);
    await page.mouse.move(box.x + (x / 1080) * box.width + (tries % 2), box.y + (y / 2400) * box.height);
    await page.waitForTimeout(50);
  }
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
export const driving = {
  async drivesByPointer(page) {
    for (const [x, y, selector] of /** @type {const} */ ([
      [70, 2200, 'id("done")'],
      [960, 2160, 'id("add")'],
      [500, 900, 'id("body")'],
    ])) {
      await pointAt(page, x, y, selector);
      await page.mouse.down();
      await page.mouse.up();
    }
    await page.keyboard.type("from the page\n");
    await page.locator("#code", { hasText: '.set_text(&typed)' }).waitFor();

    await page.getByLabel("records that it must show").check();
    await page.locator('body[aria-busy="false"]').waitFor();
    await pointAt(page, 500, 900, 'id("body")  // EditText text=');
    await page.mouse.down();
    await page.mouse.up();
    await page.locator("#said", { hasText: "which holds" }).waitFor();
    await page.locator("#code", { hasNotText: "A guess" }).waitFor();
    await page.getByRole("button", { name: "Undo" }).click();
    await page.locator("#code", { hasText: "A guess" }).waitFor();
    await page.locator("#picture").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  },

  /** On the demo's app, with its search open. */
  async checksByButton(page) {
    await page.getByRole("button", { name: "List properties" }).click();
    await page.getByRole("button", { name: "Check" }).first().click();
    await page.locator("#said.failed", { hasText: "search_survives_rotation fails" }).waitFor();
  },
};
