// Collecting a corpus: many writers copy one script, each under a random code.

import { send } from "./api.js";
import { byId, download } from "./dom.js";
import { load, newId, store } from "./storage.js";

const newWriter = () => [...crypto.getRandomValues(new Uint8Array(5))].map((n) => n.toString(16).padStart(2, "0")).join("");
let writer = newWriter();

async function count() {
  const samples = await load("collected");
  byId("collected").textContent = `${samples.length} samples from ${new Set(samples.map((s) => s.writer)).size} writers`;
}

export const script = () => byId("script").value.split("\n").map((line) => line.trim()).filter(Boolean);

export async function collect(strokes, text) {
  if (!byId("consent").checked) throw new Error("Nothing is kept until the writer has ticked the box to agree.");
  await store("collected", [{ id: newId(), writer, text, strokes }]);
  await count();
}

/** `restart` takes the screen back to the first prompt. */
export function setUpCollecting(restart) {
  const nextWriter = () => {
    writer = newWriter();
    byId("consent").checked = false;
    restart();
    return count();
  };
  byId("script").value = localStorage.script ?? "";
  byId("script").oninput = () => {
    localStorage.script = byId("script").value;
    restart();
  };
  byId("next-writer").onclick = nextWriter;
  byId("withdraw").onclick = async () => {
    await store("collected", [], (await load("collected")).filter((sample) => sample.writer === writer));
    await nextWriter();
  };
  byId("save-corpus").onclick = async () => {
    const samples = (await load("collected")).map(({ id, ...sample }) => sample);
    if (!samples.length) throw new Error("Nothing has been collected yet.");
    download(await (await send("corpus", { samples, split: true })).blob(), "corpus.zip");
  };
  return count();
}
