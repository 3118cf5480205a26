// `fsm inspect` on a file: seeing and stepping.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lit, open, press, scratch, shows, state, until } from "./harness.js";

const LAMP = `{ initial: off, endless: true, states: [
  { name: off, transitions: [{ on: flip, when: powered, to: on }] },
  { name: on, initial: warming, on_enter: "say lit", transitions: [{ on: flip, to: off }], states: [
    { name: warming, transitions: [{ after: 3, to: bright }] },
    { name: bright },
  ] },
] }`;

test("signals, conditions and time move the machine, and time can be rewound", async (t) => {
  const page = await open(t, "fsm", "inspect", scratch(t, "lamp.snbt", LAMP).path);
  await lit(page, "off");
  await press(page, "flip");
  await shows(page, ".tested, .ways .failed code", ["guard, at tick 0", "powered"]);
  await page.getByLabel("powered").check();
  await press(page, "flip");
  await lit(page, "on", "warming");
  await shows(page, ".commands code", ["say lit"]);
  await press(page, "Step");
  await shows(page, ".reason", ["waits for the signal flip", "2 ticks left"]);
  await press(page, "Play");
  await lit(page, "on", "bright");
  await press(page, "Pause");
  await shows(page, ".history .entry", ["3warming → bright after 3", "0off → on flip✓powered "]);
  await page.getByLabel("Time").fill("4");
  await lit(page, "on", "warming");
  await shows(page, "#tick", ["tick 1"]);
  await press(page, "Rewind");
  await lit(page, "off");
  assert.equal(await page.getByLabel("powered").isChecked(), false);
});

test("the picture pans and zooms", async (t) => {
  const page = await open(t, "fsm", "inspect", scratch(t, "lamp.snbt", LAMP).path);
  const box = async () => (await state(page, "off").boundingBox()) ?? assert.fail("it is not drawn");
  const before = await box();
  await page.mouse.move(300, 100);
  await page.mouse.down();
  await page.mouse.move(340, 130);
  await page.mouse.up();
  assert.equal(Math.round((await box()).x - before.x), 40);
  await page.mouse.wheel(0, -300);
  await until(async () => (await box()).width > 1.5 * before.width, true);
  await press(page, "Fit");
  assert.deepEqual(await box(), before);
});

test("a long chart opens large enough to read, and follows its active state", async (t) => {
  const states = Array.from(
    { length: 30 },
    (_, id) => `{ name: s${id}, transitions: [{ on: next, to: s${(id + 1) % 30} }] }`,
  );
  const text = `{ initial: s0, endless: true, states: [${states}] }`;
  const page = await open(t, "fsm", "inspect", scratch(t, "ring.snbt", text).path);
  const box = async (/** @type {string} */ name) =>
    (await state(page, name).boundingBox()) ?? assert.fail("it is not drawn");
  const isInSight = async (/** @type {string} */ name) => {
    const [{ y }, frame] = [await box(name), await page.locator("#picture").boundingBox()];
    return frame !== null && y > frame.y && y < frame.y + frame.height;
  };
  assert.ok((await box("s0")).height >= 10);
  assert.deepEqual([await isInSight("s0"), await isInSight("s20")], [true, false]);
  for (let id = 1; id <= 20; id++) {
    await press(page, "next");
    await lit(page, `s${id}`);
    assert.ok(await isInSight(`s${id}`), `s${id}`);
  }
  await press(page, "Fit");
  assert.deepEqual([await isInSight("s0"), await isInSight("s29")], [true, true]);
});

test("the picture follows whichever region has moved", async (t) => {
  const ring = (/** @type {string} */ name) => {
    const states = Array.from(
      { length: 20 },
      (_, id) => `{ name: ${name}${id}, transitions: [{ on: ${name}, to: ${name}${(id + 1) % 20} }] }`,
    );
    return `{ name: ${name}, initial: ${name}0, states: [${states}] }`;
  };
  const text = `{ initial: both, endless: true, states: [{ name: both, parallel: true, states: [${ring("a")}, ${ring("b")}] }] }`;
  const page = await open(t, "fsm", "inspect", scratch(t, "rings.snbt", text).path);
  for (let id = 1; id < 20; id++) await press(page, "a");
  await lit(page, "both", "a", "a19", "b", "b0");
  const [box, frame] = [await state(page, "a19").boundingBox(), await page.locator("#picture").boundingBox()];
  assert.ok(box && frame && box.y > frame.y && box.y < frame.y + frame.height);
});

