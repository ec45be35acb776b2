// Something to write on with a stylus, a finger or a mouse.

import { html, svg } from "./dom.js";
import { piece, strokePath } from "./drawing.js";
import { plain } from "./geometry.js";

const PALM = 44; // a touch wider than this, in pixels, is no fingertip
const ERASER_END = 32; // the bit of `buttons` for the back of a stylus

// Once a stylus has been near, touches are a resting hand or a wish to scroll.
let stylusSeen = false;

export class Surface {
  erasing = false;
  onStart = () => {};
  onStroke = () => {};
  onErase = () => {};
  onErased = () => {};

  #pointer = null;
  #points = [];
  #erases = false;

  constructor(holder) {
    this.holder = holder;
    this.ink = svg("svg", { "aria-hidden": true });
    // The stroke under way has a layer of its own, so that a full page is not painted again for it.
    this.live = svg("svg", { "aria-hidden": true });
    this.element = html("div", { class: "surface" }, this.ink, this.live);
    holder.append(this.element);
    this.element.onpointerdown = (event) => this.#down(event);
    this.element.onpointermove = (event) => this.#move(event);
    this.element.onpointerup = this.element.onpointercancel = (event) => this.#up(event);
    this.element.oncontextmenu = (event) => event.preventDefault();
  }

  #down(event) {
    stylusSeen ||= event.pointerType === "pen";
    if (event.pointerType === "touch" && (stylusSeen || event.width > PALM)) return;
    if (this.#pointer && event.pointerType === "touch") {
      this.#reset(); // two fingers scroll
      return;
    }
    if (event.button !== 0 && !(event.buttons & ERASER_END)) return;
    this.#reset(); // a stylus takes over from a palm that landed first
    this.#pointer = event;
    this.#erases = this.erasing || Boolean(event.buttons & ERASER_END);
    if (event.isTrusted) this.element.setPointerCapture(event.pointerId);
    this.onStart();
    this.#add([event]);
  }

  #move(event) {
    stylusSeen ||= event.pointerType === "pen";
    if (event.pointerId === this.#pointer?.pointerId) {
      const events = event.getCoalescedEvents?.() ?? [];
      this.#add(events.length ? events : [event]);
    } else if (event.pointerType === "touch" && !this.#pointer && event.isPrimary && event.width <= PALM) {
      this.holder.scrollBy(-event.movementX, -event.movementY);
    }
  }

  #up(event) {
    if (event.pointerId !== this.#pointer?.pointerId) return;
    // The system cancels a touch that it takes for a palm. A pen's ink is kept whatever happens.
    const points = event.type === "pointercancel" && event.pointerType === "touch" ? [] : this.#points;
    this.#reset();
    if (this.#erases) this.onErased();
    else if (points.length) this.onStroke(points);
  }

  #add(events) {
    const corner = this.element.getBoundingClientRect();
    const round = (value) => Math.round(value * 100) / 100;
    let outline = "";
    for (const { clientX, clientY, pressure, pointerType } of events) {
      const point = [clientX - corner.left, clientY - corner.top, pointerType === "pen" ? pressure : 0.5];
      this.#points.push(point.map(round));
      outline += piece(this.#points, this.#points.length - 1);
    }
    if (this.#erases) this.onErase(this.#points.slice(-events.length - 1));
    else this.live.append(svg("path", { d: outline }));
  }

  #reset() {
    this.#pointer = null;
    this.#points = [];
    this.live.replaceChildren();
  }
}

/** A surface that simply keeps what is written on it until it is cleared. */
export class Slate extends Surface {
  strokes = [];

  constructor(holder, onChange = () => {}) {
    super(holder);
    this.onStroke = (points) => {
      this.strokes.push(plain(points));
      this.ink.append(strokePath(points));
      onChange(this.strokes);
    };
  }

  /** Clears the slate, and returns what was on it. */
  take() {
    this.ink.replaceChildren();
    return this.strokes.splice(0);
  }
}
