// Scheme by pen: the parser says which tokens may come next, and the reader is held to them.

import { post } from "../api.js";
import { button, byId, say } from "../dom.js";
import { entry } from "../entry.js";
import { BUILT_IN, KEYWORDS, evaluate, expected, parse } from "./lisp.js";

const PATTERNS = { "(": "\\(", ")": "\\)", number: "\\d+", name: "[a-z]+", operator: "[-+*/=<]", keyword: KEYWORDS.join("|") };
const tokens = [];
const names = new Set(KEYWORDS);

const isUnknown = (token) => /^[a-z]+$/.test(token) && !names.has(token);

function run() {
  if (tokens.some(isUnknown)) return "";
  const scope = Object.assign(Object.create(null), BUILT_IN);
  try {
    const value = parse(tokens).finished.map((expression) => evaluate(expression, scope)).at(-1);
    return value === undefined ? "" : `⇒ ${typeof value === "function" ? "a function" : value}`;
  } catch (error) {
    return error.message;
  }
}

function show() {
  const add = (token) => () => {
    names.add(token);
    show();
  };
  const shown = tokens.map((token) => (isUnknown(token) ? button(token, add(token), { class: "word unknown" }) : token));
  byId("program").replaceChildren(...shown.flatMap((token) => [token, " "]));
  byId("expected").textContent = `Next: ${expected(tokens).join(", ")}`;
  byId("value").textContent = run();
}

entry(byId("entry"), {
  read(strokes) {
    const pattern = expected(tokens).map((kind) => PATTERNS[kind]).join("|");
    return post("read-line", { strokes, pattern, words: [...names], language: "none" });
  },
  preview: () => {},
  enter({ text, confidence }) {
    if (confidence < 0.02) return say("That cannot come next.");
    tokens.push(text);
    show();
  },
});
byId("back").onclick = () => {
  tokens.pop();
  show();
};
show();
