// The dialog in which any word can be made right, and what follows from a correction.

import { post, remove } from "./api.js";
import { button, byId, say } from "./dom.js";
import { faces } from "./faces.js";
import { Keyboard } from "./keyboard.js";
import { newId, store } from "./storage.js";

const [dialog, input] = [byId("correct"), byId("typed")];
let keyboard;
let learns = false;
let before = "";

export function setUpCorrecting(info) {
  learns = info.learns;
  keyboard = new Keyboard(byId("keyboard"), input, info.alphabet, () => before);
  input.oninput = () => showLetters();
  byId("cancel").onclick = () => dialog.close();
}

/** Resolves to the text that the user chose, or to null. */
export function askForText(word, context = "") {
  before = context;
  input.value = word.text.replaceAll("\n", "");
  input.inputMode = "none"; // until it is tapped, so that a tablet's keyboard does not cover ours
  input.onclick = () => (input.inputMode = "text");
  byId("why").hidden = !Object.keys(word.opinions ?? {}).length;
  byId("faces").replaceChildren(...faces(word.opinions ?? {}));
  showLetters();
  return new Promise((resolve) => {
    const finish = (text) => {
      resolve(text);
      dialog.close();
    };
    const offers = (word.alternatives ?? []).slice(0, 6);
    byId("alternatives").replaceChildren(...offers.map(({ text }) => button(text, () => finish(text))));
    byId("correction").onsubmit = (event) => {
      event.preventDefault();
      finish(input.value.trim());
    };
    dialog.onclose = () => dialog.open || resolve(null);
    dialog.showModal();
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
    keyboard.predict();
  });
}

function showLetters(selected = -1) {
  let end = 0;
  const letters = [...input.value].map((letter, at) => {
    const span = [end, (end += letter.length)];
    const select = () => {
      showLetters(at);
      input.focus();
      input.setSelectionRange(...span);
      keyboard.predict();
    };
    return button(letter === " " ? "␣" : letter, select, { "aria-pressed": at === selected });
  });
  byId("spelling").replaceChildren(...letters);
}

/**
 * Teach the profile that `sample` ({ strokes } or { image }) says `text`.
 * Resolves to a function that takes the lesson back.
 */
export async function teach(sample, text, read) {
  if (!text.trim() || !sample) return () => {};
  const listed = sample.strokes && read && read !== text ? [{ id: newId(), strokes: sample.strokes, text, read }] : [];
  store("misread", listed);
  const learned =
    learns &&
    (await post("learn", { ...sample, text }).catch((error) => say(`Corrected, but not learned: ${error.message}`)));
  if (learned) say(`Learned “${text}”.`);
  return () => {
    store("misread", [], listed);
    if (learned) remove(`samples/${learned.id}`).catch(() => {}); // a later lesson may have replaced it
  };
}
