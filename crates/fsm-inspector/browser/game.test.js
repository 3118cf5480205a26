// The page of a running game: the example `inspect`.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  edit,
  enter,
  lit,
  open,
  press,
  ROOT,
  rename,
  scratch,
  shows,
  state,
  until,
  visit,
} from "./harness.js";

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
  await page.getByPlaceholder("Name or entity").fill("villager 76543");
  await shows(page, ".machines code", ["villager of 76543"]);
  await page.locator(".machines .line").click();
  await shows(page, "#machine h2 >> nth=0", ["villager of 76543"]);
  await press(page, "alarm");
  await lit(page, "hiding");
  await page.getByPlaceholder("Name or entity").fill("");
  await page.locator(".states .line", { hasText: "hiding" }).click();
  await shows(page, ".machines .line", ["villager of 76543hiding"]);
  await shows(page, ".states .line >> nth=0", ["awake99,999"]);
  await press(page, "Cancel machine…");
  await press(page, "Go back");
  await shows(page, ".templates .line >> nth=0", ["village:fsm villager100,000"]);
  await press(page, "Cancel machine…");
  await press(page, "Cancel it");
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
  await shows(page, ".reason", ["waits for the signal alarm", "is tried on every tick", "39 ticks left"]);
  await shows(page, ".tested, .ways .failed code", [`guard, at tick ${tick + 1}`, "is_night"]);
  await press(page, "Resume");
  await shows(page, ".trees .running code", ["sequence", "dig"]);
});

test("a compiled machine shows its constant delay, and is read-only", async (t) => {
  const { page } = await village(t, 1);
  const tick = await pause(page);
  await page.locator(".templates .line", { hasText: "Gate" }).click();
  await shows(page, ".tested, .ways .failed code", [`guard, at tick ${tick}`, "Village::is_night"]);
  await press(page, "Bar");
  await shows(page, ".reason", /^400 ticks left/);
  await shows(page, "#standing", ["read-only"]);
});

test("a breakpoint stops at a state that the page's own signal enters", async (t) => {
  const { page } = await village(t, 3);
  await press(page, "Break on entering hiding");
  await press(page, "alarm");
  await shows(page, "#halt", ["stopped on entering hiding"]);
});

test("pages share their breakpoints, which outlast a reload of the page and a renaming", async (t) => {
  const { page } = await village(t, 3);
  const other = await visit(t, page.url());
  const stops = (/** @type {Page} */ it, /** @type {string[]} */ names) =>
    shows(it, '.stop[aria-pressed="true"] + .line code', names);
  await press(page, "Break on entering hiding");
  await press(other, "Break on entering asleep");
  await page.reload();
  for (const it of [page, other]) await stops(it, ["asleep", "hiding"]);
  await edit(page, "hiding");
  await rename(page, "cowering");
  await press(page, "Save");
  await stops(other, ["asleep", "cowering"]);
  await press(other, "alarm");
  await shows(other, "#halt", ["stopped on entering cowering"]);
});

test("rows stay where they are under the pointer", async (t) => {
  const { page } = await village(t, 3);
  const other = await visit(t, page.url());
  await page.locator(".states .line", { hasText: "awake" }).click();
  await page.locator(".machines .line").nth(1).hover();
  await press(other, "alarm");
  await shows(page, "#controls h2 >> nth=1", ["2 machines"]);
  await shows(page, ".machines code", ["villager of 0", "villager of 1", "villager of 2"]);
  await page.locator("#picture").hover();
  await shows(page, ".machines code", ["villager of 1", "villager of 2"]);
});

