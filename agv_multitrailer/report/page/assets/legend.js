// The plan's legend, which lists only what the scene has.

const MOST_FLOOR_ENTRIES = 8;
const MOST_UNIT_ENTRIES = 12;

function drawPlanLegend(legend, scene) {
  const { actors, map, keepOut, fields, slopes } = scene;
  const units = actors.filter(({ shortName }) => shortName);
  const listed = units.length <= MOST_UNIT_ENTRIES ? units : [...units.slice(0, 3), units.at(-1)];
  const pinned = scene.findings.filter(hasPlace);
  const addsUp = slopes.some(({ points }) => points) && slopes.some(({ points }) => !points);
  const entries = [
    [actors.length && !units.length, "train", "Train", actors[0]?.colour],
    ...listed.map(({ name, shortName, colour }, index) => {
      const skip = listed !== units && index === listed.length - 1 ? "\u2026 " : "";
      return [true, "train", `${skip}${shortName}: ${shorten(name, 48)}`, colour];
    }),
    [scene.guideLine.length, "guide-line", "Guide line"],
    [scene.envelope.length, "envelope", "Swept envelope"],
    [scene.stopEnvelope.length, "stop-envelope", "Swept in emergency stops"],
    [fields.length, "field", "Protective field"],
    [slopes.length, "slope", `Arrows point downhill${addsUp ? "; slopes add up" : ""}`],
    [map?.hasOccupied, "occupied", "Obstacle"],
    [map?.hasBetween, "between", "Possible obstacle"],
    [map?.hasUnknown, "unknown", "Unknown"],
    [keepOut?.hasOccupied || keepOut?.hasBetween, "keep-out", "Keep-out"],
    [pinned.some(({ severity }) => severity === "failure"), "dot failure", "Failure"],
    [pinned.some(({ severity }) => severity !== "failure"), "dot warning", "Warning"],
  ];
  legend.replaceChildren();
  for (const [present, ...entry] of entries) if (present) addLegendEntry(legend, ...entry);
  if (fields.length) legend.querySelector(".field").style.color = fields[0].colour;
  const zones = new Map(
    scene.floor.filter(({ label }) => label).map(({ label, colour }) => [label, colour]),
  );
  if (zones.size > MOST_FLOOR_ENTRIES) return;
  for (const [label, colour] of zones) addLegendEntry(legend, "zone", shorten(label, 48), colour);
}
