// The Write screen.

import { askForText, teach } from "./correct.js";
import { byId, say, svg } from "./dom.js";
import { strokePath } from "./drawing.js";
import { around, distance, grown, meet, middle, plain, rectangle } from "./geometry.js";
import { chosenEdit, possibleEdits } from "./gestures.js";
import { Notebook } from "./notebook.js";
import { Surface } from "./surface.js";
import { addExports, isDoubtful, lineOfWords, textOf } from "./text.js";

const RULE = 72; // as in the style sheet
const ERASER = 9;

export const notebook = new Notebook();
const surface = new Surface(byId("page"));
const tints = svg("svg", { "aria-hidden": true });
const paths = new Map();
const drawnRows = new WeakMap();
/** For each correction that was taught, how to take the lesson back. */
const lessons = new Map();
const extent = [0, 0];

const editor = {
  erase: (words) => notebook.erase(inkOf(words)),

  async correct(words, { append = "" } = {}) {
    const all = notebook.rows().flatMap((row) => row.words);
    const context = textOf([{ words: all.slice(0, all.indexOf(words[0])) }]);
    const word = words.length > 1 ? { text: textOf([{ words }]) } : words[0];
    const text = await askForText({ ...word, text: word.text + append }, context && `${context} `);
    if (text !== null) editor.replace(words, text, { teach: !append });
  },

  replace(words, text, { teach: teaches = true } = {}) {
    const correction = notebook.correct(words, text);
    const strokes = inkOf(words).map((stroke) => plain(stroke.points));
    if (teaches && strokes.length) lessons.set(correction, teach({ strokes }, text, words.map((w) => w.read ?? w.text).join(" ")));
  },
};

function inkOf(words) {
  return [...new Set(words.flatMap((word) => word.strokes))].sort((a, b) => a - b).flatMap((id) => notebook.strokes.get(id) ?? []);
}

function showInk(added, removed) {
  for (const { id } of removed) paths.get(id)?.remove();
  for (const { id, points, box } of added) {
    paths.set(id, surface.ink.appendChild(strokePath(points)));
    [extent[0], extent[1]] = [Math.max(extent[0], box[2]), Math.max(extent[1], box[3])];
  }
  surface.element.style.width = `${Math.ceil(extent[0])}px`;
  surface.element.style.height = `${Math.ceil(extent[1] / RULE / 8 + 1) * RULE * 8}px`;
  byId("undo").disabled = !notebook.done.length;
  byId("redo").disabled = !notebook.undone.length;
}

function showText() {
  const drawn = notebook.rows().map((row) => {
    if (!drawnRows.has(row)) {
      const marks = row.words.filter(isDoubtful).map((word) => svg("rect", { class: "tint", rx: 6, ...rectangle(grown(word.box, 4)) }));
      drawnRows.set(row, [lineOfWords(row.words, (word) => editor.correct([word])), svg("g", {}, ...marks)]);
    }
    return drawnRows.get(row);
  });
  // Unchanged lines stay in place, or a screen reader would announce them all again.
  for (const [at, holder] of [byId("text"), tints].entries()) {
    const wanted = drawn.map((parts) => parts[at]);
    for (const child of [...holder.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((child, place) => child.parentNode || holder.insertBefore(child, holder.children[place] ?? null));
  }
}

async function finishStroke(points) {
  const edits = possibleEdits(points, notebook, editor);
  if (!Object.keys(edits).length) return notebook.addStroke(points);
  const waiting = surface.ink.appendChild(strokePath(points));
  const edit = await chosenEdit(points, edits).catch(() => undefined);
  waiting.remove();
  if (edit) edit();
  else notebook.addStroke(points);
}

function undo() {
  for (const correction of notebook.done.at(-1)?.[0].corrections ?? []) {
    lessons.get(correction)?.then((takeBack) => takeBack());
    lessons.delete(correction);
  }
  notebook.undo();
}

async function type() {
  const rows = notebook.rows();
  const text = await askForText({ text: "" }, rows.length ? `${textOf(rows.slice(-1))} ` : "");
  const [, top, right, bottom] = rows.at(-1)?.box ?? [0, 30, 0, 70];
  if (text) notebook.correct([{ strokes: [], box: [right + 20, top, right + 20 + 14 * text.length, bottom] }], text);
}

function asPages() {
  const strokes = [...notebook.strokes.values()].sort((a, b) => a.id - b.id);
  const parts = new Map(strokes.map(({ id, points }, number) => [id, [number, 0, points.length]]));
  const paragraphs = [];
  let last = -Infinity;
  for (const { words, box } of notebook.rows()) {
    if (middle(box)[1] - last > 1.6 * RULE) paragraphs.push({ lines: [] });
    last = middle(box)[1];
    const { lines } = paragraphs.at(-1);
    lines.push({ words: [] });
    for (const { text, box, confidence, strokes, alternatives } of words) {
      const own = strokes.map((id) => parts.get(id)).filter(Boolean);
      lines.at(-1).words.push({ text, box, confidence, parts: own, alternatives: alternatives.filter((other) => "confidence" in other) });
      if (text.endsWith("\n")) lines.push({ words: [] });
    }
  }
  return [{ ink: strokes.map(({ points }) => plain(points)), paragraphs }];
}

export async function setUpWriting(info) {
  surface.element.prepend(tints);
  surface.onStroke = finishStroke;
  const rubbed = new Set();
  surface.onErase = (points) => {
    for (const stroke of notebook.strokes.values()) {
      if (!meet(stroke.box, grown(around(points), ERASER))) continue;
      if (stroke.points.some((p) => distance(p, points) < ERASER) || distance(points.at(-1), stroke.points) < ERASER) {
        rubbed.add(stroke);
        paths.get(stroke.id).remove();
      }
    }
  };
  surface.onErased = () => {
    notebook.erase([...rubbed]);
    rubbed.clear();
  };

  let troubled = false;
  notebook.onProblem = (error) => {
    if (error || troubled) say(error?.message ?? "Connected again.", { bad: Boolean(error) });
    troubled = Boolean(error);
  };
  notebook.onInk = showInk;
  notebook.onText = showText;

  for (const tool of ["pen", "eraser"]) {
    byId(tool).onclick = () => {
      surface.erasing = tool === "eraser";
      byId("pen").ariaPressed = !surface.erasing;
      byId("eraser").ariaPressed = surface.erasing;
    };
  }
  byId("undo").onclick = undo;
  byId("redo").onclick = () => notebook.redo();
  byId("clear").onclick = () => notebook.change({}, { strokes: [...notebook.strokes.values()], corrections: [...notebook.corrections.values()] });
  byId("type").onclick = type;
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !byId("page").offsetParent || event.target.matches("input")) return;
    if (key === "z" && !event.shiftKey) undo();
    else if (key === "z" || key === "y") notebook.redo();
  });
  addExports(byId("write-exports"), info.formats, asPages);
  await notebook.open();
}
