// The WICG Handwriting Recognition API for any browser, backed by the server that this file came from.
// https://wicg.github.io/handwriting-recognition/

import { get, post, settings } from "./api.js";

settings.token = new URL(import.meta.url).searchParams.get("token");

const INTERNAL = Symbol("only the API constructs these");

function expect(condition, message) {
  if (!condition) throw new TypeError(message);
}

const finished = () => new DOMException("The recognizer has been finished.", "InvalidStateError");

class HandwritingStroke {
  #points = [];

  addPoint(point) {
    const { x, y, t } = point ?? {};
    const copy = t === undefined ? { x: Number(x), y: Number(y) } : { x: Number(x), y: Number(y), t: Number(t) };
    expect(Object.values(copy).every(Number.isFinite), "A point needs x and y, which like t must be numbers.");
    this.#points.push(copy);
  }

  getPoints() {
    return structuredClone(this.#points);
  }

  clear() {
    this.#points = [];
  }
}

class HandwritingDrawing {
  #strokes = [];
  #recognizer;
  #hints;

  constructor(key, recognizer, hints) {
    expect(key === INTERNAL, "Illegal constructor");
    [this.#recognizer, this.#hints] = [recognizer, hints];
  }

  addStroke(stroke) {
    expect(stroke instanceof HandwritingStroke, "That is not a HandwritingStroke.");
    this.#strokes.push(stroke);
  }

  removeStroke(stroke) {
    expect(stroke instanceof HandwritingStroke, "That is not a HandwritingStroke.");
    this.#strokes = this.#strokes.filter((other) => other !== stroke);
  }

  clear() {
    this.#strokes = [];
  }

  getStrokes() {
    return [...this.#strokes];
  }

  async getPrediction() {
    if (!this.#recognizer.active) throw finished();
    if (!this.#strokes.length) return [];
    const { recognitionType, textContext: context, alternatives = 3 } = this.#hints;
    const strokes = this.#strokes.map((stroke) => stroke.getPoints().map(({ x, y }) => [x, y]));
    const language = recognitionType === "per-character" ? "none" : this.#recognizer.language;
    const request = { strokes, language, context: context?.slice(-200) };
    let lines = (await post("read", request)).pages[0].paragraphs.flatMap((paragraph) => paragraph.lines);
    if (lines.length < 2) lines = [await post("read-line", request)].filter((line) => line.text);
    if (!lines.length) return [];

    // Each alternative differs in one line, which is read again to find its letters in the ink.
    const changes = lines
      .flatMap((line, at) => line.alternatives.map((other) => ({ ...other, at })))
      .sort((a, b) => b.confidence - a.confidence)
      .slice(0, Math.max(alternatives - 1, 0));
    const others = changes.map(async ({ text, at }) => {
      const own = strokes.map((points, number) => (lines[at].strokes.includes(number) ? points : []));
      return lines.with(at, await post("read-line", { strokes: own, choices: [text] }));
    });
    return [lines, ...(await Promise.all(others))].slice(0, alternatives).map(prediction);
  }
}

function prediction(lines) {
  let text = "";
  const segmentationResult = [];
  for (const line of lines) {
    for (const [at, word] of line.words.entries()) {
      if (text) text += at ? " " : "\n";
      for (const { text: grapheme, parts } of word.characters) {
        const drawingSegments = parts.map(([strokeIndex, beginPointIndex, endPointIndex]) => ({ strokeIndex, beginPointIndex, endPointIndex }));
        segmentationResult.push({ grapheme, beginIndex: text.length, endIndex: (text += grapheme).length, drawingSegments });
      }
    }
  }
  return { text, segmentationResult };
}

class HandwritingRecognizer {
  #state;

  constructor(key, language) {
    expect(key === INTERNAL, "Illegal constructor");
    this.#state = { active: true, language };
  }

  startDrawing(hints = {}) {
    if (!this.#state.active) throw finished();
    return new HandwritingDrawing(INTERNAL, this.#state, { ...hints });
  }

  finish() {
    this.#state.active = false;
  }
}

/** The server's name for the languages, or null unless it has them all. */
async function supported(constraint) {
  expect(constraint?.languages !== undefined, "The constraint needs a languages member.");
  const { languages } = await get("info");
  const codes = [...constraint.languages].map((tag) => {
    const [code, script] = String(tag).toLowerCase().split("-");
    return script?.length === 4 && script !== "latn" ? null : code.replace(/^n[bn]$/, "no");
  });
  return codes.length && codes.every((code) => Object.hasOwn(languages, code)) ? codes.join() : null;
}

navigator.queryHandwritingRecognizer = async (constraint) =>
  (await supported(constraint)) && {
    textAlternatives: true,
    textSegmentation: true,
    hints: { recognitionType: ["text", "per-character"], inputType: ["mouse", "stylus", "touch"], textContext: true, alternatives: true },
  };

navigator.createHandwritingRecognizer = async (constraint) => {
  const language = await supported(constraint).catch((error) => {
    throw error instanceof TypeError ? error : new DOMException(error.message, "UnknownError");
  });
  if (!language) throw new DOMException("These languages are not supported.", "NotSupportedError");
  return new HandwritingRecognizer(INTERNAL, language);
};

Object.assign(globalThis, { HandwritingStroke, HandwritingDrawing, HandwritingRecognizer });
