// Unpacks what data.py packed. Places are in metres from the scene's `origin`.

function unpack(text, ArrayType = Float32Array) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new ArrayType(bytes.buffer);
}

function unpackScene(packed, images) {
  const shape = (one) => ({ ...one, points: unpack(one.points) });
  const grid = (placed) => placed && { ...images[placed.image], pose: placed.pose };
  return {
    ...packed,
    times: unpack(packed.times, Float64Array),
    actors: packed.actors.map((actor) => ({
      ...actor,
      colour: actor.colour ?? actor.shapes[0]?.colour,
      shapes: actor.shapes.map(shape),
      poses: unpack(actor.poses),
    })),
    guideLine: unpack(packed.guideLine),
    envelope: packed.envelope.map((ring) => unpack(ring)),
    stopEnvelope: packed.stopEnvelope.map((ring) => unpack(ring)),
    fields: packed.fields.map(shape),
    slopes: packed.slopes.map((slope) => (slope.points ? shape(slope) : slope)),
    floor: packed.floor.map(shape),
    map: grid(packed.map),
    keepOut: grid(packed.keepOut),
    plots: packed.plots.map((plot) => ({
      ...plot,
      series: plot.series.map((series) => ({ ...series, values: unpack(series.values) })),
    })),
  };
}

const hasPlace = (finding) => finding.x !== null && finding.y !== null;

// The last sample not after t, and how far t is towards the next.
function momentAt(times, t) {
  let [index, last] = [0, times.length - 1];
  while (index < last) {
    const middle = Math.ceil((index + last) / 2);
    if (times[middle] <= t) index = middle;
    else last = middle - 1;
  }
  const share =
    index + 1 < times.length ? (t - times[index]) / (times[index + 1] - times[index]) : 0;
  return { t, index, share };
}

function valueAt(values, { index, share }, columns = 1, column = 0) {
  const before = values[index * columns + column];
  return share > 0 ? before + share * (values[(index + 1) * columns + column] - before) : before;
}

const poseAt = (actor, moment) => [0, 1, 2].map((part) => valueAt(actor.poses, moment, 3, part));

// A point of an actor's own frame, on the floor.
function onFloor([x, y, yaw], [along, across]) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [x + along * cos - across * sin, y + along * sin + across * cos];
}

// Where the train went; the guide line counts only if there is nothing else.
function drivenRanges(scene) {
  const [x, y] = [new Range(), new Range()];
  for (const { shapes, poses } of scene.actors) {
    const reach = new Range();
    reach.include(0);
    for (const { points } of shapes) {
      for (let i = 0; i < points.length; i += 2)
        reach.include(Math.hypot(points[i], points[i + 1]));
    }
    for (let i = 0; i < poses.length; i += 3) {
      x.include(poses[i], reach.high);
      y.include(poses[i + 1], reach.high);
    }
  }
  for (const ring of [...scene.envelope, ...scene.stopEnvelope]) rangesOf(ring, x, y);
  for (const { points } of scene.fields) rangesOf(points, x, y);
  return x.empty ? rangesOf(scene.guideLine) : { x, y };
}
