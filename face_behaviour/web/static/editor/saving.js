// Saving, and what to do when that would lose somebody's work.

import { el } from "../dom.js";
import { ask } from "./fields.js";

/** Returns the action that saves. */
export function mountSaving(session, notify) {
  const text = (words) => [el("p", {}, words)];

  addEventListener("beforeunload", (event) => session.unsaved && event.preventDefault());

  session.addEventListener("failure", async ({ detail: error }) => {
    if (error.unsaved) {
      if (await ask("Nothing was saved", text(error.message), "Download mine")) session.download();
      return;
    }
    if (!error.conflict) return notify(error.message);
    const why = `${error.message}, so nothing was saved. Download your version to keep both, or load the file's; Undo then brings yours back.`;
    const answer = await ask("The file has changed", text(why), "Download mine", "Load the file");
    if (answer === "Download mine") session.download();
    else if (answer) session.open();
  });

  return async () => {
    if (session.replacing) {
      const why = `${session.file} holds another character, which saving would replace. Download this one to keep both.`;
      const answer = await ask("Replace the character?", text(why), "Download mine", "Replace it");
      if (answer === "Download mine") session.download();
      if (answer !== "Replace it") return;
    }
    if (session.file === null) {
      const why =
        "There is no file of your own to save in. Download this character, and start the server with --character and that file to go on with it.";
      if (await ask("Save a copy", text(why), "Download")) session.download();
    } else if (await session.save()) {
      notify(
        `Saved ${session.file}${session.errors.length ? ", but it will not start until what is marked in red is mended" : ""}.`,
      );
    }
  };
}
