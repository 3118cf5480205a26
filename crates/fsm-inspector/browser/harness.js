// Starts a program that serves the page, and opens that in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

/**
 * @import { TestContext } from "node:test"
 * @import { Page } from "playwright-core"
 */

export const ROOT = join(import.meta.dirname, "../../..");
const BUILT = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug");
const PATIENCE = 30_000;

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
after(() => browser.close());

/**
 * A file that goes when the test ends.
 * @param {TestContext} test
 * @param {string} name
 * @param {string} contents
 */
export function scratch(test, name, contents) {
  const folder = mkdtempSync(join(tmpdir(), "fsm-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, name);
  writeFileSync(path, contents);
  return { path, read: () => readFileSync(path, "utf8") };
}

/**
 * The test fails if the page throws, or asks anyone else for anything.
 * @param {TestContext} test
 * @param {string} program Under `target/debug`. Its first line is the address.
 * @param {string[]} words
 */
export async function open(test, program, ...words) {
  const child = spawn(join(BUILT, program), words, { stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => child.kill());
  const lines = createInterface({ input: child.stdout });
  const [url] = await once(lines, "line", { signal: AbortSignal.timeout(PATIENCE) });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  test.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return page;
}

/**
 * Waits until something is as expected.
 * @param {() => unknown} look
 * @param {unknown} expected
 */
export async function until(look, expected) {
  for (const deadline = Date.now() + PATIENCE; ; await setTimeout(25)) {
    const seen = await look();
    try {
      return expected instanceof RegExp
        ? assert.match(String(seen), expected)
        : assert.deepEqual(seen, expected);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
    }
  }
}

/**
 * Waits until the elements of a selector have these texts.
 * @param {Page} page
 * @param {string} selector
 * @param {string[] | RegExp} expected
 */
export function shows(page, selector, expected) {
  return until(() => page.locator(selector).allTextContents(), expected);
}

/**
 * Waits until just these states are lit in the picture.
 * @param {Page} page
 * @param {string[]} names
 */
export function lit(page, ...names) {
  return shows(page, "#picture .active > .title", names);
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/**
 * A state's name in the picture.
 * @param {Page} page
 * @param {string} name
 */
export function state(page, name) {
  return page.locator("#picture .title").getByText(name, { exact: true });
}
