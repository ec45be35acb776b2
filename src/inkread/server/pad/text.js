// The recognised text beside a page, and taking it away.

import { send } from "./api.js";
import { button, download, html, say } from "./dom.js";

export const isDoubtful = (word) => word.confidence < 0.6;

export const textOf = (rows) =>
  rows.map(({ words }) => words.map((word) => word.text).filter(Boolean).join(" ").replace(/\n ?/g, "\n").trimEnd()).join("\n");

/** One line of text, in which each word is a button. */
export function lineOfWords(words, onTap) {
  const parts = words.flatMap((word) => {
    const text = word.text.trim();
    const label = isDoubtful(word) ? { "aria-label": `${text}, doubtful` } : {};
    const tappable = button(text || "…", () => onTap(word), { class: isDoubtful(word) ? "word doubtful" : "word", ...label });
    return [tappable, word.text.endsWith("\n") ? html("br") : " "];
  });
  return html("p", {}, ...parts);
}

/** Add Copy and Download to a toolbar. `pages` gives what the export route takes. */
export function addExports(toolbar, formats, pages) {
  const copy = async () => {
    const text = pages().flatMap((page) => page.paragraphs.map(({ lines }) => textOf(lines))).join("\n\n");
    // Browsers offer no clipboard to a page that a tablet loads over plain HTTP.
    if (!navigator.clipboard) return prompt("Copy this text:", text);
    await navigator.clipboard.writeText(text);
    say("Copied.");
  };
  const save = async () => {
    const format = menu.value;
    menu.value = "";
    download(await (await send("export", { format, pages: pages() })).blob(), `handwriting${formats[format]}`);
  };
  const options = Object.keys(formats).map((name) => html("option", { value: name }, name));
  const menu = html("select", { "aria-label": "Download", onchange: save }, html("option", { value: "" }, "Download"), ...options);
  toolbar.append(html("span", { class: "gap" }), button("Copy", copy), menu);
}
