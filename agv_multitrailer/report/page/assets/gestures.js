// Zoom and pan. The plain wheel and a single finger are left to scroll the page.

const ZOOM_STEP = 1.6;
const KEY_PAN = 60; // pixels
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function attachGestures(svg, plan) {
  const pixelOf = ({ clientX, clientY }) => {
    const { left, top } = svg.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  byId("zoom-in").addEventListener("click", () => plan.zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => plan.zoom(1 / ZOOM_STEP));
  byId("zoom-reset").addEventListener("click", () => plan.reset());
  svg.addEventListener("dblclick", (event) => plan.zoom(ZOOM_STEP, pixelOf(event)));

  const onWheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a touchpad's pinch comes with ctrlKey too
    event.preventDefault();
    plan.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), pixelOf(event));
  };
  svg.addEventListener("wheel", onWheel, { passive: false });

  svg.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.target !== svg) return;
    event.preventDefault();
    plan.pan(...ARROWS[event.key].map((direction) => direction * KEY_PAN));
  });

  let grip = null;
  svg.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch" || event.button !== 0 || event.target.closest(".pin")) return;
    svg.setPointerCapture(event.pointerId);
    grip = event;
  });
  svg.addEventListener("pointermove", (event) => {
    if (!grip) return;
    plan.pan(event.clientX - grip.clientX, event.clientY - grip.clientY);
    grip = event;
  });
  svg.addEventListener("lostpointercapture", () => (grip = null));

  let pinch = null;
  const onTouch = (event) => {
    const before = pinch;
    pinch = null;
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [[x1, y1], [x2, y2]] = [...event.touches].map(pixelOf);
    pinch = { x: (x1 + x2) / 2, y: (y1 + y2) / 2, spread: Math.hypot(x2 - x1, y2 - y1) || 1 };
    if (!before || event.type !== "touchmove") return;
    plan.pan(pinch.x - before.x, pinch.y - before.y);
    plan.zoom(pinch.spread / before.spread, [pinch.x, pinch.y]);
  };
  svg.addEventListener("touchstart", onTouch, { passive: false });
  svg.addEventListener("touchmove", onTouch, { passive: false });
}
