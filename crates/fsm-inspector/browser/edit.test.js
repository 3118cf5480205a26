// `fsm inspect` on a file: editing.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { lit, open, press, scratch, shows, state, until } from "./harness.js";

/** @import { Page } from "playwright-core" */

const DOOR = `// A door.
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
 * @param {Page} page
 * @param {string} label
 * @param {string} value
 */
async function enter(page, label, value) {
  await page.locator("#form").getByLabel(label, { exact: true }).first().fill(value);
  await page.keyboard.press("Enter");
}

test("a chart is built with the mouse, and saved with its comments and line endings", async (t) => {
  const file = scratch(t, "door.snbt", DOOR.replaceAll("\n", "\r\n"));
  const page = await open(t, "fsm", "inspect", file.path);
  await press(page, "Edit");
  await press(page, "Add state");
  await shows(page, "#picture .selected .title", ["state1"]);
  await enter(page, "name", "locked");
  await shows(page, "#picture .selected .title", ["locked"]);
  await enter(page, "on_enter", "say click");
  await shows(page, "#picture .selected", /say click/);
  await state(page, "locked").dragTo(state(page, "shut"));
  await shows(page, ".transition .row code", ["1. → shut"]);
  await state(page, "shut").click();
  await page.getByLabel("Add a transition").selectOption("locked");
  await page.getByLabel("Try earlier").nth(1).click();
  await shows(page, ".transition .row code", ["1. → locked", "2. → open"]);
  await enter(page, "name", "closed");
  await lit(page, "closed");
  await press(page, "Save");
  const expected = DOOR.replace("[{ on: push", "[{ on: signal2, to: locked }, { on: push")
    .replace(
      "  ],",
      '    { name: locked, on_enter: "say click", transitions: [{ on: signal1, to: shut }] },\n  ],',
    )
    .replaceAll("shut", "closed");
  await until(file.read, expected.replaceAll("\n", "\r\n"));
});

test("nesting and deleting can be undone and redone", async (t) => {
  const page = await open(t, "fsm", "inspect", scratch(t, "door.snbt", DOOR).path);
  const text = () => page.locator("#text").inputValue();
  await press(page, "Edit");
  await state(page, "shut").click();
  await page.getByLabel("inside").selectOption("open");
  await lit(page, "open", "shut");
  const nested = await text();
  assert.match(nested, /states: \[\n +\/\/ It starts here.\n +\{ name: shut, {3}.*Mind the spaces/);
  await press(page, "Delete state");
  await shows(page, "#picture .title", ["open"]);
  await press(page, "Undo");
  await until(text, nested);
  await page.keyboard.press("Control+z");
  await until(text, DOOR);
  await press(page, "Redo");
  await until(text, nested);
});

test("diagnostics follow the typing", async (t) => {
  const page = await open(t, "fsm", "inspect", scratch(t, "door.snbt", DOOR).path);
  await lit(page, "shut");
  await press(page, "Text");
  await page.locator("#text").fill(DOOR.replace("to: open", "to: opne"));
  await shows(page, '.badge.error[data-on="1"] title', /no state is named opne/);
  await shows(page, "#gutter .error", ["7"]);
  await press(page, "Line 7");
  await page.keyboard.type("{");
  await shows(page, "#problems strong", ["syntax"]);
  await page.locator("#text").fill(DOOR);
  await shows(page, "#problems strong", []);
  await lit(page, "shut");
});

test("a file that has changed on disk is not overwritten", async (t) => {
  const file = scratch(t, "door.snbt", DOOR);
  const page = await open(t, "fsm", "inspect", file.path);
  await press(page, "Edit");
  await press(page, "Add state");
  await shows(page, "#standing", ["not saved"]);
  const theirs = DOOR.replaceAll("shut", "ajar");
  writeFileSync(file.path, theirs);
  await press(page, "Save");
  await shows(page, "#notice", /has changed on disk/);
  assert.equal(file.read(), theirs);
  await press(page, "Revert");
  await lit(page, "ajar");
});
