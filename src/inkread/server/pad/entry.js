// A box whose writing is entered by a button, a pause, or a gesture: down and then left, like ↵.

import { post } from "./api.js";
import { button, html } from "./dom.js";
import { around, height, width } from "./geometry.js";
import { Slate } from "./surface.js";

const PAUSE = 1500; // milliseconds

/**
 * `read(strokes)` is called after every stroke, and resolves to a result that `preview` shows.
 * `enter(result)` gets the last one.
 */
export function entry(holder, { kind = "", read, preview, enter }) {
  const box = html("div", { class: `box ${kind}` });
  const pauses = html("input", { type: "checkbox" });
  let [reading, timer] = [null, 0];

  const clear = () => {
    clearTimeout(timer);
    slate.take();
    reading = null;
    preview(null);
  };
  const confirm = async () => {
    const mine = slate.strokes.length && (reading ?? read(slate.strokes));
    const count = slate.strokes.length;
    const result = await mine;
    if (!mine || count !== slate.strokes.length) return;
    clear();
    enter(result);
  };
  const slate = new Slate(box, async (strokes) => {
    if (await isReturn(strokes)) {
      strokes.pop();
      return confirm();
    }
    const mine = (reading = read(strokes));
    const result = await mine.catch((error) => {
      reading = null;
      throw error;
    });
    if (mine !== reading) return;
    preview(result);
    if (pauses.checked) timer = setTimeout(confirm, PAUSE);
  });
  slate.onStart = () => clearTimeout(timer);

  const pause = html("label", { class: "check" }, pauses, "Enter after a pause");
  holder.append(box, html("div", { class: "tools" }, button("Enter", confirm, { class: "main" }), button("Clear", clear), pause));
  return { clear };
}

/** Its leftward leg must be longer than any hook of a letter or a kanji. */
async function isReturn(strokes) {
  const last = strokes.at(-1);
  const box = around(last);
  if (strokes.length < 2 || last[0][0] - last.at(-1)[0] < 70 || width(box) < 1.5 * height(box)) return false;
  const [best] = await post("classify", { strokes: [last], symbols: "edit" });
  return best?.label === "new line" && last === strokes.at(-1);
}
