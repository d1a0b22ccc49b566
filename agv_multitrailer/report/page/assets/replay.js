// The replay's clock and its controls.

const LONGEST_FRAME = 0.25; // s; a tab that was hidden carries on where it was

class Replay {
  frameRequest = null;

  constructor(onMoment) {
    this.onMoment = onMoment;
    this.slider = byId("time");
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    byId("play").addEventListener("click", () => (this.frameRequest ? this.pause() : this.play()));
  }

  load(times) {
    this.times = times;
    this.start = times[0] ?? 0;
    this.end = times.at(-1) ?? 0;
    setAttributes(this.slider, { min: this.start, max: this.end });
    for (const id of ["time", "play", "speed"]) byId(id).disabled = this.end <= this.start;
    this.pause();
    this.t = this.start;
  }

  seek(t) {
    this.t = clamp(t, this.start, this.end);
    const decimals = this.end - this.start < 20 ? 2 : 1;
    const readout = `${this.t.toFixed(decimals)} / ${this.end.toFixed(decimals)} s`;
    this.slider.value = this.t;
    this.slider.setAttribute("aria-valuetext", readout);
    byId("time-readout").textContent = readout;
    this.onMoment(momentAt(this.times, this.t));
  }

  play() {
    if (this.end - this.t < 1e-6) this.seek(this.start);
    let before = null;
    const advance = (now) => {
      const elapsed = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME);
      before = now;
      this.seek(this.t + elapsed * Number(byId("speed").value));
      if (this.t < this.end) this.frameRequest = requestAnimationFrame(advance);
      else this.pause();
    };
    this.frameRequest = requestAnimationFrame(advance);
    byId("play").textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = null;
    byId("play").textContent = "Play";
  }
}
