// Plots against time, each with a cursor that follows the replay.

const PLOT = { height: 210, top: 8, right: 16, bottom: 34 }; // pixels
const MOST_SERIES_IN_OPEN_LEGEND = 12;

function valueTicks({ series, limit }) {
  const range = new Range();
  for (const { values } of series) for (const value of values) range.include(value);
  range.include(limit);
  // A steady value, give or take float32's rounding, has no span to scale by.
  if (range.span <= Math.max(1e-9, 1e-5 * Math.abs(range.middle))) {
    range.include(range.middle, Math.abs(range.middle) > 1e-9 ? Math.abs(range.middle) / 10 : 1);
  }
  if (limit !== null && limit !== 0) range.include(limit, range.span / 30);
  const step = niceStep(range.span / 6);
  const [low, high] = [Math.floor(range.low / step + 1e-6), Math.ceil(range.high / step - 1e-6)];
  return ticksBetween(low * step, high * step, step);
}

function reading(value) {
  if (!Number.isFinite(value)) return "\u2013";
  const size = Math.abs(value);
  const text = value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
  return Number(text) === 0 ? "0" : text;
}

// Of many curves, those that stand out: the first, the last, the lowest and the highest.
function leadingCurves(series) {
  if (series.length <= MOST_SERIES_IN_OPEN_LEGEND) return new Set(series.keys());
  const ranges = series.map(({ values }) => {
    const range = new Range();
    for (const value of values) range.include(value);
    return range;
  });
  const [lows, highs] = [ranges.map(({ low }) => low), ranges.map(({ high }) => high)];
  const extremes = [lows.indexOf(Math.min(...lows)), highs.indexOf(Math.max(...highs))];
  return new Set([0, series.length - 1, ...extremes]);
}

const strokeOf = ({ colour, dashes }) => ({ stroke: colour, "stroke-dasharray": dashes || "none" });

class TimePlot {
  picked = null; // the curve that a click on the legend singles out

  constructor(parent, plot, times, seek) {
    this.plot = plot;
    this.times = times;
    this.ticks = valueTicks(plot);
    this.leading = leadingCurves(plot.series);
    const figure = addHtml(parent, "figure", "plot");
    const caption = addHtml(figure, "figcaption", "", plot.title);
    if (plot.unit) addHtml(caption, "span", "unit", ` (${plot.unit})`);
    const chart = addHtml(figure, "div", "chart");
    this.svg = addSvg(chart, "svg", { role: "img", "aria-label": plot.title });
    // Outside the SVG, so that moving it repaints none of the curves.
    this.cursor = addHtml(chart, "div", "cursor");
    this.addLegend(figure);
    chart.addEventListener("click", (event) => {
      seek(this.timeAt(event.clientX - chart.getBoundingClientRect().left));
    });
  }

  addLegend(figure) {
    const { series, limit, limitName, unit } = this.plot;
    const legend = addHtml(figure, "ul", "legend");
    let list = legend;
    if (series.length > this.leading.size) {
      const fold = addHtml(figure, "details");
      const others = `${series.length - this.leading.size} more, drawn faintly`;
      addHtml(fold, "summary", "", `The first, last, lowest and highest are named; ${others}`);
      list = addHtml(fold, "ul", "legend");
    }
    this.keys = series.map((one, index) =>
      this.addKey(this.leading.has(index) ? legend : list, one, index),
    );
    this.readings = this.keys.map((key) => addHtml(key, "span", "reading"));
    if (limit === null) return;
    const level = `${Number(limit.toPrecision(4))} ${unit}`;
    addLegendEntry(legend, "limit", `${limitName || "Limit"}: ${level}`);
  }

  addKey(list, series, index) {
    const key = addHtml(addHtml(list, "li"), "button", "key");
    const sample = addSvg(key, "svg", { viewBox: "0 0 32 8", "aria-hidden": true });
    addSvg(sample, "path", { d: "M0 4H32", ...strokeOf(series) });
    addHtml(key, "span", "", series.name);
    key.setAttribute("aria-pressed", false);
    key.addEventListener("pointerenter", () => this.singleOut(index));
    key.addEventListener("pointerleave", () => this.singleOut(this.picked));
    key.addEventListener("click", () => {
      this.picked = this.picked === index ? null : index;
      this.keys.forEach((one, place) => one.setAttribute("aria-pressed", place === this.picked));
      this.singleOut(this.picked);
    });
    return key;
  }

  singleOut(chosen) {
    this.curves.forEach((curve, index) => {
      curve.classList.toggle("faded", chosen !== null && index !== chosen);
      curve.classList.toggle("minor", index !== chosen && !this.leading.has(index));
    });
  }

  layOut(width = Math.max(this.svg.getBoundingClientRect().width, 200)) {
    const { svg, plot, times, ticks } = this;
    const longestLabel = Math.max(5, ...ticks.map(({ label }) => label.length));
    const [left, right] = [10 + longestLabel * LETTER_WIDTH, width - PLOT.right];
    const bottom = PLOT.height - PLOT.bottom;
    const [first, last] = [times[0] ?? 0, times.at(-1) ?? 0];
    const [start, end] = last > first ? [first, last] : [first - 1, first + 1];
    const [low, high] = [ticks[0].value, ticks.at(-1).value];
    const yOf = (value) => bottom - ((value - low) / (high - low)) * (bottom - PLOT.top);
    this.xOf = (t) => left + ((t - start) / (end - start)) * (right - left);
    this.timeAt = (x) => start + ((x - left) / (right - left)) * (end - start);

    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${width} ${PLOT.height}`);
    for (const { value, label } of ticks) {
      const y = yOf(value);
      addSvg(svg, "path", {
        class: value === 0 ? "grid zero" : "grid",
        d: `M${left} ${y}H${right}`,
      });
      addSvg(svg, "text", { class: "axis value-tick", x: left - 6, y }, label);
    }
    const step = niceStep(((end - start) * 50) / (right - left));
    for (const { value, label } of ticksBetween(start, end, step)) {
      const x = this.xOf(value);
      addSvg(svg, "path", { class: "grid", d: `M${x} ${PLOT.top}V${bottom + 4}` });
      addSvg(svg, "text", { class: "axis", x, y: bottom + 12 }, label);
    }
    addSvg(svg, "text", { class: "axis", x: (left + right) / 2, y: bottom + 26 }, "Time (s)");
    if (plot.limit !== null)
      addSvg(svg, "path", { class: "limit", d: `M${left} ${yOf(plot.limit)}H${right}` });
    this.curves = plot.series.map((series) => {
      const points = [];
      times.forEach((t, index) => points.push(this.xOf(t), yOf(series.values[index])));
      const look = times.length > 1 ? "curve" : "curve lone";
      return addSvg(svg, "path", { class: look, ...strokeOf(series), d: pathThrough(points, 1) });
    });
    for (const index of this.leading) svg.append(this.curves[index]); // over the faint ones
    this.singleOut(this.picked);
  }

  moveTo(moment) {
    this.cursor.style.transform = `translateX(${this.xOf(moment.t)}px)`;
    this.plot.series.forEach(({ values }, index) => {
      this.readings[index].textContent = reading(valueAt(values, moment));
    });
  }
}
