// The faults of layout that one engine can have and another not.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 664 };

/** Runs in the page. An icon has no size of its own, so each engine may work out another from the styles. */
function layoutFaults() {
  // Boxes that only touch can overlap by a rounding error.
  const slack = 1;
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth + slack) faults.push("the page scrolls sideways");

  const overlap = (first, second) => {
    const width = Math.min(first.right, second.right) - Math.max(first.left, second.left);
    const height = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
    return width > slack && height > slack;
  };
  for (const icon of document.querySelectorAll(":not(svg) > svg")) {
    if (icon.getClientRects().length === 0) continue;
    const box = icon.getBoundingClientRect();
    const parent = icon.parentElement;
    const room = parent.getBoundingClientRect();
    const name = `the icon in ${parent.cloneNode().outerHTML}`;
    const excess = Math.max(room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom);
    if (excess > slack) faults.push(`${name} sticks out`);
    if (Math.min(box.width, box.height) < 8) faults.push(`${name} has collapsed`);

    const words = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
    while (words.nextNode()) {
      if (icon.contains(words.currentNode)) continue;
      const range = document.createRange();
      range.selectNode(words.currentNode);
      if (overlap(box, range.getBoundingClientRect())) faults.push(`${name} is under "${words.currentNode.data}"`);
    }
  }
  return faults;
}

async function keepScreenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.evaluate(() => {
    scrollTo(0, 0);
    for (const animation of document.getAnimations()) animation.finish();
    // WebKit's screenshot waits for the next paint, which never comes on a page that stands still.
    window.flicker = document.body.animate({ opacity: [0.99, 1] }, { duration: 100, iterations: Infinity });
  });
  writeFileSync(join(folder, `${name}.png`), await page.driver.takeScreenshot(), "base64");
  await page.evaluate(() => window.flicker.cancel());
}

/** Checks the page as it stands at both widths, and leaves it at the desktop's. */
export async function isLaidOut(page, name) {
  const faults = [];
  for (const size of [PHONE, DESKTOP]) {
    await page.resize(size);
    await keepScreenshot(page, `${name}-${size.width}`);
    for (const fault of await page.evaluate(layoutFaults)) faults.push(`At ${size.width} px, ${fault}`);
  }
  assert.deepEqual(faults, []);
}
