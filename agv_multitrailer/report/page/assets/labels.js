// Finds room on the plan for labels, so that none covers another. All in pixels.

const TAG_HEIGHT = 17;
const LABEL_GAP = 2;

class Room {
  constructor(view, boxes = []) {
    this.view = view;
    this.boxes = boxes;
  }

  copy() {
    return new Room(this.view, [...this.boxes]);
  }

  block([width, height], [x, y]) {
    this.boxes.push({ x, y, width, height });
  }

  // Takes the first of `places` where a box of this size is free and in sight; null if none is.
  take(size, places) {
    const [width, height] = size;
    for (const place of places) {
      const [x, y] = place;
      const inSight = [-0.5, 0.5].every((side) =>
        this.view.shows([x + side * width, y + side * height], 1),
      );
      const isClearOf = (box) =>
        Math.abs(box.x - x) >= (box.width + width) / 2 + LABEL_GAP ||
        Math.abs(box.y - y) >= (box.height + height) / 2 + LABEL_GAP;
      if (!inSight || !this.boxes.every(isClearOf)) continue;
      this.block(size, place);
      return place;
    }
    return null;
  }
}

// Places on rings round a point, the nearest first.
function* placesAround([x, y], spacing, rings) {
  for (let ring = 1; ring <= rings; ring++) {
    for (let slot = 0; slot < 6 * ring; slot++) {
      const angle = 0.5 + (slot * Math.PI) / (3 * ring);
      yield [x + ring * spacing * Math.sin(angle), y - ring * spacing * Math.cos(angle)];
    }
  }
}

const tagSize = (text) => [text.length * LETTER_WIDTH + 10, TAG_HEIGHT];

// Framed text, which stays legible on any floor.
function addTag(layer, look, text, place, [width, height], colour = "currentColor") {
  const transform = `translate(${place})`;
  const tag = addSvg(layer, "g", { class: `tag ${look}`, transform, color: colour });
  addSvg(tag, "rect", { x: -width / 2, y: -height / 2, width, height, rx: 4 });
  addSvg(tag, "text", {}, text);
  return tag;
}

// From what a tag names to the tag. It goes first in the layer, so as to cross no text.
function addTagLeader(layer, from, to, colour = "currentColor") {
  layer.prepend(addSvg(layer, "path", { class: "tag-leader", d: `M${from}L${to}`, color: colour }));
}
