// The frames' clock, as seen from the page. It may be a simulator's or a bag's, which can pause,
// run at any speed and jump. All times are seconds; `now` is the page's.

const MEMORY = 2; // seconds of arrivals from which the clock is judged
const SILENCE = 0.25; // seconds past a frame's time, after which the clock is taken to have paused
const SLACK = 0.05; // seconds by which a frame may come late without being missed
const LEAP = 1; // seconds between two frames, from which the clock has jumped
const NEARLY_REAL = 0.05; // a speed this close to 1 is 1, with jitter
const EASING = 0.3; // seconds over which a small correction is spread

export class Clock {
  /** Its seconds for each of the page's. */
  speed = 1;
  #period;
  #arrivals = [];
  #lead = 0; // its time when the page's was 0
  #shown = null;

  /** `rate` is the frames in one of its seconds. */
  constructor(rate) {
    this.#period = 1 / rate;
  }

  /** Notes that a frame has come, and says whether the clock jumped back. */
  observe(time, now) {
    const last = this.#arrivals.at(-1);
    if (time === last?.time) return false;
    const back = time < last?.time;
    const leapt = time - last?.time > LEAP * this.speed + this.#period;
    if (back) this.#shown = null;
    if (back || leapt || !this.running(now)) this.#arrivals = [];
    this.#arrivals.push({ time, now });
    while (this.#arrivals[0].now < now - MEMORY) this.#arrivals.shift();
    this.#judgeSpeed(now);
    this.#lead = this.#leadOf(this.#promptest(this.#arrivals));
    return back;
  }

  /** Whether frames are coming. */
  running(now) {
    return now - this.#arrivals.at(-1)?.now < SILENCE + this.#period / Math.min(this.speed, 1);
  }

  /** The time that is due on the screen: late enough for the frame after it to be here. */
  due(now) {
    return this.#expected(now) - this.#period - SLACK * this.speed;
  }

  /** The time to draw: `due`, but smooth, never backwards, and never past the newest frame. */
  advance(now) {
    if (!this.#arrivals.length) return null;
    let time = this.due(now);
    if (this.#shown) {
      const passed = now - this.#shown.now;
      const coasted = this.#shown.time + passed * this.speed;
      if (Math.abs(time - coasted) < SILENCE * this.speed)
        time = coasted + (time - coasted) * Math.min(passed / EASING, 1);
      time = Math.max(time, this.#shown.time);
    }
    this.#shown = { time: Math.min(time, this.#arrivals.at(-1).time), now };
    return this.#shown.time;
  }

  #expected(now) {
    return this.#lead + now * this.speed;
  }

  #leadOf({ time, now }) {
    return time - now * this.speed;
  }

  /** A network only ever delays, so the frame that was delayed least tells the time best. */
  #promptest(arrivals) {
    return arrivals.reduce((a, b) => (this.#leadOf(b) > this.#leadOf(a) ? b : a));
  }

  #judgeSpeed(now) {
    const began = this.#arrivals[0].now;
    const third = (now - began) / 3;
    if (now - began < MEMORY / 3) return;
    const early = this.#promptest(this.#arrivals.filter((each) => each.now <= began + third));
    const late = this.#promptest(this.#arrivals.filter((each) => each.now >= now - third));
    const speed = (late.time - early.time) / (late.now - early.now);
    this.speed = Math.abs(speed - 1) < NEARLY_REAL ? 1 : speed;
  }
}
