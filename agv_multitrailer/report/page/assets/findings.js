// The finding on show. `home` is the scene that lists it, which need not be the one to replay it.

const SAME = 1e-3; // m or s

// The finding as the scene that replays it has it: that scene's own entry if it lists it too.
function findingInItsReplay(scenes, home, index) {
  const finding = scenes[home].findings[index];
  if (finding.shownIn === home) return finding;
  const { origin, findings } = scenes[finding.shownIn];
  const [x, y] = [finding.x, finding.y].map((part, axis) =>
    part === null ? null : part + scenes[home].origin[axis] - origin[axis],
  );
  const moved = { ...finding, x, y };
  const isSame = (other) =>
    other.text === moved.text &&
    ["t", "x", "y"].every((key) => Math.abs(other[key] - moved[key]) < SAME);
  return findings.find(isSame) ?? moved;
}

// The bar over the plan that says what is on show and leads back, and the mark in the list.
class ShownFinding {
  home = null;
  item = null;

  constructor(scenes) {
    this.scenes = scenes;
  }

  clear() {
    this.item?.classList.remove("chosen");
    byId("shown").hidden = true;
  }

  mark(home, index) {
    const { scenes } = this;
    const { text, shownIn } = scenes[home].findings[index];
    const [list, run] = [home, shownIn].map((one) => `\u201c${scenes[one].title}\u201d`);
    this.clear();
    this.home = home;
    this.item = byId("findings").querySelector(`[data-scene="${home}"] [data-finding="${index}"]`);
    this.item.classList.add("chosen");
    byId("shown").hidden = false;
    byId("chosen-finding").textContent = `${index + 1}. ${text}`;
    byId("back-to-list").textContent = `Back to ${shownIn === home ? "the findings" : list}`;
    if (shownIn === home) return;
    const there = scenes[shownIn].findings.indexOf(findingInItsReplay(scenes, home, index));
    const number = there < 0 ? "" : `, where it is finding ${there + 1}`;
    const note = `From the list of ${list}. This is the run ${run}${number}.`;
    addHtml(byId("chosen-finding"), "span", "note", note);
  }
}
