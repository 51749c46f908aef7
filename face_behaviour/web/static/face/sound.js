// Speech. Each sentence starts when the mouth on the screen starts it.

const AHEAD = 0.15; // seconds before its start at which a sentence is handed to the browser
const OVERRUN = 0.3; // seconds that one may outlast the mouth, as it does on a fast clock
const RATES = [8000, 96000]; // samples a second that every browser plays
const MOST = 200; // sentences or pieces waiting
const SEAM = 1e-4; // seconds between two sounds that are pieces of one
const DRIFT = 0.06; // seconds by which such pieces may stray from the mouth, to stay joined
const FULL_SCALE = 2 ** 15;
const GESTURES = ["pointerup", "keydown"]; // after which a browser lets a page make sound

export class Sound {
  #context = new AudioContext();
  #sentences = [];
  #wake = () => this.#context.resume();

  /** `onBlocked` is told whether the browser is waiting for a tap. */
  constructor(onBlocked) {
    this.#context.onstatechange = () => onBlocked(this.#context.state !== "running");
    this.#context.onstatechange();
    for (const gesture of GESTURES) addEventListener(gesture, this.#wake);
  }

  /** Takes a `sound` event. */
  add({ id, start, rate, samples }) {
    if (!samples.length) this.#drop((sentence) => sentence.id === id);
    else if (rate >= RATES[0] && rate <= RATES[1] && this.#sentences.length < MOST)
      this.#sentences.push({ id, start, end: start + samples.length / rate, rate, samples });
  }

  /** Starts what is about due. One that is late starts in the middle. */
  tick(clock, now) {
    if (!clock.running(now)) return;
    const time = clock.due(now);
    this.#drop(({ end }) => time > end + OVERRUN);
    if (this.#context.state !== "running") return;
    const latency = this.#context.baseLatency + (this.#context.outputLatency ?? 0);
    let before;
    for (const sentence of this.#sentences) {
      let wait = (sentence.start - time) / clock.speed - latency;
      // Another TTS's sound comes in pieces, which would click if the clocks placed each anew.
      if (before?.source && Math.abs(sentence.start - before.end) < SEAM) {
        const joined = before.until - this.#context.currentTime;
        if (Math.abs(joined - wait) < DRIFT) wait = joined;
      }
      if (!sentence.source && wait < AHEAD) {
        sentence.until = this.#context.currentTime + wait + sentence.end - sentence.start;
        sentence.source = this.#play(sentence, wait);
      }
      before = sentence;
    }
  }

  /** Stops all, and forgets what is waiting. */
  hush() {
    this.#drop(() => true);
  }

  close() {
    for (const gesture of GESTURES) removeEventListener(gesture, this.#wake);
    this.#context.onstatechange = null;
    this.#context.close();
  }

  #play({ rate, samples }, wait) {
    const when = this.#context.currentTime + Math.max(wait, 0);
    const buffer = this.#context.createBuffer(1, samples.length, rate);
    const channel = buffer.getChannelData(0);
    for (let index = 0; index < samples.length; index++)
      channel[index] = samples[index] / FULL_SCALE;
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(when, Math.max(-wait, 0));
    return source;
  }

  #drop(isOver) {
    for (const { source } of this.#sentences.filter(isOver)) source?.stop();
    this.#sentences = this.#sentences.filter((sentence) => !isOver(sentence));
  }
}
