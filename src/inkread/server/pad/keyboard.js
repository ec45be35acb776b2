// An on-screen keyboard with every character of the alphabet.

import { inLanguage, post } from "./api.js";
import { button, html } from "./dom.js";
import { LETTER_ROWS, pickKey } from "./keys.js";

const VIETNAMESE = /[ĩũơưẠ-ỹ]/u;

export class Keyboard {
  #layer = "abc";
  #shifted = false;
  #chances = {};

  /** Types into `input`. `context` gives the text that stands before the input's. */
  constructor(holder, input, alphabet, context) {
    const rows = (characters) => characters.join("").match(/.{1,10}/g);
    const others = [...alphabet].filter((c) => c !== " " && !/[A-Za-z]/.test(c));
    const letters = others.filter((c) => /\p{Ll}/u.test(c));
    this.layers = {
      abc: LETTER_ROWS,
      123: rows([..."1234567890", ...others.filter((c) => !/[\p{L}\d]/u.test(c))]),
      àéñ: rows(letters.filter((c) => c <= "ÿ")),
      čłş: rows(letters.filter((c) => c > "ÿ" && !VIETNAMESE.test(c))),
      ếộữ: rows(letters.filter((c) => VIETNAMESE.test(c))),
    };
    Object.assign(this, { holder, input, context });
    // Keys must not take the caret out of the input.
    holder.onpointerdown = (event) => event.preventDefault();
    this.#show("abc");
  }

  async predict() {
    const characters = this.#keys().map((key) => key.textContent);
    const before = (this.context() + this.input.value.slice(0, this.input.selectionStart)).slice(-200);
    this.#chances = {};
    const asked = (this.asked = post("next-characters", inLanguage({ before, characters: characters.join("") })));
    const chances = await asked.catch(() => []); // without the server, the nearest key wins
    if (asked === this.asked) this.#chances = Object.fromEntries(chances.map((chance, at) => [characters[at], chance]));
  }

  #keys() {
    return [...this.holder.querySelectorAll(".key")];
  }

  #show(layer, shifted = false) {
    [this.#layer, this.#shifted] = [layer, shifted];
    const key = (c) => button(shifted && !"ßµ".includes(c) ? c.toUpperCase() : c, (event) => this.#tap(event), { class: "key" });
    const show = (...state) => () => {
      this.#show(...state);
      this.predict();
    };
    this.holder.replaceChildren(
      ...this.layers[layer].map((row) => html("div", {}, ...[...row].map(key))),
      html(
        "div",
        { class: "controls" },
        button("⇧", show(layer, !shifted), { "aria-label": "Shift", "aria-pressed": shifted }),
        ...Object.keys(this.layers).filter((name) => name !== layer).map((name) => button(name, show(name))),
        button("space", () => this.#type(" "), { class: "space" }),
        button("⌫", () => this.#type(""), { "aria-label": "Backspace" }),
      ),
    );
  }

  #tap(event) {
    const keys = this.#keys().map((key) => {
      const { left, top, width, height } = key.getBoundingClientRect();
      return { character: key.textContent, x: left + width / 2, y: top + height / 2, width, height };
    });
    // A click from a real keyboard or a screen reader has no position.
    this.#type(event.detail ? pickKey(keys, event.clientX, event.clientY, this.#chances) : event.target.textContent);
  }

  #type(text) {
    const { selectionStart: start, selectionEnd: end, value } = this.input;
    const erased = !text && start === end ? ([...value.slice(0, start)].at(-1)?.length ?? 0) : 0;
    this.input.setRangeText(text, start - erased, end, "end");
    this.input.dispatchEvent(new Event("input"));
    if (this.#shifted) this.#show(this.#layer);
    this.predict();
  }
}
