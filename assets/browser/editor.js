// A text box that has the server read it as it is typed, and underlines the place of an error.
import { button, html } from "./dom.js";

const PAUSE_MS = 250;

export class Editor {
  constructor(host) {
    this.host = host;
    this.key = html("div", { class: "key" });
    this.backdrop = html("div", { class: "backdrop", "aria-hidden": "true" });
    this.box = html("textarea", { "aria-label": "TPTP text", spellcheck: "false", autocapitalize: "off" });
    this.title = html("input", { type: "text", oninput: () => this.tellSoon() });
    this.verdict = html("p", { role: "status" });
    this.buttons = html("span", { class: "buttons" });
    this.box.onscroll = () => (this.backdrop.scrollTop = this.box.scrollTop);
    this.box.oninput = () => (this.backdrop.replaceChildren(), this.tellSoon());
    host.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.buttons.firstChild.click();
    };
    host.addEventListener("focusout", ({ relatedTarget }) => this.pausing && !host.contains(relatedTarget) && this.tell());
    host.className = "editor";
    host.append(this.key, html("div", { class: "sheet" }, this.backdrop, this.box), this.verdict,
      html("footer", {}, html("label", {}, "Name", this.title), this.buttons));
  }

  tellSoon() {
    clearTimeout(this.pausing);
    this.pausing = setTimeout(() => this.tell(), PAUSE_MS);
  }

  /** `button` names the one that was pressed, if any. */
  tell(button) {
    this.pausing = clearTimeout(this.pausing);
    this.send({ text: this.box.value, title: this.title.value, button });
  }

  /** `span` counts code points, as Python does. */
  update({ text, title, usual, longest, signs, buttons, verdict, isWrong, span }) {
    if (!this.isFilled) {
      [this.box.value, this.title.value, this.title.maxLength] = [text, title, longest];
      this.key.append(...Object.entries(signs).map(([sign, meaning]) => html("span", {}, html("code", {}, sign), ` ${meaning}`)));
      this.buttons.append(...buttons.map((name) => button(name, name, () => this.tell(name))));
    }
    this.isFilled = true;
    if (text !== this.box.value) return;
    this.title.placeholder = usual ?? this.title.placeholder;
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
