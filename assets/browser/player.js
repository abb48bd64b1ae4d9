// The replay of a proof or of a search. It steps in the browser, with no help from the server.
import { button, checkbox, choice, clamp, html, svg } from "./dom.js";
import { paintTableau } from "./painting.js";
import { boxAround, Stage } from "./stage.js";
import { pathTo, Tableau, versionAt } from "./tableau.js";

const SPEEDS = { "½×": 2400, "1×": 1200, "4×": 300, "20×": 60 };
const READING_SCALE = 0.9;
const SMALLEST_FITTED = 0.62;
const PATH_SHOWN = 12;
const ICONS = {
  First: "M3 3h2v10H3zM13 3v10L6 8z", Back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z", Play: "M4 2.5v11L13.5 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z", Next: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z", Last: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const icon = (name) => svg("svg", { viewBox: "0 0 16 16", class: "icon" }, svg("path", { d: ICONS[name] }));

export class Player {
  constructor(host) {
    Object.assign(this, { host, at: 0, follows: true, collapses: false, isMatrix: false, toggled: new Set() });
    this.stage = new Stage("The tableau", (...view) => paintTableau(this.moment, ...view), () => this.show(true));
    this.stage.tools.prepend(
      checkbox("Collapse closed", false, (on) => this.change({ collapses: on, toggled: new Set() })),
      checkbox("Follow", true, (on) => this.change({ follows: on })));
    this.slider = html("input", { type: "range", min: 1, "aria-label": "Step", oninput: () => this.seek(+this.slider.value) });
    this.speed = html("select", { "aria-label": "Speed", title: "Speed" },
      Object.entries(SPEEDS).map(([name, value]) => html("option", { value, selected: name === "1×" }, name)));
    this.counter = html("output", { class: "counter" });
    this.playButton = button("Play", icon("Play"), () => this.play(!this.timer));
    this.sentence = html("p", { class: "sentence", "aria-live": "polite" });
    this.panel = html("dl", { class: "panel" });
    const targets = { First: () => 1, Back: () => this.at - 1, Next: () => this.at + 1, Last: () => Infinity };
    const [first, back, next, last] = Object.entries(targets).map(([name, to]) => button(name, icon(name), () => this.seek(to())));
    const keys = { Home: first, ArrowLeft: back, " ": this.playButton, ArrowRight: next, End: last };
    host.className = "player";
    host.append(
      html("div", { class: "bar" }, first, back, this.playButton, next, last, this.slider, this.counter, this.speed,
        choice(["Tableau", "Matrix"], (name) => this.change({ isMatrix: name === "Matrix" }))),
      this.sentence, this.stage.element, this.panel);
    this.onKey = (event) => {
      const focused = event.composedPath()[0];
      const isBusy = focused.closest?.("input, textarea, select, [role=slider], [role=dialog], [role=listbox]");
      const isOurs = host.contains(focused) && focused.tagName !== "SELECT";
      const presses = event.key === " " && focused.closest?.("button, a, summary, [type=checkbox]");
      if (this.data.bare || !keys[event.key] || (isBusy && !isOurs) || presses) return;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      keys[event.key].click();
    };
    // The address knows best: the server may not have heard of the last steps, or may have moved on itself.
    this.onAddress = ({ detail: { line, step } }) => {
      if (line !== this.data.reports || step === this.at || step < 1) return;
      this.at = clamp(step, 1, this.data.frames.length);
      this.show();
    };
    document.addEventListener("keydown", this.onKey, true);
    document.addEventListener("d2p-address", this.onAddress);
  }

  /**
   * `data` is `Replay.as_json()`, with the glossary, the frame to open `at`, and `bare` for no controls.
   * It `reports` the steps of the line of that name to the address, or `searches` the recording of that name.
   */
  update(data) {
    const isNew = !this.data || data.identity !== this.data.identity;
    const moved = data.bare && data.at !== this.data?.at; // With controls, `at` is only an echo.
    const isSameLine = data.reports && data.reports === this.data?.reports; // In another notation.
    this.data = data;
    this.host.classList.toggle("bare", Boolean(data.bare));
    if (!isNew && !moved) return;
    if (isNew) {
      this.play(false);
      this.tableau = null;
      this.slider.max = data.frames.length;
      // The layout holds still up to the next backtrack: it is that of the largest tableau until then.
      this.tips = [];
      data.frames.findLast((frame, index) => {
        this.tips[index] = frame.kept == null ? this.tips[index + 1] ?? frame.step : frame.step;
      });
      this.stage.legend.replaceChildren(...["goal", "path", "extension", "reduction", "lemma", ...(data.steps.some(({ rule }) => rule === "reuse") ? ["reuse"] : [])].map((name) =>
        html("span", { class: `key ${name}` }, html("i"), this.term(name))));
    }
    const left = isSameLine ? this.at : data.searches && +sessionStorage.getItem(`event of ${data.searches}`);
    this.at = clamp(left || data.at, 1, data.frames.length);
    this.show(isNew);
  }

  seek(at) {
    this.play(false);
    this.moveTo(at);
  }

  play(on) {
    clearTimeout(this.timer);
    const last = this.data.frames.length;
    const tick = () => {
      this.moveTo(this.at + 1);
      if (this.at < last) this.timer = setTimeout(tick, +this.speed.value);
      else this.play(false);
    };
    if (on && this.at === last) this.at = 0;
    this.timer = on ? setTimeout(tick) : null;
    const name = on ? "Pause" : "Play";
    // A button whose content is replaced between press and release loses its click.
    this.playButton.querySelector("path").setAttribute("d", ICONS[name]);
    this.playButton.title = this.playButton.ariaLabel = name;
  }

  moveTo(at) {
    this.at = clamp(at, 1, this.data.frames.length);
    this.show();
    if (this.data.reports) document.dispatchEvent(new CustomEvent("d2p-step", { detail: this.at }));
    if (this.data.searches) sessionStorage.setItem(`event of ${this.data.searches}`, this.at);
  }

  change(settings) {
    Object.assign(this, settings);
    this.show(true);
  }

  show(reframes = false) {
    if (!this.data) return;
    const { steps, frames, sources, bare } = this.data;
    const [frame, tip] = [frames[this.at - 1], this.tips[this.at - 1]];
    if (this.tableau?.tip !== tip) {
      reframes ||= !this.tableau;
      this.tableau = new Tableau(steps, tip, `14px ${getComputedStyle(this.host).fontFamily}`);
      this.arrangement = null;
    }
    const { tableau, stage } = this;
    const time = tableau.times.get(frame.step);
    const isUndoing = frame.kept != null;
    const next = nextGoal(tableau, time);
    const move = isUndoing || bare ? null : tableau.moves[time];
    const goal = move?.goal ?? next ?? tableau.root;
    const path = new Set(pathTo(goal));
    const { nodes, folded } = this.arrange(time, new Set([...path, goal, tableau.root]));
    this.moment = {
      tableau, nodes, folded, time, move, goal, path, next, kept: frame.kept ?? Infinity, isMatrix: this.isMatrix,
      sourceOf: (at) => sources[steps[tableau.line[at]].clause].name,
      toggle: (node) => (this.toggled.delete(node) || this.toggled.add(node), this.show()),
      visit: (node) => bare || this.visit(tableau.line[node.worked ?? node.born]),
    };
    this.narrate(frame, steps[frame.step]);
    if (!stage.width) return;
    const around = boxAround([goal, ...(move ? goal.children : [])]);
    const fits = (box) => (box.right - box.left) * stage.scale < stage.width * 0.9 && (box.bottom - box.top) * stage.scale < stage.height * 0.9;
    const focus = fits(around) ? around : this.isMatrix ? move?.partner ?? goal : goal.parent ? goal : next ?? goal;
    if (reframes && stage.fittingScale >= SMALLEST_FITTED && !this.data.searches) stage.fit();
    else if (reframes) stage.centre(focus, READING_SCALE);
    else if (this.follows) stage.reveal(focus);
    else stage.draw();
  }

  visit(step) {
    this.seek(this.data.frames.findIndex((frame) => frame.step === step) + 1);
  }

  /** The nodes to draw. The layout changes only when what is collapsed does. */
  arrange(time, active) {
    const { tableau, isMatrix, collapses, toggled } = this;
    const [placed, folded] = [new Set(), new Set()];
    for (const node of tableau.nodes) {
      if (node.parent && (!placed.has(node.parent) || folded.has(node.parent))) continue;
      if (collapses && !isMatrix && node.born > time) continue;
      placed.add(node);
      const canFold = !isMatrix && node.children.length && node.closed <= time && !active.has(node);
      if (canFold && collapses !== toggled.has(node)) folded.add(node);
    }
    const [nodes, room] = [[...placed], this.stage.width / READING_SCALE - 100];
    const arrangement = isMatrix ? `matrix ${room}` : `${nodes.length} ${[...folded].map((node) => node.worked)}`;
    if (arrangement !== this.arrangement) this.stage.bounds = isMatrix ? tableau.asMatrix(room) : tableau.asTree(nodes);
    this.arrangement = arrangement;
    return { nodes: nodes.filter((node) => node.born <= time), folded };
  }

  narrate(frame, step) {
    const { goal, path, time, move } = this.moment;
    const { frames, sources, searches } = this.data;
    this.slider.value = this.at;
    this.counter.textContent = `${searches ? "Event" : "Step"} ${this.at} of ${frames.length}`;
    const rule = frame.kept == null ? step.rule : "backtracking";
    this.sentence.replaceChildren(html("b", { class: `badge ${rule}` }, this.term(rule)),
      frame.kept == null ? `${step.sentence} ` : "", html("strong", {}, frame.note));
    const when = move ? time - 1 : time;
    const texts = [...path].slice(-PATH_SHOWN).map((node) => versionAt(node, when).text);
    if (path.size > PATH_SHOWN) texts.unshift(`${path.size - PATH_SHOWN} more above, then`);
    const source = move && sources[step.clause ?? this.data.steps[step.goal[0]].clause];
    const repeats = rule === "lemma" || rule === "reuse";
    const entries = [
      ["bound", frame.bound != null && [`${+frame.bound.toFixed(2)}`]],
      ["goal", goal.parent && [versionAt(goal, when).text]],
      ["path", goal.parent && (texts.length ? texts : [html("em", {}, "empty")])],
      [repeats ? rule : "connection", move?.partner && [step.connection.join(repeats ? "  is  " : "  against  ")]],
      ["unifier", move?.partner && (step.unifier.length ? step.unifier.map((pair) => pair.join(" ↦ ")) : [html("em", {}, "nothing to bind")])],
      ["source", source && [[html("b", {}, source.name), step.clause == null && html("em", {}, " gave the goal")], source.formula]],
      ["clause", source && step.clause != null && [source.clause]],
    ];
    this.panel.replaceChildren(...entries.filter(([, lines]) => lines).map(([name, lines]) =>
      html("div", { class: name }, html("dt", {}, this.term(name)), html("dd", {}, lines.map((line) => html("div", {}, line))))));
    this.panel.querySelector(".path dd")?.scrollTo(0, 1e6);
  }

  term(name) {
    return html("abbr", { title: this.data.glossary[name] }, name);
  }

  dispose() {
    clearTimeout(this.timer);
    document.removeEventListener("keydown", this.onKey, true);
    document.removeEventListener("d2p-address", this.onAddress);
    this.stage.dispose();
  }
}

/** The leftmost open goal after the step at `time`. */
function nextGoal(tableau, time) {
  let node = tableau.root;
  while (node?.worked <= time) node = node.children.find((child) => child.closed > time);
  return node;
}
