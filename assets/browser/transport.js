// The buttons and keys that step, jump and play.
import { button, svg } from "./dom.js";

const ICONS = {
  First: "M3 3h2v10H3zM13 3v10L6 8z", Back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z", Play: "M4 2.5v11L13.5 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z", Next: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z", Last: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const STEPS = { First: -Infinity, Back: -1, Next: 1, Last: Infinity };
const icon = (name) => svg("svg", { viewBox: "0 0 16 16", class: "icon" }, svg("path", { d: ICONS[name] }));

export class Transport {
  /** `step` hears how far to go, and `toggle` is for Play and Pause. Keys count while `listens()` holds. */
  constructor(host, step, toggle, listens) {
    const [first, back, next, last] = Object.entries(STEPS).map(([name, by]) => button(name, icon(name), () => step(by)));
    this.playButton = button("Play", icon("Play"), toggle);
    this.buttons = [first, back, this.playButton, next, last];
    const keys = { Home: first, ArrowLeft: back, " ": this.playButton, ArrowRight: next, End: last };
    this.onKey = (event) => {
      const focused = event.composedPath()[0];
      const isBusy = focused.closest?.("input, textarea, select, [role=slider], [role=dialog], [role=listbox]");
      const isOurs = host.contains(focused) && focused.tagName !== "SELECT";
      const presses = event.key === " " && focused.closest?.("button, a, summary, [type=checkbox]");
      if (!listens() || !keys[event.key] || (isBusy && !isOurs) || presses) return;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      keys[event.key].click();
    };
    document.addEventListener("keydown", this.onKey, true);
  }

  showPlaying(on) {
    const name = on ? "Pause" : "Play";
    // A button whose content is replaced between press and release loses its click.
    this.playButton.querySelector("path").setAttribute("d", ICONS[name]);
    this.playButton.title = this.playButton.ariaLabel = name;
  }

  dispose() {
    document.removeEventListener("keydown", this.onKey, true);
  }
}
