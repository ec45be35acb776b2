// Points are [x, y] or [x, y, pressure]; boxes are [left, top, right, bottom].

export function around(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x);
    box[3] = Math.max(box[3], y);
  }
  return box;
}

export const union = (boxes) => around(boxes.flatMap((box) => [box.slice(0, 2), box.slice(2)]));
export const width = (box) => box[2] - box[0];
export const height = (box) => box[3] - box[1];
export const middle = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
export const grown = ([left, top, right, bottom], x, y = x) => [left - x, top - y, right + x, bottom + y];
export const holds = (box, [x, y]) => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3];
export const meet = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
export const plain = (points) => points.map(([x, y]) => [x, y]);
export const rectangle = (box) => ({ x: box[0], y: box[1], width: width(box), height: height(box) });

/** How far a point is from the nearest part of a stroke. */
export function distance([x, y], points) {
  let least = Infinity;
  points.forEach(([ax, ay], at) => {
    const [bx, by] = points[at + 1] ?? points[at];
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
    least = Math.min(least, Math.hypot(ax + along * dx - x, ay + along * dy - y));
  });
  return least;
}
