// The page being written: its strokes and corrections, their history, and the lines read from them.

import { Unreachable, inLanguage, post } from "./api.js";
import { correctedWords } from "./corrections.js";
import { around, grown, height, meet, middle, plain, union } from "./geometry.js";
import { load, newId, store } from "./storage.js";

const RETRY = 1500; // milliseconds
const REACH = 26; // how far from a line's middle, in pixels, new ink is sure to concern it

const across = ([, top, , bottom]) => [-Infinity, top, Infinity, bottom];

export class Notebook {
  strokes = new Map();
  corrections = new Map();
  /** As the server read them, but with stroke ids in place of stroke numbers. */
  lines = [];
  done = [];
  undone = [];

  onInk = () => {};
  onText = () => {};
  onProblem = () => {};

  #stale = [];
  #reading = false;

  async open() {
    const [strokes, corrections] = await Promise.all([load("strokes"), load("corrections")]);
    this.#apply({ strokes, corrections }, {}, false);
  }

  addStroke(points) {
    this.change({ strokes: [{ id: newId(), points, box: around(points) }] });
  }

  /** Corrections go with the last of their ink. */
  erase(strokes) {
    const gone = new Set(strokes.map((stroke) => stroke.id));
    const orphaned = (fix) => fix.strokes.some((id) => gone.has(id));
    if (gone.size) this.change({}, { strokes, corrections: [...this.corrections.values()].filter(orphaned) });
  }

  /** Fix the text of some neighbouring words. Returns the correction. */
  correct(words, text) {
    const strokes = words.flatMap((word) => word.strokes);
    const correction = { id: newId(), text, strokes, box: union(words.map((word) => word.box)) };
    this.change({ corrections: [correction] }, { corrections: words.flatMap((word) => word.fixes ?? []) });
    return correction;
  }

  change(added, removed = {}) {
    this.done.push([added, removed]);
    this.undone = [];
    this.#apply(added, removed);
  }

  undo() {
    this.#travel(this.done, this.undone);
  }

  redo() {
    this.#travel(this.undone, this.done);
  }

  readAgain() {
    this.#stale.push([0, -Infinity, 0, Infinity]);
    this.#read();
  }

  /** The lines in reading order, with the corrections in place. */
  rows() {
    const rows = this.lines.map((line) => ({ line, fixes: [] }));
    for (const fix of this.corrections.values()) {
      const home =
        rows.find(({ line }) => line.strokes.some((id) => fix.strokes.includes(id))) ??
        rows.find(({ line }) => Math.abs(middle(line.box)[1] - middle(fix.box)[1]) < REACH);
      if (home) home.fixes.push(fix);
      else rows.push({ line: { words: [], strokes: [], box: fix.box }, fixes: [fix] });
    }
    const place = ({ line }) => middle(line.box);
    rows.sort((a, b) => (Math.abs(place(a)[1] - place(b)[1]) < REACH ? place(a)[0] - place(b)[0] : place(a)[1] - place(b)[1]));
    return rows.map(({ line, fixes }) => {
      // A row stays the same object while nothing in it changes, so that it is not drawn again.
      const key = fixes.map((fix) => fix.id).join();
      if (line.row?.key !== key) line.row = { key, box: line.box, words: correctedWords(line.words, fixes) };
      return line.row;
    });
  }

  #travel(from, to) {
    if (!from.length) return;
    const [added, removed] = from.pop();
    to.push([removed, added]);
    this.#apply(removed, added);
  }

  #apply(added, removed, save = true) {
    for (const shelf of ["strokes", "corrections"]) {
      const [fresh, old] = [added[shelf] ?? [], removed[shelf] ?? []];
      for (const item of old) this[shelf].delete(item.id);
      for (const item of fresh) this[shelf].set(item.id, item);
      if (save && fresh.length + old.length) store(shelf, fresh, old);
    }
    const changed = [...(added.strokes ?? []), ...(removed.strokes ?? [])];
    this.#stale.push(...changed.map((stroke) => stroke.box));
    this.onInk(added.strokes ?? [], removed.strokes ?? []);
    if (added.corrections?.length || removed.corrections?.length) this.onText();
    this.#read();
  }

  /** One request at a time. Strokes that come meanwhile are gathered into the next. */
  async #read() {
    if (this.#reading) return;
    this.#reading = true;
    while (this.#stale.length) {
      const boxes = this.#stale.splice(0);
      try {
        await this.#readAround(boxes);
        this.onProblem(null);
        this.onText();
      } catch (error) {
        this.onProblem(error);
        if (!(error instanceof Unreachable)) continue;
        this.#stale.push(...boxes);
        await new Promise((resolve) => setTimeout(resolve, RETRY));
      }
    }
    this.#reading = false;
  }

  async #readAround(boxes) {
    const bands = boxes.map(across);
    const concerns = (box) => bands.some((band) => meet(band, box));
    const core = ({ box }) => grown([box[0], middle(box)[1], box[2], middle(box)[1]], 0, Math.max(REACH, height(box) / 2));
    const stale = this.lines.filter((line) => concerns(core(line)));
    const kept = this.lines.filter((line) => !stale.includes(line));
    const settled = new Set(kept.flatMap((line) => line.strokes));
    const own = new Set(stale.flatMap((line) => line.strokes));
    bands.push(...stale.map((line) => across(line.box)));
    const strokes = [...this.strokes.values()]
      .filter(({ id, box }) => own.has(id) || (!settled.has(id) && concerns(grown(box, REACH))))
      .sort((a, b) => a.id - b.id);

    const top = union(strokes.map((stroke) => stroke.box))[1];
    const above = this.rows().findLast((row) => middle(row.box)[1] < top);
    const context = above?.words.map((word) => word.text).join(" ").slice(-200);
    const { pages } = await post("read", inLanguage({ strokes: strokes.map(({ points }) => plain(points)), context }));
    const lines = pages[0].paragraphs.flatMap((paragraph) => paragraph.lines);
    for (const node of lines.flatMap((line) => [line, ...line.words.flatMap((word) => [word, ...word.characters])])) {
      node.strokes = node.strokes.map((number) => strokes[number].id);
    }
    this.lines = [...kept, ...lines];
  }
}
