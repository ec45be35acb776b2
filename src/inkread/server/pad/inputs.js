// The Form, Letters and Japanese screens.

import { get, inLanguage, post } from "./api.js";
import { button, byId, html, say } from "./dom.js";
import { sketch } from "./drawing.js";
import { entry } from "./entry.js";
import { Slate } from "./surface.js";

const CELL = [64, 72]; // as in the style sheet
const FIELDS = {
  Name: { field: "name" },
  Date: { field: "date" },
  Amount: { field: "amount" },
  "Postal code": { field: "digits", boxes: [0, 1, 2, 3, 4].map((at) => [at * CELL[0], 0, (at + 1) * CELL[0], CELL[1]]) },
};

function setUpForm() {
  for (const [name, hints] of Object.entries(FIELDS)) {
    const input = html("input", { class: "result", name });
    const holder = html("div", { role: "group", "aria-label": name }, html("label", {}, name, input));
    byId("fields").append(holder);
    entry(holder, {
      kind: hints.boxes ? "cells" : "",
      read: (strokes) => post("read-line", inLanguage({ strokes, ...hints })),
      preview: (line) => (input.placeholder = line?.text ?? ""),
      enter: (line) => {
        if (line.confidence < 0.02) return say(`That does not look like a ${name.toLowerCase()}. Write it again, or type it.`);
        input.value = line.text;
      },
    });
  }
}

async function setUpLetters() {
  const text = byId("letters-text");
  let queue = Promise.resolve(); // letters must arrive in the order in which they were drawn
  const slate = new Slate(byId("letters-box"), () => {
    const answer = post("classify", { strokes: slate.take(), symbols: "unistrokes" });
    queue = Promise.allSettled([answer, queue]).then(([{ value: [best] = [], reason }]) => {
      if (!best) say(reason?.message ?? "That is not in the chart.");
      else if (best.label === "backspace") text.value = text.value.slice(0, -1);
      else text.value += best.label === "space" ? " " : best.label;
    });
  });
  const chart = await get("symbols/unistrokes");
  byId("chart").append(...chart.map(({ label, strokes }) => html("figure", {}, sketch(strokes, label), html("figcaption", {}, label))));
}

function setUpJapanese() {
  const add = (candidate) => (byId("japanese-text").value += candidate?.label ?? "");
  const pick = (candidate) => () => {
    add(candidate);
    box.clear();
  };
  const box = entry(byId("japanese-entry"), {
    kind: "square",
    read: (strokes) => post("classify", { strokes, symbols: "japanese" }),
    preview: (found) => byId("japanese-candidates").replaceChildren(...(found ?? []).map((c) => button(c.label, pick(c)))),
    enter: (found) => add(found[0]),
  });
}

export function setUpInputs() {
  setUpForm();
  setUpJapanese();
  return setUpLetters();
}
