// The Teach screen: prompts to copy, the forms learned so far, and the user's own symbols.

import { get, post, remove, send, settings } from "./api.js";
import { collect, script, setUpCollecting } from "./collect.js";
import { button, byId, html, say } from "./dom.js";
import { sketch } from "./drawing.js";
import { Slate } from "./surface.js";

const MODES = ["wizard", "practise", "collect"];
const slate = new Slate(byId("teach-box"));
let [mode, prompts, step] = ["wizard", [], 0];
let profile = { sentences: [], practice: [], often_corrected: "" };
let learns = false;

function start(chosen = mode) {
  mode = chosen;
  for (const name of MODES) byId(name).ariaPressed = name === mode;
  byId("collecting").hidden = mode !== "collect";
  prompts = { wizard: profile.sentences, practise: profile.practice, collect: script() }[mode];
  showStep(0);
}

function showStep(number) {
  step = number;
  slate.take();
  const focus = mode === "practise" ? ` You most often correct: ${[...profile.often_corrected].join(" ")}` : "";
  const idle = {
    wizard: learns ? "" : "This pad has no profile, so it cannot learn.",
    practise: "Once you have corrected some letters, you can practise them here.",
    collect: "Enter a script above.",
  }[mode];
  const end = prompts.length ? "That was the last one. Thank you." : idle;
  byId("step").textContent = step < prompts.length ? `Copy this in your usual hand (${step + 1} of ${prompts.length}).${focus}` : end;
  byId("prompt").textContent = prompts[step] ?? "";
  byId("teach-next").disabled = byId("teach-skip").disabled = step >= prompts.length;
}

async function submit() {
  if (!slate.strokes.length) throw new Error("Write the sentence in the box first.");
  if (mode === "collect") await collect(slate.strokes, prompts[step]);
  else await post("learn-page", { strokes: slate.strokes, text: prompts[step] });
  say(mode === "collect" ? "Kept." : "Learned.");
  showStep(step + 1);
  if (mode !== "collect") await showForms();
}

function card(strokes, label, caption, onDelete) {
  const bin = button("Delete", onDelete, { "aria-label": `Delete this form of ${label}` });
  return html("figure", {}, sketch(strokes, label), html("figcaption", {}, caption), bin);
}

async function showForms() {
  if (!learns) return;
  profile = await get(`profile?language=${settings.language || "en"}`);
  const forget = async ({ character, samples }) => {
    const texts = profile.samples.filter(({ id }) => samples.includes(id)).map(({ text }) => text);
    if (!confirm(`Forget this “${character}”? The samples that have it go with it:\n\n${texts.slice(0, 10).join("\n")}`)) return;
    for (const id of samples) await remove(`samples/${id}`);
    await showForms();
  };
  byId("forms").replaceChildren(...profile.forms.map((form) => card(form.strokes, form.character, form.character, () => forget(form))));
}

async function showSymbols() {
  const forget = (label) => remove(`symbols/own?${new URLSearchParams({ label })}`).then(showSymbols);
  const symbols = await get("symbols/own");
  byId("symbols").replaceChildren(...symbols.map(({ label, strokes }) => card(strokes, label, label, () => forget(label))));
}

function setUpSymbols() {
  const guess = byId("symbol-guess");
  const box = new Slate(byId("symbol-box"), async (strokes) => {
    const [best] = await post("classify", { strokes });
    guess.textContent = best ? `This looks like your “${best.label}”.` : "This is like none of your symbols yet.";
  });
  const clear = () => {
    box.take();
    guess.textContent = "";
  };
  byId("symbol-clear").onclick = clear;
  byId("symbol-add").onclick = async () => {
    const label = byId("symbol-name").value.trim();
    if (!label || !box.strokes.length) throw new Error("Draw the symbol and give it a name.");
    await send("symbols/own", { label, strokes: box.strokes });
    clear();
    await showSymbols();
  };
}

export async function showTeaching() {
  await Promise.all([showForms(), learns && showSymbols()]);
  if (!slate.strokes.length && (step === 0 || step >= prompts.length)) start();
}

export function setUpTeaching(info) {
  learns = info.learns;
  for (const name of MODES) byId(name).onclick = () => start(name);
  byId("teach-next").onclick = submit;
  byId("teach-skip").onclick = () => showStep(step + 1);
  byId("teach-clear").onclick = () => slate.take();
  setUpSymbols();
  return setUpCollecting(() => start("collect"));
}
