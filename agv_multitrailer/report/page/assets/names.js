// The units' names on the plan. They move with the replay.

const LENGTH_FOR_FULL_NAME = 36; // pixels of a typical unit
const ROOM_PER_NUMBER = 20; // pixels along a long train

class UnitNames {
  constructor(layer) {
    this.layer = layer;
  }

  show(actors) {
    const units = actors.flatMap((actor, index) => {
      const body = bodyOf(actor);
      return actor.shortName && body ? [{ ...actor, index, body }] : [];
    });
    const lengths = units.map(({ body }) => body.x.span).sort((a, b) => a - b);
    this.typicalLength = lengths[lengths.length >> 1];
    // Where room is short, the two ends of the train say the most.
    const isNumbered = ({ shortName }) => /^\d+$/.test(shortName);
    const front = units.filter((unit) => !isNumbered(unit));
    front.sort((a, b) => b.body.x.span - a.body.x.span);
    this.ends = new Set([...units.slice(-1), ...front]);
    this.units = [...new Set([...this.ends, ...units])];
  }

  // The unit called `foremost` gets its place before any other.
  draw(poses, view, room, foremost) {
    const length = this.typicalLength * view.scale;
    const isClose = length >= LENGTH_FOR_FULL_NAME;
    // A long train seen from afar has only every second, fifth or tenth unit named.
    const isLong = this.units.length > MOST_UNIT_ENTRIES;
    const stride = isLong ? Math.max(1, niceStep(ROOM_PER_NUMBER / length)) : 1;
    const units = this.units
      .filter((one) => this.ends.has(one) || one.name === foremost || !(one.shortName % stride))
      .sort((a, b) => (b.name === foremost) - (a.name === foremost));
    this.layer.replaceChildren();
    for (const { name, shortName, colour, index, body } of units) {
      const pose = poses[index];
      const middle = pose && view.toPixel(...onFloor(pose, [body.x.middle, body.y.middle]));
      if (!middle || !view.shows(middle)) continue;
      for (const text of isClose ? [shorten(name, 24), shortName] : [shortName]) {
        const size = tagSize(text);
        const place = room.take(size, namePlaces(middle, pose[2], body, size, view.scale));
        if (!place) continue;
        if (place !== middle) addTagLeader(this.layer, middle, place, colour);
        addTag(this.layer, "name", text, place, size, colour);
        break;
      }
    }
  }
}

// The extent of an actor's largest shape, in its own frame.
function bodyOf({ shapes }) {
  const area = ({ x, y }) => x.span * y.span;
  return shapes.map(({ points }) => rangesOf(points)).sort((a, b) => area(b) - area(a))[0];
}

// On the body if that hides little of it; otherwise to its left or right.
function namePlaces(middle, yaw, body, [width, height], scale) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const along = width * Math.abs(cos) + height * Math.abs(sin);
  const across = width * Math.abs(sin) + height * Math.abs(cos);
  const fits = along <= 0.9 * body.x.span * scale && across <= 0.9 * body.y.span * scale;
  const aside = (body.y.span * scale + across) / 2 + 4;
  const shifts = [aside, -aside, aside + across + 4, -aside - across - 4];
  const at = (shift, ahead = 0) => [
    middle[0] - shift * sin + ahead * cos,
    middle[1] - shift * cos - ahead * sin,
  ];
  const beside = shifts.map((shift) => at(shift));
  const askew = shifts.flatMap((shift) => [at(shift, 0.6 * along), at(shift, -0.6 * along)]);
  return [...(fits ? [middle] : []), ...beside, ...askew];
}
