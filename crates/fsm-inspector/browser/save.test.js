// `fsm inspect` on a file: saving loses nobody's work.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { DOOR, edit, field, inspect, lit, press, reads, rename, shows, until } from "./harness.js";

const THEIRS = DOOR.replaceAll("shut", "ajar");
const MINE = DOOR.replace("20", "35");

/** @param {import("node:test").TestContext} t */
async function withEdit(t) {
  const { file, page } = await inspect(t, DOOR);
  await edit(page, "open");
  await field(page, "transitions/0").locator("input").fill("35");
  await shows(page, "#standing", ["not saved"]);
  return { file, page };
}

test("a value that is still being typed is not saved, until it is", async (t) => {
  const { file, page } = await withEdit(t);
  await page.keyboard.press("Control+s");
  await until(file.read, MINE);
  await shows(page, "#standing", [""]);
});

test("a refused value stays in its field, and holds the save up", async (t) => {
  const { file, page } = await withEdit(t);
  await rename(page, "shut");
  await shows(page, ".refusal:visible", /already named/);
  await press(page, "Save");
  await shows(page, "#notice", /shut was refused/);
  const name = page.locator("#form section").getByLabel("name");
  assert.deepEqual([await name.inputValue(), file.read()], ["shut", DOOR]);
  await shows(page, "#standing", ["not saved"]);
  await name.press("Escape");
  await press(page, "Save");
  await until(file.read, MINE);
});

test("a conflict can keep both versions", async (t) => {
  const { file, page } = await withEdit(t);
  writeFileSync(file.path, THEIRS);
  await shows(page, "#banners", /Another program has changed/);
  await press(page, "Save");
  await press(page, "Keep both");
  await lit(page, "ajar");
  assert.deepEqual(
    [file.read(), readFileSync(file.path.replace(".snbt", ".copy1.snbt"), "utf8")],
    [THEIRS, MINE],
  );
  await shows(page, "#banners", [""]);
});

for (const isReverted of [false, true]) {
  test(`undoing ${isReverted ? "a revert" : "a change from disk"} does not overwrite that unasked`, async (t) => {
    const { file, page } = await (isReverted ? withEdit(t) : inspect(t, DOOR));
    await lit(page, "shut");
    writeFileSync(file.path, THEIRS);
    if (isReverted) await press(page, "Revert");
    await lit(page, "ajar");
    await press(page, "Undo");
    await press(page, "Save");
    await shows(page, "dialog p", /Another program has changed/);
    await press(page, "Go back");
    assert.equal(file.read(), THEIRS);
    await press(page, "Save");
    await press(page, "Overwrite it");
    await until(file.read, isReverted ? MINE : DOOR);
  });
}

test("a file that has been moved can be downloaded, or saved where it was", async (t) => {
  const { file, page } = await withEdit(t);
  rmSync(file.path);
  await shows(page, "#banners", /has been moved or deleted/);
  await press(page, "Save");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download it")]);
  assert.equal(readFileSync(await download.path(), "utf8"), MINE);
  await press(page, "Save");
  await press(page, "Save it there again");
  await shows(page, "#standing", [""]);
  assert.equal(file.read(), MINE);
});

test("a text that does not parse is only saved after a question", async (t) => {
  const { file, page } = await inspect(t, DOOR);
  await press(page, "Text");
  await reads(page, DOOR);
  await page.locator("#text").fill("{ initial");
  await page.keyboard.press("Control+s");
  await shows(page, "dialog p", /does not parse/);
  await page.keyboard.press("Enter");
  await press(page, "Save");
  assert.equal(file.read(), DOOR);
  await press(page, "Save it anyway");
  await until(file.read, "{ initial");
});
