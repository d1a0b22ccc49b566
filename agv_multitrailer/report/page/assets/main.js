// Joins the plan, the replay, the findings and the plots to the scene on show.

const ON_A4 = { planWidth: 690, tallestPlan: 480, plotWidth: 330 }; // pixels
const TALLEST_PLAN = 720;
const ROOM_FOR_CONTROLS = 220;

function startReport({ scenes, images }) {
  const plan = new Plan(byId("plan"));
  let plots = [];
  let laidOutWidth = null;
  const replay = new Replay((moment) => {
    for (const follower of [plan, ...plots]) follower.moveTo(moment);
  });
  const all = (selector) => document.querySelectorAll(selector);
  const planWidth = () => byId("plan").getBoundingClientRect().width;

  function layOut() {
    laidOutWidth = planWidth();
    plan.layOut(laidOutWidth, Math.min(innerHeight - ROOM_FOR_CONTROLS, TALLEST_PLAN));
    for (const plot of plots) plot.layOut();
    replay.seek(replay.t);
  }

  function markFinding(index, caption) {
    for (const item of all(".finding")) {
      item.classList.toggle("chosen", Number(item.dataset.finding) === index);
    }
    byId("chosen-finding").textContent = caption;
  }

  function showScene(index) {
    const scene = unpackScene(scenes[index], images);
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
    markFinding(null, "");
    byId("plots").replaceChildren();
    byId("plots-section").hidden = !scene.plots.length;
    plots = scene.plots.map(
      (plot) => new TimePlot(byId("plots"), plot, scene.times, (t) => replay.seek(t)),
    );
    plan.show(scene);
    replay.load(scene.times);
    layOut();
  }

  function showFinding(index) {
    const finding = plan.scene.findings[index];
    if (finding.t === null && !hasPlace(finding)) return;
    replay.pause();
    if (finding.t !== null) replay.seek(finding.t);
    plan.choose(index);
    markFinding(index, `${index + 1}. ${finding.text}`);
    byId("plan-and-replay").scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("click", ({ target }) => {
    const finding = target.closest("[data-finding]");
    const link = target.closest("[data-show-scene]");
    const copyingText = target.closest(".finding div") && !getSelection().isCollapsed;
    if (finding && !copyingText) showFinding(Number(finding.dataset.finding));
    if (link) {
      showScene(Number(link.dataset.showScene));
      byId("plan-section").scrollIntoView();
    }
  });
  byId("scene")?.addEventListener("change", ({ target }) => showScene(target.selectedIndex));
  byId("follow").addEventListener("change", () => replay.seek(replay.t));
  attachGestures(byId("plan"), plan);
  showScene(0);

  // Only the width counts: a phone's height changes as it scrolls.
  addEventListener("resize", () => planWidth() !== laidOutWidth && layOut());
  addEventListener("beforeprint", () => {
    plan.layOut(ON_A4.planWidth, ON_A4.tallestPlan);
    for (const plot of plots) plot.layOut(ON_A4.plotWidth);
  });
  addEventListener("afterprint", layOut);
}

const report = JSON.parse(byId("data").textContent);
document.documentElement.classList.add("with-scripts");
if (report.scenes.length) startReport(report);
