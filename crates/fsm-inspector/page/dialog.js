// Questions, and the text of a file that cannot be edited here.

import { button, byId, el, prose } from "./dom.js";

const dialog = byId("dialog", HTMLDialogElement);

/**
 * Gives the answer, or an empty one if the user has backed out. Enter backs out.
 * @template {string} Answer
 * @param {string} question
 * @param {Answer[]} answers
 * @returns {Promise<Answer | "">}
 */
export function ask(question, answers) {
  const buttons = answers.map((answer) => button(answer, () => dialog.close(answer)));
  const back = button("Go back", () => dialog.close(), { autofocus: true });
  show(el("p", {}, prose(question)), el("div", { class: "wrap" }, buttons, back));
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(answers.find((it) => it === dialog.returnValue) ?? "");
  });
}

/**
 * @param {string} name
 * @param {string} text
 * @param {number} line
 */
export function showFile(name, text, line) {
  const lines = text.split("\n").map((it, index) => el(index + 1 === line ? "mark" : "div", {}, `${it}\n`));
  const heading = el("code", { class: "spacer" }, `${name}:${line}`);
  const close = button("Close", () => dialog.close());
  show(el("div", { class: "row" }, heading, close), el("pre", {}, lines));
  lines[line - 1]?.scrollIntoView({ block: "center" });
}

/** @param {...Node} content */
function show(...content) {
  dialog.replaceChildren(...content);
  dialog.returnValue = "";
  dialog.showModal();
}
