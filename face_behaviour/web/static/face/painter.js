// What paints the frames: the user's head if there is one and it works, and else the drawn face.

import { createDrawn } from "./drawn.js";

export class Painter {
  #element;
  #onProblem;
  #current = null;
  #turn = 0;
  #painted = "";

  /** `onProblem` is told why the face is not the one that was asked for; or "". */
  constructor(element, onProblem) {
    this.#element = element;
    this.#onProblem = onProblem;
  }

  /** Follows a `hello`. The old face stays until the new one is ready. */
  async adopt(hello, problem = "") {
    const turn = ++this.#turn;
    const fail = (error) => {
      if (turn !== this.#turn) return;
      const why = error.message.replace(/\.$/, "");
      if (hello.head) this.adopt({ ...hello, head: null }, `The head cannot be shown: ${why}.`);
      else this.#onProblem(`The face cannot be drawn: ${why}.`);
    };
    try {
      const made = hello.head
        ? await (await import("./head/scene.js")).createHead(this.#element, hello, fail)
        : await createDrawn(this.#element, hello);
      if (turn !== this.#turn) return made.destroy();
      this.#current?.destroy();
      this.#current = made;
      this.#painted = "";
      this.#onProblem(problem);
    } catch (error) {
      fail(error);
    }
  }

  /** Paints a frame, unless it is on the screen already. */
  draw(frame) {
    const { clientWidth, clientHeight } = this.#element;
    const picture = `${frame.time} ${clientWidth} ${clientHeight} ${devicePixelRatio}`;
    if (picture === this.#painted || !clientWidth || !clientHeight) return;
    this.#painted = picture;
    this.#current?.draw(frame);
  }
}
