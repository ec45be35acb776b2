// The Report screen: misread words, saved as a corpus file.

import { send } from "./api.js";
import { button, byId, download, html } from "./dom.js";
import { sketch } from "./drawing.js";
import { load, store } from "./storage.js";

export async function showReport() {
  const chosen = new Set();
  const rows = (await load("misread")).map((item) => {
    const tick = html("input", { type: "checkbox", onchange: () => (tick.checked ? chosen.add(item) : chosen.delete(item)) });
    const drop = button("Remove", () => store("misread", [], [item]).then(showReport));
    const ink = sketch(item.strokes, `Your ink for ${item.text}`, { guided: false });
    return html("label", { class: "check" }, tick, ink, html("b", {}, item.text), `was read as “${item.read}”`, html("span", { class: "gap" }), drop);
  });
  byId("misread").replaceChildren(...rows);
  byId("save-report").onclick = async () => {
    if (!chosen.size) throw new Error("Tick at least one word.");
    const samples = [...chosen].map(({ text, strokes }) => ({ text, strokes }));
    download(await (await send("corpus", { samples })).blob(), "misread.parquet");
  };
}