test("saving reloads the game and keeps a machine's history, unless that cannot run the new version", async (t) => {
  const { page, file } = await village(t, 3);
  await press(page, "alarm");
  await lit(page, "hiding");
  await edit(page, "hiding");
  await press(page, "Add child");
  await shows(page, "#standing", ["not saved"]);
  await press(page, "Save");
  await lit(page, "hiding", "state1");
  await shows(page, ".states .line >> nth=-1", ["state11"]);
  await shows(page, ".history .entry >> nth=0", /→ hiding alarm/);
  assert.match(file.read(), /Only the all-clear/);
  await enter(page, "on_enter", "juggle");
  await press(page, "Save");
  await shows(page, "#banners", /The game runs another version.*juggle/s);
  assert.match(file.read(), /juggle/);
  await shows(page, "#picture", /juggle/);
  await press(page, "Machine");
  await until(async () => (await page.locator("#picture").textContent())?.includes("juggle"), false);
  await shows(page, "#banners", /The game runs another version/);
});

test("an edit in another editor is announced until the game has it", async (t) => {
  const { page, file } = await village(t, 3);
  writeFileSync(file.path, VILLAGER.replaceAll("resting", "napping"));
  await shows(page, "#banners", /The game runs another version/);
  await state(page, "resting").waitFor();
  await press(page, "Load the file");
  await state(page, "napping").waitFor();
  await shows(page, "#banners", [""]);
});

test("machines stay in a state whose rename is saved, undone and saved again", async (t) => {
  const { page } = await village(t, 3);
  await press(page, "alarm");
  await lit(page, "hiding");
  await edit(page, "hiding");
  await rename(page, "cowering");
  await press(page, "Save");
  await shows(page, ".machines .line >> nth=0", /cowering/);
  await press(page, "Undo");
  await press(page, "Save");
  await shows(page, ".machines .line >> nth=0", /hiding/);
});

test("machines stay in a state that is renamed, whatever was undone on the way", async (t) => {
  const { page } = await village(t, 3);
  await press(page, "alarm");
  await lit(page, "hiding");
  await edit(page, "hiding");
  await rename(page, "cowering");
  await state(page, "cowering").waitFor();
  await press(page, "Undo");
  for (const [from, to] of /** @type {const} */ ([
    ["hiding", "crouching"],
    ["crouching", "sheltering"],
  ])) {
    await edit(page, from);
    await rename(page, to);
  }
  await press(page, "Save");
  await shows(page, ".states .line >> nth=-1", ["sheltering1"]);
});

const BOSS = `{ initial: angry, endless: true, vars: { health: 10 }, signals: { hit: { damage: int } }, states: [
  { name: angry, children: [{ name: imp, uses: "test:fsm imp" }], defer: { signal: calm, for: 9999 },
    transitions: [{ on: hit, internal: true, action: { set: "health -= damage" } }, { if: "health < 0", to: sad }] },
  { name: sad, transitions: [{ on: calm, to: angry }] }] }`;

/** @param {TestContext} t */
async function boss(t) {
  const page = await open(t, "examples/inspector_fixture", scratch(t, "boss.snbt", BOSS).path);
  await page.locator(".templates .line", { hasText: "boss" }).click();
  await lit(page, "angry");
  return page;
}

test("a game's variables are set, its signals take fields, and its children are a click away", async (t) => {
  const page = await boss(t);
  const health = page.locator(".variables").getByLabel("health");
  await health.fill("7");
  await page.getByLabel("damage").fill("3");
  await press(page, "hit");
  await until(() => health.inputValue(), "4");
  await press(page, "calm");
  await shows(page, ".kept .pill", /^calm, \d+ ticks left$/);
  await page.locator(".children .line", { hasText: "imp of 0" }).click();
  await lit(page, "flying");
  await page.locator(".owner .line").click();
  await lit(page, "angry");
});

test("a reload that takes long is no failure, and the game stays paused", async (t) => {
  const page = await boss(t);
  const tick = await pause(page);
  await edit(page, "angry");
  await press(page, "Add child");
  await shows(page, "#picture .selected .title", ["state1"]);
  await edit(page, "state1");
  await enter(page, "on_enter", "dawdle");
  await press(page, "Save");
  await shows(page, "#standing", [""]);
  await lit(page, "angry", "state1");
  await shows(page, "#halt, #banners, #notice, #tick", ["", "", "", `tick ${tick}`]);
  await shows(page, "#time button", ["Resume", "Step"]);
});