test("a counterexample replays, and a problem sits on its state", async (t) => {
  const text = `{ initial: alive, endless: true, never: [{ all: [{ in: dead }, { in: swinging }] }], states: [
    { name: alive, parallel: true, states: [
      { name: body, initial: well, states: [{ name: well, transitions: [{ on: hit, to: dead }] }, { name: dead }] },
      { name: arms, initial: idle, states: [
        { name: idle, transitions: [{ after: 5, to: swinging }] },
        { name: swinging, transitions: [{ after: 2, to: idle }] },
        { name: lost },
      ] },
    ] },
  ] }`;
  const page = await open(t, "fsm", "inspect", scratch(t, "knight.snbt", text).path);
  await shows(page, "#problems strong", ["invariant-violated", "unreachable-state"]);
  await shows(page, '.badge.warning[data-on="8"] title', /lost/);
  await press(page, "Replay");
  await lit(page, "alive", "body", "dead", "arms", "swinging");
});

test("a behavior is driven by inputs, and its running nodes are lit", async (t) => {
  const text = `{ initial: living, endless: true, states: [{ name: living, behavior: { utility: [
    { score: hunger, do: eat }, { weight: 0.5, do: { wait: 9 } },
  ] } }] }`;
  const page = await open(t, "fsm", "inspect", scratch(t, "sim.snbt", text).path);
  await press(page, "Step");
  await shows(page, ".trees .running code", ["utility", "wait 9"]);
  await page.getByLabel("eat").selectOption("running");
  await page.getByLabel("hunger").fill("0.9");
  await press(page, "Step");
  await shows(page, ".trees .running code", ["utility", "eat"]);
  await shows(page, "#picture text.running", /utility.*eat/);
});

test("names and commands stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const one = { name: markup, on_enter: markup, transitions: [{ on: markup, when: markup, to: markup }] };
  const text = JSON.stringify({ initial: markup, [markup]: 1, states: [one] });
  const page = await open(t, "fsm", "inspect", scratch(t, "odd.json", text).path);
  await lit(page, markup);
  await press(page, markup);
  await press(page, "Edit");
  await state(page, markup).click();
  await until(() => page.getByLabel("on_enter", { exact: true }).inputValue(), markup);
  assert.equal(await page.locator("img").count(), 0);
});

test("a table opens read-only, and still runs", async (t) => {
  const page = await open(
    t,
    "fsm",
    "inspect",
    scratch(t, "door.csv", "from,event,to\nshut,push,open\nopen,push,shut\n").path,
  );
  await press(page, "push");
  await lit(page, "open");
  await press(page, "Edit");
  await shows(page, "#form p", /only SNBT and JSON/);
  assert.equal(await page.locator("#save").isVisible(), false);
});

const GUN = `{ initial: ready, endless: true, vars: { ammo: 2 }, private: click,
  signals: { load: { count: int } },
  transitions: [{ on: load, internal: true, action: { set: "ammo += count" } }], states: [
  { name: ready, transitions: [
    { on: fire, action: { set: "ammo -= 1" }, to: firing },
    { condition: always, if: "ammo < 0", action: { raise: click }, to: firing }] },
  { name: firing, tags: busy, vars: { heat: 1.0 }, defer: fire, transitions: [{ on: click, to: ready }] },
] }`;

test("variables, tags and kept signals are shown, variables can be set, and fields can be sent", async (t) => {
  const page = await open(t, "fsm", "inspect", scratch(t, "gun.snbt", GUN).path);
  await shows(page, ".signals button", ["load", "fire"]);
  await shows(page, ".reason", /is tried whenever the machine changes/);
  await page.getByLabel("count").fill("5");
  await press(page, "load");
  const ammo = page.locator(".variables").getByLabel("ammo");
  await until(() => ammo.inputValue(), "7");
  await ammo.fill("3");
  await press(page, "fire");
  await press(page, "fire");
  await shows(page, ".variables code", ["ammo", "firing: heat", "1.0"]);
  await until(() => ammo.inputValue(), "2");
  await shows(page, ".tags .pill", ["busy"]);
  await shows(page, ".kept .pill", ["fire"]);
});
