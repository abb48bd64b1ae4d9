// A text box that has the server read it as it is typed, and underlines the place of an error.
import { button, html } from "./dom.js";

const PAUSE_MS = 250;

export class Editor {
  constructor(host) {
    this.host = host;
    this.backdrop = html("div", { class: "backdrop", "aria-hidden": "true" });
    this.box = html("textarea", { "aria-label": "TPTP text", spellcheck: "false", autocapitalize: "off" });
    this.verdict = html("p", { role: "status" });
    const submit = () => (clearTimeout(this.pausing), this.send({ text: this.box.value, done: true }));
    this.box.onscroll = () => (this.backdrop.scrollTop = this.box.scrollTop);
    this.box.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit());
    this.box.oninput = () => {
      this.backdrop.replaceChildren();
      clearTimeout(this.pausing);
      this.pausing = setTimeout(() => this.send({ text: this.box.value, done: false }), PAUSE_MS);
    };
    host.className = "editor";
    host.append(html("div", { class: "sheet" }, this.backdrop, this.box),
      html("footer", {}, this.verdict, button("Use this problem", "Use this problem", submit)));
  }

  /** `span` counts code points, as Python does. */
  update({ text, verdict, isWrong, span }) {
    if (!this.isFilled) this.box.value = text;
    this.isFilled = true;
    if (text !== this.box.value) return;
    this.verdict.textContent = verdict;
    this.verdict.className = isWrong ? "wrong" : "right";
    const characters = span ? Array.from(text) : [];
    const part = (...range) => characters.slice(...range).join("");
    const parts = span ? [part(0, span[0]), html("mark", {}, part(...span) || " "), `${part(span[1])}\n`] : [];
    this.backdrop.replaceChildren(...parts);
    this.box.onscroll();
  }

  dispose() {
    clearTimeout(this.pausing);
  }
}
