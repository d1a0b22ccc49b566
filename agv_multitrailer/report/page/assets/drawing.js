// What the plan and the plots both draw with. Text only ever enters the page as text nodes.

const LETTER_WIDTH = 6.5; // pixels, in labels

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const shorten = (text, length) =>
  text.length > length ? [...text].slice(0, length - 1).join("") + "\u2026" : text;

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addSvg(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.textContent = text;
  return parent.appendChild(setAttributes(element, attributes));
}

function addHtml(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

function addLegendEntry(legend, look, name, colour = "") {
  const entry = addHtml(legend, "li");
  addHtml(entry, "span", `swatch ${look}`).style.background = colour;
  addHtml(entry, "span", "", name);
  return entry;
}

const pairsOf = (points) =>
  Array.from({ length: points.length / 2 }, (_, i) => [points[2 * i], points[2 * i + 1]]);
const meanOf = (pairs) =>
  [0, 1].map((axis) => pairs.reduce((sum, pair) => sum + pair[axis], 0) / pairs.length);
const distance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);

// SVG path data through x, y pairs, with a gap wherever one is not finite.
function pathThrough(points, decimals) {
  const parts = [];
  let drawing = false;
  for (let i = 0; i < points.length; i += 2) {
    const valid = Number.isFinite(points[i] + points[i + 1]);
    if (valid) {
      const point = `${points[i].toFixed(decimals)} ${points[i + 1].toFixed(decimals)}`;
      parts.push(drawing ? `L${point}` : `M${point}h0`); // h0 keeps a lone point visible
    }
    drawing = valid;
  }
  return parts.join("");
}

// The least of 1, 2 or 5 times a power of ten that is not under `least`.
function niceStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least * (1 - 1e-9)) ?? 10);
}

function ticksBetween(low, high, step) {
  const decimals = clamp(-Math.floor(Math.log10(step) + 1e-9), 0, 20);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => {
    const value = (first + index) * step;
    const unwieldy = value !== 0 && (decimals > 6 || Math.abs(value) >= 1e9);
    return { value, label: unwieldy ? value.toExponential(2) : value.toFixed(decimals) };
  });
}

class Range {
  low = Infinity;
  high = -Infinity;

  include(value, margin = 0) {
    if (!Number.isFinite(value)) return;
    this.low = Math.min(this.low, value - margin);
    this.high = Math.max(this.high, value + margin);
  }

  get empty() {
    return this.low > this.high;
  }

  get span() {
    return this.empty ? 0 : this.high - this.low;
  }

  get middle() {
    return this.empty ? 0 : (this.low + this.high) / 2;
  }
}

function rangesOf(points, x = new Range(), y = new Range()) {
  points.forEach((value, index) => (index % 2 ? y : x).include(value));
  return { x, y };
}
