// The page of a running game: the example `inspect`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lit, open, press, ROOT, scratch, shows, state, until } from "./harness.js";

/**
 * @import { TestContext } from "node:test"
 * @import { Page } from "playwright-core"
 */

const VILLAGER = readFileSync(join(ROOT, "examples/inspect/villager.snbt"), "utf8");

/**
 * @param {TestContext} t
 * @param {number} villagers
 */
async function village(t, villagers) {
  const file = scratch(t, "villager.snbt", VILLAGER);
  const page = await open(t, "examples/inspect", String(villagers), file.path);
  await shows(page, "#machine h2 >> nth=0", ["villager of 0"]);
  return { page, file };
}

/** @param {Page} page */
async function pause(page) {
  await press(page, "Pause");
  await shows(page, "#time button", ["Resume", "Step"]);
  return Number((await page.locator("#tick").textContent())?.replace("tick ", ""));
}

test("one of 100,000 machines is found, sent a signal and cancelled", async (t) => {
  const { page } = await village(t, 100_000);
  await pause(page);
  await shows(page, ".templates .line", ["village:fsm villager100,000", "Gate1"]);
  await page.getByPlaceholder("Name or entity").fill("of 76543");
  await shows(page, ".machines code", ["villager of 76543"]);
  await page.locator(".machines .line").click();
  await shows(page, "#machine h2 >> nth=0", ["villager of 76543"]);
  await press(page, "alarm");
  await lit(page, "hiding");
  await page.getByPlaceholder("Name or entity").fill("");
  await page.locator(".states .line", { hasText: "hiding" }).click();
  await shows(page, ".machines .line", ["villager of 76543hiding"]);
  await shows(page, ".states .line >> nth=0", ["awake99,999"]);
  await press(page, "Cancel machine");
  await shows(page, ".templates .line >> nth=0", ["village:fsm villager99,999"]);
});

test("a breakpoint stops the game, which then steps, and says what each transition waits for", async (t) => {
  const { page } = await village(t, 20);
  await press(page, "Break on entering resting");
  await shows(page, "#halt", ["stopped on entering resting"]);
  await lit(page, "awake", "resting");
  await press(page, "Break on entering resting");
  const tick = Number((await page.locator("#tick").textContent())?.replace("tick ", ""));
  await shows(page, ".history .entry >> nth=0", new RegExp(`^${tick}working → resting success`));
  await press(page, "Step");
  await shows(page, ".reason", [
    "waits for the signal alarm",
    `guard was false at tick ${tick + 1}`,
    "39 ticks left",
  ]);
  await press(page, "Resume");
  await shows(page, ".running-nodes > div", ["working: sequence", "dig"]);
});

test("a compiled machine shows its constant delay, and is read-only", async (t) => {
  const { page } = await village(t, 1);
  const tick = await pause(page);
  await page.locator(".templates .line", { hasText: "Gate" }).click();
  await shows(page, ".reason", [`guard was false at tick ${tick}`, "waits for the signal Bar"]);
  await press(page, "Bar");
  await shows(page, ".reason", /^400 ticks left/);
  await shows(page, "#standing", ["read-only"]);
});

test("saving reloads the game, unless that cannot run the new version", async (t) => {
  const { page, file } = await village(t, 3);
  await press(page, "alarm");
  await lit(page, "hiding");
  await press(page, "Edit");
  await state(page, "hiding").click();
  await press(page, "Add child");
  await shows(page, "#standing", ["not saved"]);
  await press(page, "Save");
  await lit(page, "hiding", "state1");
  await shows(page, ".states .line >> nth=-1", ["state11"]);
  assert.match(file.read(), /Only the all-clear/);
  await page.getByLabel("on_enter").fill("juggle");
  await page.keyboard.press("Control+s");
  await shows(page, "#notice", /goes on with the old version.*juggle/s);
  await until(() => file.read().includes("juggle"), true);
});

test("machines stay in a state that is renamed, whatever was undone on the way", async (t) => {
  const { page } = await village(t, 3);
  await press(page, "alarm");
  await lit(page, "hiding");
  await press(page, "Edit");
  const rename = async (/** @type {string} */ from, /** @type {string} */ to) => {
    await state(page, from).click();
    await page.getByLabel("name", { exact: true }).fill(to);
    await page.keyboard.press("Enter");
    await state(page, to).waitFor();
  };
  await rename("hiding", "cowering");
  await press(page, "Undo");
  await rename("hiding", "crouching");
  await rename("crouching", "sheltering");
  await press(page, "Save");
  await shows(page, ".states .line >> nth=-1", ["sheltering1"]);
});
