// Joins the plan, the replay, the findings and the plots to the scene on show.

const ON_A4 = { planWidth: 690, tallestPlan: 480, plotWidth: 330 }; // pixels
const TALLEST_PLAN = 720;
const ROOM_FOR_CONTROLS = 220;

function startReport({ scenes, images }) {
  const plan = new Plan(byId("plan"));
  let plots = [];
  let laidOutWidth = null;
  let onShow = null; // the scene's index
  let restoreView = null;
  const replay = new Replay((moment) => {
    for (const follower of [plan, ...plots]) follower.moveTo(moment);
  });
  const shown = new ShownFinding(scenes);
  const all = (selector) => document.querySelectorAll(selector);
  const planWidth = () => byId("plan").getBoundingClientRect().width;

  function layOut() {
    laidOutWidth = planWidth();
    plan.layOut(laidOutWidth, Math.min(innerHeight - ROOM_FOR_CONTROLS, TALLEST_PLAN));
    for (const plot of plots) plot.layOut();
    replay.seek(replay.t);
  }

  function showScene(index) {
    const scene = unpackScene(scenes[index], images);
    onShow = index;
    for (const part of all("[data-scene]")) {
      part.classList.toggle("other-scene", Number(part.dataset.scene) !== index);
    }
    for (const button of all("[data-show-scene]")) {
      button.closest("tr").classList.toggle("chosen", Number(button.dataset.showScene) === index);
    }
    byId("plan-scene").textContent = scene.title;
    if (scenes.length > 1) {
      byId("scene").selectedIndex = index;
      byId("plots-scene").textContent = scene.title;
    }
    shown.clear();
    byId("plots").replaceChildren();
    byId("plots-section").hidden = !scene.plots.length;
    plots = scene.plots.map(
      (plot) => new TimePlot(byId("plots"), plot, scene.times, (t) => replay.seek(t)),
    );
    plan.show(scene);
    replay.load(scene.times);
    layOut();
  }

  function showFinding(home, index) {
    const { t, shownIn } = scenes[home].findings[index];
    if (t === null && !hasPlace(scenes[home].findings[index]) && shownIn === home) return;
    if (shownIn !== onShow) showScene(shownIn);
    byId("follow").checked = false;
    replay.pause();
    if (t !== null) replay.seek(t);
    plan.closeInOn(findingInItsReplay(scenes, home, index));
    shown.mark(home, index);
    byId("plan").focus({ preventScroll: true });
    byId("plan-and-replay").scrollIntoView();
  }

  function backToList() {
    const { home, item } = shown;
    if (home !== onShow) showScene(home);
    plan.reset();
    item.scrollIntoView({ block: "center" });
    item.querySelector("button").focus({ preventScroll: true });
  }

  document.addEventListener("click", ({ target }) => {
    const finding = target.closest("[data-finding]");
    const link = target.closest("[data-show-scene]");
    const copyingText = target.closest(".finding div") && !getSelection().isCollapsed;
    if (finding && !copyingText) showFinding(onShow, Number(finding.dataset.finding));
    if (link) {
      showScene(Number(link.dataset.showScene));
      byId("plan-section").scrollIntoView();
    }
  });
  byId("scene")?.addEventListener("change", ({ target }) => showScene(target.selectedIndex));
  byId("leave-finding").addEventListener("click", () => plan.reset());
  byId("back-to-list").addEventListener("click", backToList);
  byId("follow").addEventListener("change", () => replay.seek(replay.t));
  attachGestures(byId("plan"), plan);
  showScene(0);

  // Only the width counts: a phone's height changes as it scrolls.
  addEventListener("resize", () => !restoreView && planWidth() !== laidOutWidth && layOut());
  addEventListener("beforeprint", () => {
    restoreView ??= plan.showWholeForNow();
    plan.layOut(ON_A4.planWidth, ON_A4.tallestPlan);
    for (const plot of plots) plot.layOut(ON_A4.plotWidth);
  });
  addEventListener("afterprint", () => {
    restoreView?.();
    restoreView = null;
    layOut();
  });
}

const report = JSON.parse(byId("data").textContent);
document.documentElement.classList.add("with-scripts");
if (report.scenes.length) startReport(report);
