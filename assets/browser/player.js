// The replay of a proof, or of an attempt at one. It steps in the browser, with no help from the server.
import { checkbox, choice, clamp, html } from "./dom.js";
import { paintTableau } from "./painting.js";
import { boxAround, Stage } from "./stage.js";
import { pathTo, Tableau, versionAt } from "./tableau.js";
import { Transport } from "./transport.js";

const SPEEDS = { "½×": 2400, "1×": 1200, "4×": 300, "20×": 60 };
const READING_SCALE = 0.9;
const SMALLEST_FITTED = 0.62;
const PATH_SHOWN = 12;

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
    this.transport = new Transport(host, (by) => this.seek(this.at + by), () => this.play(!this.timer), () => !this.data.bare);
    this.sentence = html("p", { class: "sentence", "aria-live": "polite" });
    this.panel = html("dl", { class: "panel" });
    host.className = "player";
    host.append(
      html("div", { class: "bar" }, this.transport.buttons, this.slider, this.counter, this.speed,
        choice(["Tableau", "Matrix"], (name) => this.change({ isMatrix: name === "Matrix" }))),
      this.sentence, this.stage.element, this.panel);
    // The address knows best: the server may not have heard of the last steps, or may have moved on itself.
    this.onAddress = ({ detail: { line, step } }) => {
      if (line !== this.data.reports || step === this.at || step < 1) return;
      this.at = clamp(step, 1, this.data.steps.length);
      this.show();
    };
    document.addEventListener("d2p-address", this.onAddress);
  }

  /**
   * `data` is `Replay.as_json()`, with the glossary, the step to open `at`, and `bare` for no controls.
   * It `reports` the steps of the line of that name to the address.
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
      this.slider.max = data.steps.length;
      this.stage.legend.replaceChildren(...["goal", "path", "extension", "reduction", "lemma", ...(data.steps.some(({ rule }) => rule === "reuse") ? ["reuse"] : [])].map((name) =>
        html("span", { class: `key ${name}` }, html("i"), this.term(name))));
    }
    this.at = clamp(isSameLine ? this.at : data.at, 1, data.steps.length);
    this.show(isNew);
  }

  seek(at) {
    this.play(false);
    this.moveTo(at);
  }

  play(on) {
    clearTimeout(this.timer);
    const last = this.data.steps.length;
    const tick = () => {
      this.moveTo(this.at + 1);
      if (this.at < last) this.timer = setTimeout(tick, +this.speed.value);
      else this.play(false);
    };
    if (on && this.at === last) this.at = 0;
    this.timer = on ? setTimeout(tick) : null;
    this.transport.showPlaying(on);
  }

  moveTo(at) {
    this.at = clamp(at, 1, this.data.steps.length);
    this.show();
    if (this.data.reports) document.dispatchEvent(new CustomEvent("d2p-step", { detail: this.at }));
  }

  change(settings) {
    Object.assign(this, settings);
    this.show(true);
  }

  show(reframes = false) {
    if (!this.data) return;
    const { steps, sources, bare } = this.data;
    if (!this.tableau) {
      reframes = true;
      this.tableau = new Tableau(steps, `14px ${getComputedStyle(this.host).fontFamily}`);
      this.arrangement = null;
    }
    const { tableau, stage } = this;
    const time = this.at - 1;
    const next = nextGoal(tableau, time);
    const move = bare ? null : tableau.moves[time];
    const goal = move?.goal ?? next ?? tableau.root;
    const path = new Set(pathTo(goal));
    const { nodes, folded } = this.arrange(time, new Set([...path, goal, tableau.root]));
    this.moment = {
      tableau, nodes, folded, time, move, goal, path, next, isMatrix: this.isMatrix,
      sourceOf: (at) => sources[steps[at].clause].name,
      toggle: (node) => (this.toggled.delete(node) || this.toggled.add(node), this.show()),
      visit: (node) => bare || this.seek((node.worked ?? node.born) + 1),
    };
    this.narrate(steps[time]);
    if (!stage.width) return;
    const around = boxAround([goal, ...(move ? goal.children : [])]);
    const fits = (box) => (box.right - box.left) * stage.scale < stage.width * 0.9 && (box.bottom - box.top) * stage.scale < stage.height * 0.9;
    const focus = fits(around) ? around : this.isMatrix ? move?.partner ?? goal : goal.parent ? goal : next ?? goal;
    if (reframes && stage.fittingScale >= SMALLEST_FITTED) stage.fit();
    else if (reframes) stage.centre(focus, READING_SCALE);
    else if (this.follows) stage.reveal(focus);
    else stage.draw();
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

  narrate(step) {
    const { goal, path, time, move } = this.moment;
    const [{ steps, sources, ending }, { rule }] = [this.data, step];
    this.slider.value = this.at;
    this.counter.textContent = `Step ${this.at} of ${steps.length}`;
    this.sentence.replaceChildren(html("b", { class: `badge ${rule}` }, this.term(rule)),
      `${step.sentence} `, html("strong", {}, this.at === steps.length && ending));
    const when = move ? time - 1 : time;
    const texts = [...path].slice(-PATH_SHOWN).map((node) => versionAt(node, when).text);
    if (path.size > PATH_SHOWN) texts.unshift(`${path.size - PATH_SHOWN} more above, then`);
    const source = move && sources[step.clause ?? steps[step.goal[0]].clause];
    const repeats = rule === "lemma" || rule === "reuse";
    const entries = [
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
    this.transport.dispose();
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
