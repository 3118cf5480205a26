// Saving, and the questions that keep it from losing anyone's work.

import { call } from "./api.js";
import { ask } from "./dialog.js";
import { el, notify, reasonOf } from "./dom.js";

/** @import { Draft } from "./draft.js" */

/** @param {Draft} draft */
export async function save(draft) {
  await draft.settle();
  await draft.follow();
  if (draft.locked || !(draft.isDirty || draft.disk.is_gone)) return;
  try {
    await write(draft, `\`${draft.disk.file}\``);
  } catch (error) {
    if (await ask(`It was not saved: ${reasonOf(error)}`, ["Download it"])) download(draft);
  }
}

/**
 * What has to be said for as long as it holds, if anything.
 * @param {Draft} draft
 */
export function standingOf({ disk, isInConflict, locked }) {
  if (disk.is_gone) return `\`${disk.file}\` has been moved or deleted.`;
  return isInConflict && !locked
    ? `Another program has changed \`${disk.file}\`, and this text lacks that change.`
    : "";
}

/**
 * @param {Draft} draft
 * @param {string} file
 */
async function write(draft, file) {
  const isBroken = draft.chart?.states.length === 0;
  if (
    isBroken &&
    !(await ask(`This text does not parse. Write it to ${file} all the same?`, ["Save it anyway"]))
  )
    return;
  const answers = draft.disk.is_gone ? ["Save it there again", "Download it"] : ["Keep both", "Overwrite it"];
  const answer = standingOf(draft) ? await ask(standingOf(draft), answers) : "Save";
  if (answer === "Download it") download(draft);
  else if (answer === "Keep both") await keepBoth(draft);
  else if (answer) await draft.save();
}

/** @param {Draft} draft */
async function keepBoth(draft) {
  const copy = await call("save_copy", { name: draft.name, text: draft.text });
  await draft.open();
  notify(`Your version is in \`${copy}\`. This is the other.`, "quiet");
}

/** @param {Draft} draft */
function download({ text, disk }) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: disk.file?.split(/[/\\]/).at(-1) ?? "" }).click();
}
