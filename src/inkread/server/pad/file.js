// The File screen: read a notebook, scan or photo, and correct it.

import { call, inLanguage } from "./api.js";
import { askForText, teach } from "./correct.js";
import { byId, say, svg } from "./dom.js";
import { strokePath } from "./drawing.js";
import { grown, height, rectangle, width } from "./geometry.js";
import { find, store } from "./storage.js";
import { addExports, isDoubtful, lineOfWords } from "./text.js";

let pages = [];
let shownFile;

const linesOf = (page) => page.paragraphs.flatMap((paragraph) => paragraph.lines);

const idOf = (file) => `${file.size} ${file.lastModified} ${file.name}`;

async function open(file) {
  location.hash = "file";
  say(`Reading ${file.name}…`);
  const query = new URLSearchParams(inLanguage({ format: "view", name: file.name }));
  const kept = await find("files", idOf(file));
  ({ pages } = kept ?? (await (await call(`read-file?${query}`, { method: "POST", body: file })).json()));
  shownFile = file;
  byId("file-discard").hidden = !kept;
  byId("file-pages").replaceChildren(...pages.map(drawn));
  showText();
  if (kept) say(`${file.name} is shown as you corrected it.`);
  else say(pages.flatMap(linesOf).length ? `${file.name} has been read.` : `There is no writing in ${file.name}.`);
}

async function discard() {
  if (!confirm(`Discard your corrections to ${shownFile.name}, and read it again?`)) return;
  await store("files", [], [{ id: idOf(shownFile) }]);
  await open(shownFile);
}

function drawn(page) {
  const size = Math.max(width(page.extent), height(page.extent) / 2) || 1;
  const picture = page.picture ? [svg("image", { href: `data:image/jpeg;base64,${page.picture}`, ...rectangle(page.paper) })] : [];
  // Paths are drawn in a space of about 1000 units, whatever the file's own are.
  const scaled = (points) => points.map((point) => point.map((value, axis) => ((value - page.extent[axis]) * 1000) / size));
  const ink = svg(
    "g",
    { transform: `translate(${page.extent[0]} ${page.extent[1]}) scale(${size / 1000})` },
    ...page.ink.map((points) => strokePath(scaled(points), 0.8)),
  );
  const marks = linesOf(page).flatMap((line) => line.words).map((word) => {
    const mark = svg("rect", { class: isDoubtful(word) ? "tint" : "", ...rectangle(word.box), onclick: () => correct(word) });
    return Object.defineProperty(word, "mark", { value: mark }).mark;
  });
  const viewBox = Object.values(rectangle(grown(page.extent, size / 100))).join(" ");
  return svg("svg", { viewBox, role: "img", "aria-label": "A page of the file" }, ...picture, ink, ...marks);
}

function showText() {
  byId("file-text").replaceChildren(...pages.flatMap(linesOf).map((line) => lineOfWords(line.words, correct)));
}

async function correct(word) {
  const text = await askForText(word);
  if (text === null) return;
  teach(word.sample, text, word.text);
  Object.assign(word, { text, confidence: 1 });
  word.mark.classList.remove("tint");
  showText();
  byId("file-discard").hidden = false;
  // All of it, since a profile that has learned more may part the words differently.
  await store("files", [{ id: idOf(shownFile), pages }]);
}

export function setUpFiles(info) {
  byId("file").onchange = ({ target }) => target.files[0] && open(target.files[0]).finally(() => (target.value = ""));
  byId("file-discard").onclick = discard;
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  });
  addExports(byId("file-exports"), info.formats, () => pages);
}
