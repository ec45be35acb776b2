// Each voice that judged a word, as a face that smiles as much as it is sure.

import { html, svg } from "./dom.js";

const VOICES = {
  pen: ["I follow the pen", "#ffd25e"],
  picture: ["I look at the shape", "#8fd0ff"],
  print: ["I know print too", "#ffb3a7"],
  profile: ["I know your writing", "#a6e59a"],
  language: ["I know the words", "#d9b8ff"],
};

export function faces(opinions) {
  const names = Object.keys(VOICES).filter((name) => name !== (opinions.pen ? "print" : "pen"));
  return names.map((name) => {
    const [[role, colour], opinion] = [VOICES[name], opinions[name]];
    const mood = !opinion ? "asleep" : opinion.confidence > 0.75 ? "sure" : opinion.confidence > 0.35 ? "not so sure" : "just guessing";
    const bend = opinion ? 44 * opinion.confidence - 18 : 0;
    const face = svg(
      "svg",
      { viewBox: "0 0 100 100", role: "img", "aria-label": mood, opacity: opinion ? 1 : 0.45 },
      svg("circle", { cx: 50, cy: 50, r: 47, fill: colour, stroke: "none" }),
      svg("path", { d: opinion ? "M35 34v9M65 34v9" : "M28 40q7 6 14 0M58 40q7 6 14 0" }),
      svg("path", { d: `M29 ${66 - bend / 5}q21 ${bend} 42 0` }),
    );
    const caption = html("figcaption", {}, html("small", {}, role), html("b", {}, opinion ? `“${opinion.text}”` : "zzz"), mood);
    return html("figure", { "data-voice": name }, face, caption);
  });
}
