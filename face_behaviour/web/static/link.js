// The connection to the server. It comes back by itself, also when it has only gone silent.

const RETRY_MS = 1000;
const SILENCE_MS = 15000;

export class Link {
  hello = null;
  connected = false;
  #listeners = new Map();
  #socket = null;
  #watchdog = 0;

  constructor() {
    forgetToken();
    this.#connect();
  }

  /** Calls `listener` with each event of a type: hello, frame, sound, status, mood, and so on. */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** Sends a command, and says whether it could. None is kept: a robot must not act on old ones. */
  send(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(command));
    return true;
  }

  #connect() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#feedWatchdog();
  }

  #lose() {
    clearTimeout(this.#watchdog);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.connected = false;
    this.#emit("status", false);
    setTimeout(() => this.#connect(), RETRY_MS);
  }

  #feedWatchdog() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #receive(data) {
    this.#feedWatchdog();
    if (typeof data !== "string") return this.#emit("frame", this.#frame(data));
    const event = JSON.parse(data);
    if (event.type === "sound") event.samples = samples(event.samples);
    if (event.type === "hello") {
      this.hello = event;
      this.connected = true;
      this.#emit("status", true);
    }
    this.#emit(event.type, event);
  }

  #frame(buffer) {
    const values = new Float32Array(buffer, 8);
    const weights = this.hello.names.length;
    const angles = weights + this.hello.angles.length;
    return {
      time: new DataView(buffer).getFloat64(0, true),
      weights: values.subarray(0, weights),
      angles: values.subarray(weights, angles),
      landmarks: values.subarray(angles),
    };
  }

  #emit(type, event) {
    for (const listener of this.#listeners.get(type) ?? []) listener(event);
  }
}

function samples(base64) {
  return new Int16Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
}

/** The server has put it in a cookie, so it need not stay in the address bar for all to see. */
function forgetToken() {
  const url = new URL(location.href);
  if (!url.searchParams.has("token")) return;
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
}
