// `fsm inspect` on a file: editing.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  DOOR,
  edit,
  enter,
  field,
  inspect,
  lit,
  open,
  press,
  reads,
  rename,
  scratch,
  shows,
  state,
  until,
} from "./harness.js";

test("a chart is built with the mouse, and saved with its comments and line endings", async (t) => {
  const { file, page } = await inspect(t, DOOR.replaceAll("\n", "\r\n"));
  await press(page, "Edit");
  await press(page, "Add state");
  await shows(page, "#picture .selected .title", ["state1"]);
  await rename(page, "locked");
  await shows(page, "#picture .selected .title", ["locked"]);
  await enter(page, "on_enter", "say click");
  await shows(page, "#picture .selected", /say click/);
  await page.locator(".handle").dragTo(state(page, "shut"));
  await reads(page, /on: signal1, to: shut/);
  await edit(page, "shut");
  await page.getByLabel("Add a transition").selectOption("locked");
  await field(page, "transitions/1").getByLabel("Move up").click();
  await until(() => field(page, "transitions/0/to").locator("input").inputValue(), "locked");
  await rename(page, "closed");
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
  const { page } = await inspect(t, DOOR);
  await edit(page, "shut");
  await page.getByLabel("inside").selectOption("open");
  await lit(page, "open", "shut");
  const nested = await page.locator("#text").inputValue();
  assert.match(nested, /states: \[\n +\/\/ It starts here.\n +\{ name: shut, {3}.*Mind the spaces/);
  await until(() => page.getByLabel("inside").inputValue(), '["states",0]');
  await press(page, "Delete state");
  await shows(page, "#picture .title", ["open"]);
  await press(page, "Undo");
  await reads(page, nested);
  await page.keyboard.press("Control+z");
  await reads(page, DOOR);
  await press(page, "Redo");
  await reads(page, nested);
});

test("diagnostics follow the typing", async (t) => {
  const { page } = await inspect(t, DOOR);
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

const YARD = `{ initial: yard, endless: true, states: [
  { name: yard, initial: a, states: [
    { name: a, transitions: [{ on: x, to: b }, { on: y, to: c }, { on: z, to: d }] }, { name: b }, { name: c }, { name: d },
  ] }, { name: away } ] }`;

for (const delay of [0, 300]) {
  test(`a double click with ${delay} ms in it deletes one transition, or one state`, async (t) => {
    const { page } = await inspect(t, YARD);
    await edit(page, "a");
    await field(page, "transitions/0").getByLabel("Remove").dblclick({ delay });
    await edit(page, "d");
    await page.getByRole("button", { name: "Delete state" }).dblclick({ delay });
    await edit(page, "a");
    await reads(
      page,
      YARD.replace("{ on: x, to: b }, ", "").replace(", { on: z, to: d }", "").replace(" { name: d },", ""),
    );
  });
}

test("dragging inside the selected state pans", async (t) => {
  const { page } = await inspect(t, DOOR);
  await edit(page, "shut");
  const box = async () => (await state(page, "shut").boundingBox()) ?? assert.fail("it is not drawn");
  const { x, y } = await box();
  await page.mouse.move(x + 2, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 22, y + 5, { steps: 2 });
  await page.mouse.up();
  assert.equal(Math.round((await box()).x - x), 20);
  await edit(page, "open");
  await reads(page, DOOR);
});

test("clicking an arrow selects its transition, and another trigger is in the text at once", async (t) => {
  const { page } = await inspect(t, DOOR);
  await press(page, "Edit");
  await page.locator("#picture .label", { hasText: "after 20" }).click();
  await shows(page, "#picture .selected .label", ["after 20"]);
  await page
    .locator('#form .focus[data-path="states/1/transitions/0"] > .head > .kind')
    .selectOption("every");
  await reads(page, DOOR.replace("after", "every"));
});

test("Ctrl+Z leaves the caret at the change, and in a field takes the text along", async (t) => {
  const { page } = await inspect(t, DOOR);
  await edit(page, "open");
  await enter(page, "transitions/0", "35");
  await reads(page, DOOR.replace("20", "35"));
  await page.keyboard.press("Control+z");
  await reads(page, DOOR);
  await until(() => field(page, "transitions/0").locator("input").inputValue(), "20");
  await page.locator("#text").press("Control+Home");
  await page.keyboard.type("  ");
  await page.keyboard.press("Control+z");
  await reads(page, DOOR);
  await page.keyboard.type(" ");
  await reads(page, ` ${DOOR}`);
});

test("the stack, history, priority and invariants have fields", async (t) => {
  const { page } = await inspect(t, YARD);
  await edit(page, "a");
  await field(page, "transitions/0").getByLabel("More keys").click();
  await enter(page, "0/to", "");
  await enter(page, "0/push", "away");
  await enter(page, "0/priority", "2");
  await field(page, "transitions/1").getByLabel("More keys").click();
  await field(page, "1/internal").locator("input").click();
  await reads(page, /\{ on: x, push: away, priority: 2 \}, \{ on: y, to: c, internal: true \}/);
  await field(page, "1/pop").locator("input").click();
  await reads(page, /internal: true, pop: true/);
  await edit(page, "d");
  await field(page, "history").locator("select:visible").selectOption("deep");
  await reads(page, /\{ name: d, history: deep \}/);
  await page.locator("#picture").click({ position: { x: 3, y: 3 } });
  await press(page, "Add never");
  await field(page, "never/0").locator(".kind").selectOption("in");
  await reads(page, /never: \[\{ in: todo \}\]/);
  await until(() => field(page, "never/0").locator("input").inputValue(), "todo");
  await enter(page, "never/0", "b");
  await press(page, "Add vars");
  await page.getByLabel("New name in vars").fill("ammo");
  await page.keyboard.press("Enter");
  await enter(page, "vars/ammo", "6");
  await reads(page, /never: \[\{ in: b \}\], vars: \{ammo: 6\}/);
});

test("a tree is built in its form", async (t) => {
  const { page } = await inspect(t, DOOR);
  await edit(page, "open");
  await enter(page, "behavior", "creak");
  await reads(page, /behavior: "creak"/);
  await field(page, "behavior").locator(".kind").selectOption("sequence");
  await press(page, "Add item");
  await field(page, "sequence/1").locator(".kind").selectOption("wait");
  await reads(page, /wait: 1/);
  await until(() => field(page, "sequence/1").locator("input").inputValue(), "1");
  await enter(page, "sequence/1", "8");
  await reads(page, /behavior: \{ sequence: \["creak", \{ wait: 8 \}\] \}/);
  await page.locator("#picture [data-node]", { hasText: "wait 8" }).click();
  await until(() => page.locator("#form .focus").getAttribute("data-path"), /behavior\/sequence\/1/);
});

const PATROL = `parts: { patrol: { initial: walk, states: [
  { name: walk, transitions: [{ after: 2, to: look }] }, { name: look, transitions: [{ after: 4, to: walk }] } ] } }`;
const GUARD = "initial: yard, endless: true, states: [{ name: yard, use: patrol }]";

test("a part folds to one box, and is edited where it is defined", async (t) => {
  const { page } = await inspect(t, `{ ${PATROL},\n${GUARD} }`);
  await edit(page, "yard.look");
  await enter(page, "transitions/0", "9");
  await rename(page, "gaze");
  await reads(page, /to: gaze \}\] \}, \{ name: gaze, transitions: \[\{ after: 9/);
  await edit(page, "yard");
  await press(page, "Fold yard");
  await shows(page, "#picture .title", ["yard"]);
  await lit(page, "yard");
  await press(page, "Open patrol");
  await shows(page, "#form h2", ["Part"]);
  await enter(page, "tags", "calm");
  await reads(page, /patrol: \{ initial: walk, tags: calm, states/);
  await press(page, "Unfold yard");
  await lit(page, "yard", "yard.walk");
});

test("an imported part opens at its line in its own file", async (t) => {
  const file = scratch(t, "guard.snbt", `{ import: "common.snbt", ${GUARD} }`);
  writeFileSync(join(file.path, "../common.snbt"), `{\n${PATROL} }`);
  const page = await open(t, "fsm", "inspect", file.path);
  await state(page, "yard").click();
  await press(page, "Open patrol");
  await shows(page, "dialog code", /common\.snbt:2$/);
  await shows(page, "dialog mark", /^parts: \{ patrol/);
});

const LISTED = `{ initial: a, endless: true, vars: { hp: 3, xp: 4, mp: 5 }, states: [
  { name: a, on_enter: ["one", "two", "three"], transitions: [{ on: x, to: b }] },
  { name: b, transitions: [{ on: x, to: c }] }, { name: c, transitions: [{ on: x, to: a }] }] }`;

test("emptying a field never makes the next click or key hit its neighbour", async (t) => {
  const { page } = await inspect(t, LISTED);
  await press(page, "Edit");
  await field(page, "vars/hp").locator("input").fill("");
  await field(page, "vars/xp").locator("input").click();
  await field(page, "vars/hp").waitFor({ state: "detached" });
  await page.keyboard.press("End");
  await page.keyboard.type("0\n");
  await reads(page, /vars: \{ xp: 40, mp: 5 \}/);
  await edit(page, "a");
  await field(page, "on_enter/0").locator("input").fill("");
  await field(page, "on_enter/0").getByLabel("Remove").click({ delay: 400 });
  await reads(page, /on_enter: \["two", "three"\]/);
  await field(page, "on_enter").getByLabel("Kind of on_enter").selectOption("set");
  await shows(page, "#notice", /would lose items/);
});

test("the caret goes on to a new name's value and a new state's name, and a click outlasts a new row", async (t) => {
  const { page } = await inspect(t, LISTED);
  const focused = () => page.evaluate(() => document.activeElement?.ariaLabel);
  await press(page, "Edit");
  await page.getByLabel("New name in vars").fill("mana");
  await page.keyboard.press("Enter");
  await field(page, "vars/mana").waitFor();
  await page.keyboard.type("rage");
  await page.keyboard.press("Tab");
  await until(focused, "rage");
  await page.keyboard.type("20\n");
  await reads(page, /mana: 0, rage: 20 \}/);
  await page.getByLabel("New name in vars").fill("fury");
  await page.getByLabel("Add params").click({ delay: 400 });
  await reads(page, /fury: 0 \}.*params: \{/s);
  await press(page, "Add state");
  await until(focused, "name");
  await page.keyboard.type("d\n");
  await reads(page, /\{ name: d \}/);
});

test("a picture that is out of date says so, and a click in it picks the state of that name", async (t) => {
  const { page } = await inspect(t, LISTED);
  await press(page, "Edit");
  await page.locator("#text").fill(LISTED.replace(/\{ name: a, .*/, "").replace("to: c", "to: c, pop: true"));
  await page.locator("#picture.broken").waitFor();
  await edit(page, "b");
  await shows(page, "#picture .selected > .title", ["b"]);
});
