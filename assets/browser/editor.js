// A text box that has the server read it as it is typed, shows how it was understood, and underlines an error or a doubt.
import { button, html } from "./dom.js";

const PAUSE_MS = 250;
const LEADS = { conjecture: "⊢ ", question: "? " };

export class Editor {
  constructor(host) {
    this.host = host;
    this.key = html("div", { class: "key" });
    this.backdrop = html("div", { class: "backdrop", "aria-hidden": "true" });
    this.box = html("textarea", { "aria-label": "Problem text", spellcheck: "false", autocapitalize: "off" });
    this.reading = html("div", { class: "reading", role: "region", "aria-label": "As understood", tabindex: "0" });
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
    const sheet = html("div", { class: "sheet" }, this.backdrop, this.box);
    host.append(this.key, html("div", { class: "panes" }, sheet, this.reading), this.verdict,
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
  update({ text, title, usual, longest, signs, keys, buttons, verdict, isWrong, span, understood, more, notes = [] }) {
    if (!this.isFilled) {
      [this.box.value, this.title.value, this.title.maxLength] = [text, title, longest];
      this.buttons.append(...buttons.map((name) => button(name, name, () => this.tell(name))));
    }
    this.isFilled = true;
    if (text !== this.box.value) return;
    this.title.placeholder = usual ?? this.title.placeholder;
    this.verdict.textContent = verdict;
    this.verdict.className = isWrong ? "wrong" : "right";
    this.showKey(signs, keys);
    this.reading.classList.toggle("stale", !understood);
    if (understood) this.showReading(understood, more, notes);
    this.underline(text, span ? [span] : notes.map((note) => note.span), span ? "" : "doubt");
  }

  /** `keys` are signs that a click types. */
  showKey(signs, keys) {
    if (this.hasKeys === Boolean(keys)) return;
    this.hasKeys = Boolean(keys);
    const type = (sign) => {
      this.box.focus();
      this.box.setRangeText(sign, this.box.selectionStart, this.box.selectionEnd, "end");
      this.box.oninput();
    };
    const shown = (sign) => (keys ? button(`Type ${sign}`, sign, () => type(sign)) : html("code", {}, sign));
    this.key.replaceChildren(...Object.entries(keys ?? signs).map(([sign, meaning]) => html("span", {}, shown(sign), ` ${meaning}`)));
  }

  showReading(understood, more, notes) {
    const formulas = understood.map(({ name, role, formula }) => html("div", {}, html("small", {}, name), ` ${LEADS[role] ?? ""}${formula}`));
    this.reading.replaceChildren(html("b", {}, "As understood"),
      ...notes.map((note) => html("div", { class: "doubt" }, `Note: ${note.text}.`)), ...formulas, html("small", {}, more));
  }

  underline(text, spans, kind) {
    const characters = spans.length ? Array.from(text) : [];
    const part = (...range) => characters.slice(...range).join("");
    const parts = [];
    let done = 0;
    for (const [begin, end] of [...spans].sort((one, other) => one[0] - other[0])) {
      if (begin < done || (kind && begin === end)) continue;
      parts.push(part(done, begin), html("mark", { class: kind }, part(begin, end) || " "));
      done = end;
    }
    this.backdrop.replaceChildren(...parts, `${part(done)}\n`);
    this.box.onscroll();
  }

  dispose() {
    clearTimeout(this.pausing);
  }
}
