// Editing by pen. A stroke is a gesture only if it has a gesture's shape and lies where no letter would.

import { post } from "./api.js";
import { around, grown, height, holds, meet, middle, plain, width } from "./geometry.js";

const SMALLEST = 14; // pixels

/**
 * What the stroke could mean for the text around it, by the name of the gesture.
 * Most strokes could mean nothing, and are never sent to be classified.
 */
export function possibleEdits(points, notebook, editor) {
  const box = around(points);
  const [x, y] = middle(box);
  if (Math.max(width(box), height(box)) < SMALLEST) return {};
  const edits = {};

  const within = (stroke) => stroke.points.filter((point) => holds(grown(box, 8, 16), point)).length > 0.6 * stroke.points.length;
  const covered = reversals(points) >= 4 ? [...notebook.strokes.values()].filter((s) => meet(s.box, grown(box, 3, 12)) && within(s)) : [];
  if (covered.length) edits["scratch-out"] = () => notebook.erase(covered);

  for (const { words, box: line } of notebook.rows().filter((row) => meet(grown(row.box, 90, 30), box))) {
    const depth = (word) => (y - word.box[1]) / height(word.box);
    const spanned = words.filter((word) => box[0] < word.box[0] + 3 && box[2] > word.box[2] - 3);
    // A bar across a t also spans a short word, but higher up.
    const struck = spanned.filter((word) => word.text.length > 1 && depth(word) > 0.38 && depth(word) < 0.85);
    if (struck.length && height(box) < 0.3 * width(box)) edits["strike-through"] = () => editor.erase(struck);

    const circled = spanned.filter((word) => box[1] < word.box[1] + 3 && box[3] > word.box[3] - 3);
    if (circled.length) edits.circle = () => editor.correct(circled);

    const cut = words.find((word) => word.text.length > 1 && x > word.box[0] + 5 && x < word.box[2] - 5);
    if (cut && box[1] < line[1] - 8 && box[3] > line[3] + 8) {
      const at = cut.characters.filter((character) => middle(character.box)[0] < x).length;
      edits.split = () => editor.replace([cut], `${cut.text.slice(0, at)} ${cut.text.slice(at)}`.trim());
    }

    const after = words.findIndex((word) => word.box[0] > x - 6);
    const [left, right] = after < 0 ? [words.at(-1)] : [words[after - 1], words[after]];
    if (!left || x < left.box[2] - 12) continue;
    // Close under the baseline, and so above where the next line's letters begin.
    const baseline = left.characters.map((character) => character.box[3]).sort((a, b) => a - b)[left.characters.length >> 1] ?? left.box[3];
    if (right && Math.abs(box[1] - baseline) < 12 && box[3] > baseline + 8) {
      edits.caret = () => editor.correct([left], { append: " " });
      edits.join = () => editor.replace([left, right], left.text + right.text);
    }
    const [start, end] = [points[0], points.at(-1)];
    if (holds(grown(line, 90, 0), start) && box[3] > baseline + 8 && start[0] - end[0] > 40 && end[1] > start[1]) {
      const before = words.findLast((word) => word.box[0] < start[0]);
      edits["new line"] = () => editor.replace([before], `${before.text}\n`, { teach: false });
    }
  }
  return edits;
}

export async function chosenEdit(points, edits) {
  const [best] = await post("classify", { strokes: [plain(points)], symbols: "edit" });
  // A scratch has no fixed shape, and a letter does not go back and forth that often over other ink.
  return edits[best?.label] ?? (reversals(points) >= 7 ? edits["scratch-out"] : undefined);
}

/** How often the pen turns back, along whichever axis it does so more. */
function reversals(points) {
  const box = around(points);
  const counts = [width(box), height(box)].map((size, axis) => {
    let [count, way, extreme] = [0, 1, points[0][axis]];
    for (const point of points) {
      const moved = (point[axis] - extreme) * way;
      if (moved > 0) extreme = point[axis];
      else if (-moved > Math.max(0.35 * size, 6)) [count, way, extreme] = [count + 1, -way, point[axis]];
    }
    return count;
  });
  return Math.max(...counts);
}
