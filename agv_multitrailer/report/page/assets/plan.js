// The plan: the floor and the train, drawn in metres with y up, under a view that moves.

const SURROUNDINGS = 1.5; // m around the drive, at the least
const LARGEST_SCALE = 2000; // pixels a metre
const CLOSE_UP = { least: 3, most: 20, beyondUnit: 0.6 }; // m from a finding to the view's edge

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
    this.names = new UnitNames(addSvg(svg, "g", { id: "names" }));
    this.overlay = addSvg(svg, "g");
  }

  show(scene) {
    this.scene = scene;
    this.driven = drivenRanges(scene);
    this.chosen = null;
    this.moved = false;
    this.poses = [];
    this.names.show(scene.actors);
    this.drawFloor();
    this.drawTrain();
    drawPlanLegend(byId("legend"), scene);
  }

  drawFloor() {
    const { scene, floor } = this;
    const addGrid = (id, grid) => {
      if (grid.size) addDrawing(floor, id, grid);
      else addImage(floor, grid, placement(grid.pose), { id });
    };
    floor.replaceChildren();
    this.svg.classList.toggle("mapped", Boolean(scene.map));
    if (scene.map) addGrid("map", scene.map);
    if (scene.keepOut) addGrid("keep-out", scene.keepOut);
    for (const shape of scene.floor) addShape(floor, shape, "zone", shape.label);
    for (const { points } of scene.slopes) {
      if (points) addSvg(floor, "path", { class: "flank", d: closedPath(points) });
    }
    const rings = scene.envelope.map(closedPath).join("");
    if (scene.stopEnvelope.length) this.drawStopEnvelope(rings);
    addSvg(floor, "path", { id: "envelope", d: rings });
    addSvg(floor, "path", { id: "guide-line", d: pathThrough(scene.guideLine, 3) });
    for (const field of scene.fields) addShape(floor, field, "field", field.label);
  }

  // Filled only outside the driving envelope, so that the two colours do not mix.
  drawStopEnvelope(drivingRings) {
    const { x, y } = this.driven;
    const all = `M${x.low - 1} ${y.low - 1}H${x.high + 1}V${y.high + 1}H${x.low - 1}Z`;
    const clip = addSvg(this.floor, "clipPath", { id: "not-driven" });
    addSvg(clip, "path", { d: all + drivingRings, "clip-rule": "evenodd" });
    const d = this.scene.stopEnvelope.map(closedPath).join("");
    addSvg(this.floor, "path", { id: "stop-envelope", d, "clip-path": "url(#not-driven)" });
    addSvg(this.floor, "path", { id: "stop-outline", d });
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
    this.poses = this.scene.actors.map((actor, index) => {
      const pose = poseAt(actor, moment);
      const known = pose.every(Number.isFinite);
      this.bodies[index].setAttribute("visibility", known ? "visible" : "hidden");
      if (known) this.bodies[index].setAttribute("transform", placement(pose));
      return known ? pose : null;
    });
    const [lead] = this.poses;
    if (lead && byId("follow").checked) this.centreOn(lead[0], lead[1]);
    else this.drawNames();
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

  // Paper gets the whole plan. Returns what puts the reader's view back.
  showWholeForNow() {
    const { moved, view } = this;
    const { centre, scale } = view;
    this.moved = false;
    return () => {
      this.moved = moved;
      Object.assign(view, { centre, scale });
    };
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

  // Centres on a finding, or on its unit if it has only a time. The replay must be at that time.
  closeInOn(finding) {
    const { view, scene, poses } = this;
    this.chosen = finding;
    const named = scene.actors.findIndex(({ name }) => name === finding.unit);
    const index = hasPlace(finding) ? named : Math.max(named, 0);
    const pose = finding.t === null ? null : poses[index];
    const corners = pose
      ? scene.actors[index].shapes.flatMap(({ points }) => pairsOf(points))
      : [];
    const centre = hasPlace(finding) ? [finding.x, finding.y] : pose?.slice(0, 2);
    if (!centre) return this.reset();
    const reaches = corners.map((corner) => distance(onFloor(pose, corner), centre));
    const reach = Math.max(0, ...reaches) + CLOSE_UP.beyondUnit;
    const radius = clamp(reach, CLOSE_UP.least, CLOSE_UP.most);
    view.scale = (Math.min(view.width, view.height) - AXIS_BAND) / (2 * radius);
    this.centreOn(...centre);
  }

  drawNames() {
    if (this.room) this.names.draw(this.poses, this.view, this.room.copy(), this.chosen?.unit);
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
    const room = (this.room = new Room(view));
    drawAxes(overlay, this.grid, scene, view);
    drawScaleBar(overlay, view, room);
    const labels = addSvg(overlay, "g"); // under the pins and their leaders
    drawFloorTilt(labels, scene, view, room);
    drawPins(overlay, scene, view, room, this.chosen);
    const { chosen } = this; // no label is to hide the trouble on show
    if (chosen && hasPlace(chosen)) room.block([50, 50], view.toPixel(chosen.x, chosen.y));
    drawFieldLabels(labels, scene, view, room);
    drawRampLabels(labels, scene, view, room);
    drawFloorLabels(labels, scene, view, room);
    this.drawNames();
  }
}

function addImage(parent, { url, columns, rows, resolution }, place, attributes) {
  const transform = `${place} scale(${resolution})`;
  addSvg(parent, "image", { ...attributes, href: url, width: columns, height: rows, transform });
}

function addDrawing(parent, id, drawing) {
  const group = addSvg(parent, "g", { id, class: "drawing", transform: placement(drawing.pose) });
  const [width, height] = drawing.size;
  if (id === "map") addSvg(group, "rect", { width, height });
  if (drawing.url) addImage(group, drawing, "", { opacity: 0.4 });
  for (const area of drawing.areas) {
    addSvg(group, "path", { class: "area", d: pathThrough(unpack(area), 4) });
  }
  addSvg(group, "path", { d: pathThrough(unpack(drawing.lines), 4) });
}

function closedPath(points) {
  const open = pathThrough(points, 3);
  return open && `${open}Z`;
}

function addShape(parent, { points, colour }, look, name) {
  const path = addSvg(parent, "path", { class: look, d: closedPath(points), color: colour });
  if (name) addSvg(path, "title", {}, name);
}
