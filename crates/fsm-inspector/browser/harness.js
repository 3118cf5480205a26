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
  return visit(test, url);
}

/**
 * Opens an address in a page of its own.
 * @param {TestContext} test
 * @param {string} url
 */
export async function visit(test, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) =>
      request.url().startsWith(url) || request.url().startsWith("blob:") || faults.push(request.url()),
  );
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

/**
 * Selects a state, and waits for its form.
 * @param {Page} page
 * @param {string} name
 */
export async function edit(page, name) {
  await press(page, "Edit");
  await state(page, name).click();
  await until(() => page.locator("#form section").getByLabel("name").inputValue(), name.split(".").at(-1));
}

/**
 * The line of the form for a key or an item.
 * @param {Page} page
 * @param {string} path Its end, such as `transitions/0`.
 */
export function field(page, path) {
  return page.locator(`#form :is([data-path$="/${path}"], [data-path="${path}"]) > .head`);
}

/**
 * @param {Page} page
 * @param {string} path
 * @param {string} value
 */
export async function enter(page, path, value) {
  await field(page, path).locator("input").fill(value);
  await page.keyboard.press("Enter");
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function rename(page, name) {
  await page.locator("#form section").getByLabel("name").fill(name);
  await page.keyboard.press("Enter");
}

/**
 * Waits until the text is as expected.
 * @param {Page} page
 * @param {string | RegExp} expected
 */
export function reads(page, expected) {
  return until(() => page.locator("#text").inputValue(), expected);
}

/**
 * Waits until the lines of explanations read so, without their layout.
 * @param {Page} page
 * @param {string} selector
 * @param {string[]} expected
 */
export function explains(page, selector, expected) {
  const words = (/** @type {string} */ text) => text.trim().replaceAll(/\s+/g, " ");
  return until(async () => (await page.locator(selector).allInnerTexts()).map(words), expected);
}

export const DOOR = `// A door.
{
  initial: shut,
  endless: true,
  states: [
    // It starts here.
    { name: shut,   transitions: [{ on: push, to: open }] },  // Mind the spaces.
    { name: open, transitions: [{ after: 20, to: shut }] },
  ],
}
`;

/**
 * Opens a file with `fsm inspect`.
 * @param {TestContext} test
 * @param {string} text
 */
export async function inspect(test, text) {
  const file = scratch(test, "door.snbt", text);
  return { file, page: await open(test, "fsm", "inspect", file.path) };
}
