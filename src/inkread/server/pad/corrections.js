// Lay the user's corrections over what was read. A correction is { id, strokes, text, box }.

import { middle, union } from "./geometry.js";

const touches = (correction, part) => part.strokes.some((id) => correction.strokes.includes(id));

/** The words of a line. Ink that was added to a corrected word keeps its own letters. */
export function correctedWords(words, corrections) {
  if (!corrections.length) return words;
  // A null stands for a space.
  let row = words.flatMap((word) => [...word.characters.map((character) => ({ ...character, word })), null]);
  for (const correction of corrections) {
    const covered = (item) => item && !item.correction && touches(correction, item);
    const [first, last] = [row.findIndex(covered), row.findLastIndex(covered)];
    const fixed = { ...correction, correction, word: row[first]?.word };
    if (first >= 0) {
      row.splice(first, last - first + 1, fixed);
    } else {
      const next = words.find((word) => middle(word.box)[0] > middle(correction.box)[0]);
      const at = next ? row.findIndex((item) => item?.word === next) : row.length;
      row.splice(at < 0 ? row.length : at, 0, null, fixed, null);
    }
  }
  const groups = [[]];
  for (const item of row) item ? groups.at(-1).push(item) : groups.push([]);
  return groups.filter((group) => group.length).map(wordOf);
}

function wordOf(items) {
  const fixes = items.flatMap((item) => item.correction ?? []);
  const read = items[0].word;
  if (!fixes.length && read.characters.length === items.length) return read;
  const text = items.map((item) => item.text).join("");
  const earlier = read ? [{ text: read.text }, ...read.alternatives] : [];
  return {
    text,
    fixes,
    read: read?.text,
    confidence: 1,
    alternatives: earlier.filter((other) => other.text !== text),
    opinions: read?.opinions ?? {},
    characters: items.filter((item) => !item.correction),
    box: union(items.map((item) => item.box)),
    strokes: [...new Set(items.flatMap((item) => item.strokes))],
  };
}
