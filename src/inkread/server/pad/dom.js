// Building the page. Text only ever goes in as text nodes, so nothing read or taught becomes markup.

export const byId = (id) => document.getElementById(id);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

let fading;

/** Good news fades. A problem stays until the next message. */
export function say(message, { bad = false } = {}) {
  const status = byId("status");
  clearTimeout(fading);
  status.textContent = message;
  status.classList.toggle("bad", bad);
  if (!bad) fading = setTimeout(() => (status.textContent = ""), 3000);
}

export function download(blob, name) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Every failed action ends up here, so no handler needs a catch of its own to be heard.
addEventListener("unhandledrejection", (event) => {
  say(event.reason.message, { bad: true });
  // A TypeError is a fault in the pad, and belongs in the console too.
  if (!(event.reason instanceof TypeError)) event.preventDefault();
});
