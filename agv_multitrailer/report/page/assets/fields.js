// Labels the protective fields on the plan.

const FIELD_REACH = { leastLabelled: 10, leastCovered: 120 }; // pixels from the largest's middle

// Nested fields share their near edge, so each is labelled on its far one.
function drawFieldLabels(layer, scene, view, room) {
  const fields = scene.fields.map((field) => {
    const corners = pairsOf(field.points).map((point) => view.toPixel(...point));
    const reach = Math.max(...corners.map((corner) => distance(corner, meanOf(corners))));
    return { ...field, corners, reach };
  });
  fields.sort((a, b) => b.reach - a.reach);
  if (!(fields[0]?.reach >= FIELD_REACH.leastLabelled)) return;
  // Where all have one middle, the distance from it decides.
  const core = meanOf(fields.at(-1).corners);
  const [right, down] = meanOf(fields[0].corners).map((part, axis) => part - core[axis]);
  const lead = ([x, y]) => x * right + y * down + 1e-3 * distance([x, y], core);
  const clear = room.copy();
  if (fields[0].reach < FIELD_REACH.leastCovered) {
    // Labels would hide fields this small, or the vehicle behind them.
    const behind = fields[0].corners.map(([x, y]) => [x - 2 * right, y - 2 * down]);
    const { x, y } = rangesOf([...fields[0].corners, ...behind].flat());
    clear.block([x.span, y.span], [x.middle, y.middle]);
  }
  const foremostInSight = (points) =>
    points.filter((point) => view.shows(point)).sort((a, b) => lead(b) - lead(a))[0];
  for (const { label, colour, corners } of fields.filter(({ label }) => label)) {
    const middles = corners.map((corner, index) => meanOf([corner, corners.at(index - 1)]));
    const anchor = foremostInSight(middles) ?? foremostInSight(corners);
    if (!anchor) continue;
    const text = shorten(label, 24);
    const place = clear.take(tagSize(text), [anchor, ...placesAround(anchor, 16, 7)]);
    if (!place) continue;
    room.block(tagSize(text), place);
    if (place !== anchor) addTagLeader(layer, anchor, place, colour);
    addTag(layer, "field-label", text, place, tagSize(text), colour);
  }
}
