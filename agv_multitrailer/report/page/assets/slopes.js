// Marks slopes on the plan, each with its gradient and an arrow that points downhill.

const ARROW_ROOM = 22; // pixels

const slopeTagSize = (text) => [tagSize(text)[0] + ARROW_ROOM, ARROW_ROOM + 2];

function addSlopeTag(layer, text, downhill, place) {
  const size = slopeTagSize(text);
  const tag = addTag(layer, "slope", text, place, size);
  tag.querySelector("text").setAttribute("x", ARROW_ROOM / 2 - 1);
  const turn = `rotate(${(-downhill * 180) / Math.PI})`;
  const transform = `translate(${(ARROW_ROOM - size[0]) / 2 + 3} 0) ${turn}`;
  addSvg(tag, "path", { class: "downhill", d: "M-8 0H8M3 -4L8 0L3 4", transform });
}

// The whole floor's slope has no place of its own, so it takes the top right corner.
function drawFloorTilt(layer, scene, view, room) {
  for (const { label, downhill } of scene.slopes.filter(({ points }) => !points)) {
    const text = `whole floor ${label}`;
    const size = slopeTagSize(text);
    const place = room.take(size, [[view.width - size[0] / 2 - 8, size[1] / 2 + 8]]);
    if (place) addSlopeTag(layer, text, downhill, place);
  }
}

function drawRampLabels(layer, scene, view, room) {
  for (const { label, downhill, points } of scene.slopes.filter(({ points }) => points)) {
    const pixels = pairsOf(points).map((point) => view.toPixel(...point));
    const corners = partInSight(pixels, view);
    if (!corners.length) continue;
    // To one side, as the route tends to run along a ramp's middle.
    const [x, y] = meanOf(corners);
    const [right, down] = [Math.sin(downhill), Math.cos(downhill)];
    const half = Math.max(...corners.map(([cx, cy]) => (cx - x) * right + (cy - y) * down));
    const size = slopeTagSize(label);
    const aside = (shift) => [x + shift * right, y + shift * down];
    const across = size[0] * Math.abs(right) + size[1] * Math.abs(down);
    const on = half < 1.5 * across ? [] : [0.65 * half, -0.65 * half, 0].map(aside);
    const beside = [-1, 1].map((side) => aside(side * (half + across / 2 + 4)));
    const place = room.take(size, [...on, ...beside, ...placesAround([x, y], 30, 3)]);
    if (!place) continue;
    if (!on.includes(place)) addTagLeader(layer, [x, y], place);
    addSlopeTag(layer, label, downhill, place);
  }
}

// A convex polygon, cut at each edge of the view in turn.
function partInSight(corners, view) {
  const depths = [
    ([x]) => x - AXIS_BAND,
    ([x]) => view.width - x,
    ([, y]) => y,
    ([, y]) => view.height - AXIS_BAND - y,
  ];
  const cut = (polygon, depth) =>
    polygon.flatMap((to, index) => {
      const from = polygon.at(index - 1);
      const [before, after] = [depth(from), depth(to)];
      const crossing = from.map((part, i) => part + ((to[i] - part) * before) / (before - after));
      return [...(before * after < 0 ? [crossing] : []), ...(after >= 0 ? [to] : [])];
    });
  return depths.reduce(cut, corners);
}
