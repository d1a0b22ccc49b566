// What keeps its size on the plan at any zoom: labels, axes, the scale bar and the pins.

const AXIS_BAND = 22; // pixels
const PIN_RADIUS = 11;
const PIN_SPACING = 2 * PIN_RADIUS + 3;

// Returns points along the labels, for the pins to keep clear of.
function drawFloorLabels(layer, scene, view) {
  const taken = [];
  for (const { label, points } of scene.floor) {
    const ranges = rangesOf(points);
    if (!label || ranges.x.empty) continue;
    // At the top of the part in sight, as the route tends to run through a zone's middle.
    const [left, top] = view.clamped(view.toPixel(ranges.x.low, ranges.y.high));
    const [right, bottom] = view.clamped(view.toPixel(ranges.x.high, ranges.y.low));
    const text = shorten(label, 32);
    const [x, y, half] = [
      (left + right) / 2,
      bottom - top > 40 || top < 16 ? top + 10 : top - 8,
      (text.length * LETTER_WIDTH) / 2,
    ];
    const collides = (other) =>
      Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 14;
    if (left === right || top === bottom || taken.some(collides)) continue;
    taken.push({ x, y, half });
    addSvg(layer, "text", { class: "floor-label", x, y }, text);
  }
  return taken.flatMap(({ x, y, half }) => [-1, -0.5, 0, 0.5, 1].map((end) => [x + end * half, y]));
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

function drawScaleBar(layer, view) {
  const metres = niceStep(45 / view.scale);
  const length = metres * view.scale;
  const corner = `translate(${AXIS_BAND + 16} ${view.height - AXIS_BAND - 14})`;
  const bar = addSvg(layer, "g", { id: "scale-bar", transform: corner });
  addSvg(bar, "rect", { x: -8, y: -20, width: length + 16, height: 26, rx: 4 });
  addSvg(bar, "path", { d: `M0 -5V0H${length}V-5` });
  addSvg(bar, "text", { x: length / 2, y: -6 }, `${Number(metres.toPrecision(1))} m`);
}

// Heads stand off their spots, so as to hide neither the trouble nor each other.
function freePlaceNear([x, y], taken, view) {
  const isFree = ([px, py]) =>
    taken.every(([ox, oy]) => Math.hypot(px - ox, py - oy) > PIN_SPACING - 1);
  for (let ring = 1; ring <= 12; ring++) {
    for (let slot = 0; slot < 6 * ring; slot++) {
      const [angle, distance] = [0.5 + (slot * Math.PI) / (3 * ring), ring * PIN_SPACING];
      const place = [x + distance * Math.sin(angle), y - distance * Math.cos(angle)];
      if (view.shows(place, PIN_RADIUS + 2) && isFree(place)) return place;
    }
  }
  return [x, y];
}

function drawPins(layer, scene, view, chosen, labelled) {
  const pins = scene.findings
    .map((finding, index) => ({ finding, index, spot: view.toPixel(finding.x, finding.y) }))
    .filter(({ finding, spot }) => hasPlace(finding) && view.shows(spot));
  const taken = [...labelled, ...pins.map(({ spot }) => spot)];
  const leaders = addSvg(layer, "g");
  for (const { finding, index, spot } of pins) {
    const head = freePlaceNear(spot, taken, view);
    taken.push(head);
    const look = finding.severity === "failure" ? "failure" : "warning";
    addSvg(leaders, "path", { class: `leader ${look}`, d: `M${spot}L${head}` });
    addSvg(leaders, "circle", { class: `spot ${look}`, cx: spot[0], cy: spot[1], r: 3.5 });
    const pin = addSvg(layer, "g", {
      class: `pin ${look} ${index === chosen ? "chosen" : ""}`,
      transform: `translate(${head})`,
      "data-finding": index,
    });
    addSvg(pin, "title", {}, finding.text);
    addSvg(pin, "circle", { r: PIN_RADIUS });
    addSvg(pin, "text", {}, index + 1);
  }
}
