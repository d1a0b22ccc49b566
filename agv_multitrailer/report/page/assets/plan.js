// The plan: the floor and the train, drawn in metres with y up, under a view that moves.

const SURROUNDINGS = 1.5; // m around the drive, at the least
const LARGEST_SCALE = 2000; // pixels a metre
const MOST_FLOOR_ENTRIES = 8;

const placement = ([x, y, yaw]) => `translate(${x} ${y}) rotate(${(yaw * 180) / Math.PI})`;

class View {
  width = 0;
  height = 0;
  centre = [0, 0];
  scale = 1;

  get middle() {
    return [(this.width + AXIS_BAND) / 2, (this.height - AXIS_BAND) / 2];
  }

  toPixel(x, y) {
    const { middle, centre, scale } = this;
    return [middle[0] + (x - centre[0]) * scale, middle[1] - (y - centre[1]) * scale];
  }

  toFloor(x, y) {
    const { middle, centre, scale } = this;
    return [centre[0] + (x - middle[0]) / scale, centre[1] - (y - middle[1]) / scale];
  }

  clamped([x, y], margin = 0) {
    return [
      clamp(x, AXIS_BAND + margin, this.width - margin),
      clamp(y, margin, this.height - AXIS_BAND - margin),
    ];
  }

  shows(pixel, margin = 0) {
    return this.clamped(pixel, margin).every((value, axis) => value === pixel[axis]);
  }
}

class Plan {
  view = new View();

  constructor(svg) {
    this.svg = svg;
    this.floor = addSvg(svg, "g", { id: "floor" });
    this.grid = addSvg(svg, "path", { class: "grid" });
    this.train = addSvg(svg, "g", { id: "train" });
    this.overlay = addSvg(svg, "g");
  }

  show(scene) {
    this.scene = scene;
    this.driven = drivenRanges(scene);
    this.chosen = null;
    this.moved = false;
    this.drawFloor();
    this.drawTrain();
    drawPlanLegend(byId("legend"), scene);
  }

  drawFloor() {
    const { scene, floor } = this;
    const addGrid = (id, grid) => {
      const transform = `${placement(grid.pose)} scale(${grid.resolution})`;
      addSvg(floor, "image", {
        id,
        href: grid.url,
        width: grid.columns,
        height: grid.rows,
        transform,
      });
    };
    floor.replaceChildren();
    this.svg.classList.toggle("mapped", Boolean(scene.map));
    if (scene.map) addGrid("map", scene.map);
    if (scene.keepOut) addGrid("keep-out", scene.keepOut);
    for (const shape of scene.floor) addShape(floor, shape, "zone", shape.label);
    const rings = scene.envelope.map((ring) => closedPath(ring)).join("");
    addSvg(floor, "path", { id: "envelope", d: rings });
    addSvg(floor, "path", { id: "guide-line", d: pathThrough(scene.guideLine, 3) });
  }

  drawTrain() {
    this.train.replaceChildren();
    this.bodies = this.scene.actors.map((actor) => {
      const body = addSvg(this.train, "g", { class: "actor" });
      for (const shape of actor.shapes) addShape(body, shape, "", shape.label || actor.name);
      return body;
    });
  }

  moveTo(moment) {
    this.scene.actors.forEach((actor, index) => {
      const pose = poseAt(actor, moment);
      const known = pose.every(Number.isFinite);
      this.bodies[index].setAttribute("visibility", known ? "visible" : "hidden");
      if (known) this.bodies[index].setAttribute("transform", placement(pose));
      if (known && index === 0 && byId("follow").checked) this.centreOn(pose[0], pose[1]);
    });
  }

