// Ink as SVG.

import { svg } from "./dom.js";
import { around, grown, height, rectangle, width } from "./geometry.js";

/** The outline of the piece from point `at - 1` to point `at`, as wide as the pen was pressed. */
export function piece(points, at, size = 1) {
  const [[ax, ay, from = 0.5], [bx, by, to = 0.5]] = [points[at - 1] ?? points[at], points[at]];
  const [r, s] = [from, to].map((pressure) => size * (0.5 + 1.5 * pressure));
  const angle = Math.atan2(by - ay, bx - ax);
  const corner = (x, y, side) => `${(x - side * Math.sin(angle)).toFixed(2)} ${(y + side * Math.cos(angle)).toFixed(2)}`;
  const cap = (radius) => `A${radius.toFixed(2)} ${radius.toFixed(2)} 0 0 0 `;
  return `M${corner(ax, ay, r)}L${corner(bx, by, s)}${cap(s)}${corner(bx, by, -s)}L${corner(ax, ay, -r)}${cap(r)}${corner(ax, ay, r)}`;
}

export const strokePath = (points, size = 1) => svg("path", { d: points.map((_, at) => piece(points, at, size)).join("") });

/** A small picture of strokes. `guided` adds a numbered dot at each start and an arrow at each end. */
export function sketch(strokes, label, { guided = true } = {}) {
  const box = around(strokes.flat());
  const unit = (guided ? Math.max(width(box), height(box)) : 2 * height(box)) / 100 || 1;
  const parts = strokes.map((points) =>
    svg("polyline", { points: [points[0], ...points].map(([x, y]) => `${x},${y}`).join(" "), "stroke-width": 4 * unit }),
  );
  for (const [at, points] of guided ? strokes.entries() : []) {
    const [x, y] = points.at(-1);
    const [px, py] = points.findLast(([px, py]) => Math.hypot(px - x, py - y) > 6 * unit) ?? [x, y];
    const turn = (Math.atan2(y - py, x - px) * 180) / Math.PI;
    const place = (x, y) => `translate(${x} ${y}) scale(${unit})`;
    parts.push(
      svg("path", { class: "mark", d: "M10 0L-8 8L-8 -8Z", transform: `${place(x, y)} rotate(${turn})` }),
      svg(
        "g",
        { transform: place(...points[0]) },
        svg("circle", { class: "mark", r: strokes.length > 1 ? 13 : 8 }),
        svg("text", { "font-size": 19 }, strokes.length > 1 ? String(at + 1) : ""),
      ),
    );
  }
  const viewBox = Object.values(rectangle(grown(box, 18 * unit))).join(" ");
  return svg("svg", { class: "sketch", viewBox, role: "img", "aria-label": label }, ...parts);
}
