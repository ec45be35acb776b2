// Which key a tap meant.

export const LETTER_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

const SURE = 0.25; // within this part of a key's size from its centre, a tap is that key
const SPREAD = 0.27; // of taps around the centre that they aim at, in keys
const REACH = 0.85; // a key whose centre is farther off than this was not meant

/** `keys` have `character`, `x` and `y` (their centre), `width` and `height`. */
export function pickKey(keys, x, y, chances = {}) {
  const offsets = keys.map((key) => ({ key, dx: Math.abs(x - key.x) / key.width, dy: Math.abs(y - key.y) / key.height }));
  const nearest = offsets.reduce((a, b) => (Math.max(b.dx, b.dy) < Math.max(a.dx, a.dy) ? b : a));
  if (Math.max(nearest.dx, nearest.dy) <= SURE) return nearest.key.character;
  const merit = ({ key, dx, dy }) => Math.log((chances[key.character] ?? 0) + 0.001) - (dx * dx + dy * dy) / (2 * SPREAD ** 2);
  const near = offsets.filter(({ dx, dy }) => Math.max(dx, dy) < REACH);
  return near.reduce((a, b) => (merit(b) > merit(a) ? b : a), nearest).key.character;
}