  layOut(width, tallest) {
    const { view, driven } = this;
    const margin = SURROUNDINGS + 0.06 * Math.max(driven.x.span, driven.y.span);
    const [across, up] = [driven.x.span + 2 * margin, driven.y.span + 2 * margin];
    view.width = Math.max(width, 200);
    view.height = Math.round(clamp((width * up) / across + AXIS_BAND, 320, Math.max(tallest, 320)));
    const scale = Math.min((view.width - AXIS_BAND) / across, (view.height - AXIS_BAND) / up);
    this.fitted = { scale, centre: [driven.x.middle, driven.y.middle] };
    this.svg.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
    if (!this.moved) Object.assign(view, this.fitted);
    this.redraw();
  }

  reset() {
    byId("follow").checked = this.moved = false;
    Object.assign(this.view, this.fitted);
    this.redraw();
  }

  zoom(factor, pixel = this.view.middle) {
    const { view } = this;
    const anchor = view.toFloor(...pixel);
    view.scale = clamp(view.scale * factor, this.fitted.scale / 500, LARGEST_SCALE);
    const drifted = view.toPixel(...anchor);
    this.pan(pixel[0] - drifted[0], pixel[1] - drifted[1]);
  }

  pan(right, down) {
    const [x, y] = this.view.middle;
    this.centreOn(...this.view.toFloor(x - right, y - down));
  }

  centreOn(x, y) {
    this.view.centre = [x, y];
    this.moved = true;
    this.redraw();
  }

  choose(index) {
    const finding = this.scene.findings[index];
    const outOfSight =
      hasPlace(finding) && !this.view.shows(this.view.toPixel(finding.x, finding.y));
    this.chosen = index;
    if (outOfSight) this.centreOn(finding.x, finding.y);
    else this.redraw();
  }

  redraw() {
    const { view, scene, overlay } = this;
    const transform = `matrix(${view.scale} 0 0 ${-view.scale} ${view.toPixel(0, 0).join(" ")})`;
    this.floor.setAttribute("transform", transform);
    this.train.setAttribute("transform", transform);
    // Unsmoothed, a shrunken map would lose its thin walls.
    const finest = Math.min(
      scene.map?.resolution ?? Infinity,
      scene.keepOut?.resolution ?? Infinity,
    );
    this.floor.classList.toggle("magnified", finest * view.scale >= 1.5);
    overlay.replaceChildren();
    const labelled = drawFloorLabels(overlay, scene, view);
    drawAxes(overlay, this.grid, scene, view);
    drawScaleBar(overlay, view);
    drawPins(overlay, scene, view, this.chosen, labelled);
  }
}

function closedPath(points) {
  const open = pathThrough(points, 3);
  return open && `${open}Z`;
}

function addShape(parent, { points, colour }, look, name) {
  const path = addSvg(parent, "path", { class: look, d: closedPath(points), color: colour });
  if (name) addSvg(path, "title", {}, name);
}

function drawPlanLegend(legend, { actors, guideLine, envelope, map, keepOut, floor, findings }) {
  const pinned = findings.filter(hasPlace);
  const entries = [
    [actors.length, "train", "Train", actors[0]?.shapes[0]?.colour],
    [guideLine.length, "guide-line", "Guide line"],
    [envelope.length, "envelope", "Swept envelope"],
    [map?.hasOccupied, "occupied", "Obstacle"],
    [map?.hasBetween, "between", "Possible obstacle"],
    [map?.hasUnknown, "unknown", "Unknown"],
    [keepOut?.hasOccupied || keepOut?.hasBetween, "keep-out", "Keep-out"],
    [pinned.some(({ severity }) => severity === "failure"), "dot failure", "Failure"],
    [pinned.some(({ severity }) => severity !== "failure"), "dot warning", "Warning"],
  ];
  legend.replaceChildren();
  for (const [present, ...entry] of entries) if (present) addLegendEntry(legend, ...entry);
  const zones = new Map(
    floor.filter(({ label }) => label).map(({ label, colour }) => [label, colour]),
  );
  if (zones.size > MOST_FLOOR_ENTRIES) return;
  for (const [label, colour] of zones) addLegendEntry(legend, "zone", shorten(label, 48), colour);
}
