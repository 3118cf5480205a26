// `fsm inspect` on a file: why a machine does what it does.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { explains, inspect, lit, open, press, ROOT, shows } from "./harness.js";

test("each option shows its score, its inputs and its curves", async (t) => {
  const page = await open(t, "fsm", "inspect", join(ROOT, "examples/needs/needs.snbt"));
  await page.getByLabel("shop", { exact: true }).selectOption("running");
  await page.getByLabel("energy").fill("100");
  await page.getByLabel("hunger").fill("70");
  await press(page, "Step");
  await shows(page, "#picture text.running", /shop \(quadratic\(hunger, 0 to 100\) × inverse\(has food\)\)/);
  await shows(page, "#picture [data-of] text", ["▶", "0", "▶ 0.49", "<0.01", "0.30"]);
  await explains(page, ".trees .node.running + .parts .node.running + .parts .outcome", [
    "· quadratic(hunger, 0 to 100) hunger = 70 0.49",
    "· inverse(has food) has food = 0 1.00",
  ]);
});

test("an option that runs to its end keeps the scores that picked it", async (t) => {
  const { page } = await inspect(
    t,
    `{ initial: a, endless: true, states: [{ name: a, behavior: { utility: [
      { score: fear, commit: true, do: { wait: 9 } }, { weight: 0.25, do: rest }] } }] }`,
  );
  await page.getByLabel("fear").fill("0.5");
  await press(page, "Step");
  await press(page, "Step");
  await explains(page, ".trees .running", ["▶ utility as scored at tick 1", "▶ wait 9 8 ticks left 0.50"]);
});

test("a plan shows its steps and its cost", async (t) => {
  const page = await open(t, "fsm", "inspect", join(ROOT, "examples/breach/breach.snbt"));
  await page.getByLabel("squad door_blocked", { exact: true }).check();
  await page.getByLabel("go window").selectOption("running");
  await press(page, "Step");
  await shows(page, "#picture [data-of] text", ["▶ cost 4", "▶ step 1", "step 2", "step 3"]);
  await explains(page, ".trees .passed", ["✓ door_blocked: squad door_blocked"]);
});

test("a tree shows the node that failed, even once that has left its state, and a wait its ticks", async (t) => {
  const { page } = await inspect(
    t,
    `{ initial: hunt, states: [
    { name: hunt, behavior: { sequence: [{ wait: 2 }, { condition: near }, bite] }, transitions: [{ condition: failure, to: lost }] },
    { name: lost, transitions: [{ on: end, to: over }] }, { name: over, final: true }] }`,
  );
  await press(page, "Step");
  await explains(page, ".trees .running", ["▶ sequence", "▶ wait 2 2 ticks left"]);
  await press(page, "Step");
  await press(page, "Step");
  await lit(page, "lost");
  await explains(page, ".trees .outcome", ["✗ sequence", "✓ wait 2", "✗ [near]", "· bite"]);
  await shows(page, "#picture text.failed > title", ["sequence", "[near]"]);
});

test("a guard shows which part failed and its values, and a choice which option it picked", async (t) => {
  const { page } = await inspect(
    t,
    `{ initial: a, endless: true, vars: { ammo: 0 }, states: [
    { name: a, transitions: [
      { on: fire, when: { all: [{ not: jammed }, { if: "ammo > 0" }, aimed] }, to: a },
      { on: roll, choose: [{ to: a, weight: 1, score: luck }, { to: b, weight: 2 }] }] },
    { name: b, transitions: [{ on: roll, to: a }] }] }`,
  );
  await press(page, "fire");
  await explains(page, ".ways .card >> nth=0 >> .outcome", [
    "✗ all of",
    "✓ not jammed",
    "✗ ammo > 0 ammo = 0",
    "· aimed",
  ]);
  await press(page, "roll");
  await explains(page, ".history .parts .outcome", [
    "· → a not picked 0",
    "· luck luck = 0 0",
    "✓ → b picked 2.00",
  ]);
});

test("the paused stack is shown, and a push that cannot fire says so", async (t) => {
  const { page } = await inspect(
    t,
    `{ initial: play, endless: true, transitions: [{ on: escape, push: menu }], states: [
    { name: play }, { name: menu, transitions: [{ on: back, pop: true }] }] }`,
  );
  await press(page, "escape");
  await shows(page, ".stack .pill", ["play"]);
  await shows(page, "#picture .paused > .title", ["play"]);
  await shows(page, ".blocked .reason", ["cannot fire: menu is active"]);
  await shows(page, ".signals .heard", ["back"]);
});

test("a long text can be read in full", async (t) => {
  const long = `${"a very long predicate ".repeat(10)}indeed`;
  const { page } = await inspect(
    t,
    `{ initial: a, endless: true, states: [
    { name: a, on_enter: "${long}", behavior: { condition: "${long}" }, transitions: [{ when: "${long}", to: a }] }] }`,
  );
  await shows(page, "#machine .outcome code", [`[${long}]`, long]);
  const tooltips = await page.locator("#picture title").allTextContents();
  assert.equal(tooltips.filter((it) => it.includes(long)).length, 3);
});
