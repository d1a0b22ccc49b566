// What keeps its size on the plan at any zoom: the floor's labels, axes, the scale bar and the pins.

const AXIS_BAND = 22; // pixels
const PIN_RADIUS = 11;
const PIN_SIZE = [2 * PIN_RADIUS, 2 * PIN_RADIUS];

function drawFloorLabels(layer, scene, view, room) {
  for (const { label, points } of scene.floor) {
    const ranges = rangesOf(points);
    if (!label || ranges.x.empty) continue;
    // At the top of the part in sight, as the route tends to run through a zone's middle.
    const [left, top] = view.clamped(view.toPixel(ranges.x.low, ranges.y.high));
    const [right, bottom] = view.clamped(view.toPixel(ranges.x.high, ranges.y.low));
    const text = shorten(label, 32);
    const [x, y] = [(left + right) / 2, bottom - top > 40 || top < 16 ? top + 10 : top - 8];
    if (left === right || top === bottom) continue;
    const places = [0, -18, -36].map((shift) => [x, y + shift]);
    const place = room.take([text.length * LETTER_WIDTH, 12], places);
    if (place) addSvg(layer, "text", { class: "floor-label", x, y: place[1] }, text);
  }
}

function drawAxes(layer, grid, scene, view) {
  const { width, height } = view;
  const [originX, originY] = scene.origin;
  const [left, bottom] = view.toFloor(AXIS_BAND, height - AXIS_BAND);
  const [right, top] = view.toFloor(width, 0);
  const digits = Math.max(Math.abs(originX + left), Math.abs(originY + top)).toFixed(0).length;
  const step = niceStep((40 + digits * LETTER_WIDTH) / view.scale);
  const band = `M0 0H${AXIS_BAND}V${height - AXIS_BAND}H${width}V${height}H0Z`;
  addSvg(layer, "path", { class: "axis-band", d: band });
  const alongBottom = (x, text, look) =>
    addSvg(layer, "text", { class: look, x, y: height - AXIS_BAND / 2 }, text);
  const alongSide = (y, text, look) =>
    addSvg(
      layer,
      "text",
      { class: look, transform: `translate(${AXIS_BAND / 2} ${y}) rotate(-90)` },
      text,
    );
  const clearOfName = (room, label) => room > 44 + (label.length * LETTER_WIDTH) / 2;

  const lines = [];
  for (const { value, label } of ticksBetween(originX + left, originX + right, step)) {
    const [x] = view.toPixel(value - originX, 0);
    lines.push(`M${x} 0V${height}`);
    if (clearOfName(width - x, label)) alongBottom(x, label, "axis x-tick");
  }
  for (const { value, label } of ticksBetween(originY + bottom, originY + top, step)) {
    const [, y] = view.toPixel(0, value - originY);
    lines.push(`M0 ${y}H${width}`);
    if (clearOfName(y, label)) alongSide(y, label, "axis y-tick");
  }
  grid.setAttribute("d", lines.join(""));
  alongBottom(width - 22, "x (m)", "axis");
  alongSide(22, "y (m)", "axis");
}

function drawScaleBar(layer, view, room) {
  const metres = niceStep(45 / view.scale);
  const length = metres * view.scale;
  const [x, y] = [AXIS_BAND + 16, view.height - AXIS_BAND - 14];
  room.block([length + 16, 26], [x + length / 2, y - 7]);
  const bar = addSvg(layer, "g", { id: "scale-bar", transform: `translate(${x} ${y})` });
  addSvg(bar, "rect", { x: -8, y: -20, width: length + 16, height: 26, rx: 4 });
  addSvg(bar, "path", { d: `M0 -5V0H${length}V-5` });
  addSvg(bar, "text", { x: length / 2, y: -6 }, `${Number(metres.toPrecision(1))} m`);
}

// Heads stand off their spots, so as to hide neither the trouble nor each other.
// `chosen` may be a finding of another scene's list, which has no number here.
function drawPins(layer, scene, view, room, chosen) {
  const pins = [...new Set([...scene.findings, chosen])]
    .filter((finding) => finding && hasPlace(finding))
    .map((finding) => ({ finding, spot: view.toPixel(finding.x, finding.y) }))
    .filter(({ spot }) => view.shows(spot));
  for (const { spot } of pins) room.block([8, 8], spot);
  const leaders = addSvg(layer, "g");
  for (const { finding, spot } of pins) {
    const head = room.take(PIN_SIZE, placesAround(spot, 2 * PIN_RADIUS + 5, 12)) ?? spot;
    const look = finding.severity === "failure" ? "failure" : "warning";
    const index = scene.findings.indexOf(finding);
    addSvg(leaders, "path", { class: `leader ${look}`, d: `M${spot}L${head}` });
    addSvg(leaders, "circle", { class: `spot ${look}`, cx: spot[0], cy: spot[1], r: 3.5 });
    const pin = addSvg(layer, "g", {
      class: `pin ${look} ${finding === chosen ? "chosen" : ""}`,
      transform: `translate(${head})`,
    });
    if (index >= 0) pin.dataset.finding = index;
    addSvg(pin, "title", {}, finding.text);
    addSvg(pin, "circle", { r: PIN_RADIUS });
    addSvg(pin, "text", {}, index >= 0 ? index + 1 : "!");
  }
}
