// The character being edited. A version is its YAML, and what the server makes of that.

const MOST_UNDONE = 500;

export class Session extends EventTarget {
  version = null;
  file = null;
  running = null;
  #saved = null;
  #savedOrigin = Symbol();
  #revision = "";
  #past = [];
  #future = [];
  #queue = Promise.resolve();
  #waiting = 0;

  get map() {
    return this.version.map;
  }
  get busy() {
    return this.#waiting > 0;
  }
  get unsaved() {
    return this.version !== null && this.version.text !== this.#saved;
  }
  get absent() {
    return this.file !== null && this.#revision === "";
  }
  /** Whether saving would put another character in the place of the file's. */
  get replacing() {
    return this.#revision !== "" && this.version.origin !== this.#savedOrigin;
  }
  get applied() {
    return this.version?.text === this.running;
  }
  get canUndo() {
    return this.#past.length > 0;
  }
  get canRedo() {
    return this.#future.length > 0;
  }
  get errors() {
    return this.version.problems.filter(({ level }) => level === "error");
  }

  /** Reads the file. Like every change of text, it can be undone. */
  open() {
    return this.#inTurn(async () => {
      const { file, revision, text } = await request("");
      this.#advance(await request("/view", { text }), this.#savedOrigin);
      [this.file, this.#revision, this.#saved] = [file, revision, text];
    });
  }

  startAnew() {
    return this.#inTurn(async () =>
      this.#advance(await request("/view", await request("/blank")), Symbol()),
    );
  }

  edit(edit) {
    return this.#inTurn(async () =>
      this.#advance(await request("/edit", { text: this.version.text, edit })),
    );
  }

  undo() {
    return this.#inTurn(() => this.#step(this.#past, this.#future));
  }
  redo() {
    return this.#inTurn(() => this.#step(this.#future, this.#past));
  }

  apply() {
    return this.#inTurn(async () => {
      if (this.errors.length) throw new Error("Mend what is marked in red first.");
      await request("/apply", { text: this.version.text });
      this.running = this.version.text;
    });
  }

  noteRunning() {
    return this.#inTurn(async () => {
      this.running = (await request("/running")).text;
    });
  }

  save() {
    return this.#inTurn(async () => {
      const { text, origin } = this.version;
      const answer = await request("/save", { text, revision: this.#revision }).catch((error) => {
        throw Object.assign(error, { unsaved: !error.conflict });
      });
      this.#revision = answer.revision;
      [this.#saved, this.#savedOrigin] = [text, origin];
    });
  }

  download() {
    return this.#inTurn(() => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([this.version.text], { type: "application/yaml" }));
      link.download = this.file ?? `${this.map.name}.yaml`;
      link.click();
      if (this.file === null) this.#saved = this.version.text;
    });
  }

  /** The versions that came of one another by edits share an origin. */
  #advance(version, origin = this.version.origin) {
    if (this.version && version.text !== this.version.text) {
      this.#past = [...this.#past.slice(1 - MOST_UNDONE), this.version];
      this.#future = [];
    }
    this.version = { ...version, origin };
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.version);
    this.version = from.pop();
  }

  /** Each task starts from the last one's text. Resolves to whether it succeeded. */
  #inTurn(task) {
    this.#waiting += 1;
    const done = this.#queue.then(task).then(
      () => true,
      (error) => {
        this.dispatchEvent(new CustomEvent("failure", { detail: error }));
        return false;
      },
    );
    this.#queue = done.then(() => {
      this.#waiting -= 1;
      // Later, so that whoever awaits the task can first select what it made.
      setTimeout(() => this.busy || this.dispatchEvent(new Event("change")));
    });
    return done;
  }
}

async function request(route, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/character${route}`, body && post).catch(() => {
    throw new Error("The server does not answer. Your work is still here; try again.");
  });
  const inJson = response.headers.get("Content-Type")?.includes("json");
  const answer = inJson ? await response.json() : { error: await response.text() };
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { conflict: response.status === 409 });
}
