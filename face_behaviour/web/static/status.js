// Whether the character is there. The server may answer while the animator does not.

const STILL_MS = 3000;

export function mountStatus(element, link) {
  let waiting = 0;
  const show = (text) => {
    if (element.textContent === text) return; // a screen reader would say it again
    element.textContent = text;
    element.classList.toggle("live", text === "Live");
  };
  const expectFrames = () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => show("No frames"), STILL_MS);
  };
  link.on("frame", () => {
    show("Live");
    expectFrames();
  });
  link.on("status", (connected) => {
    if (connected) return expectFrames();
    clearTimeout(waiting);
    show("Reconnecting");
  });
}
