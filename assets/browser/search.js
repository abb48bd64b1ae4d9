// A search, live or afterwards. The cursor moves here at once, and the server sends the rows around it.
// Rows and labels answer to a press, not a click: a live search may redraw them before the release.
import { checkbox, clamp, html } from "./dom.js";
import { counted, laneNear, paintAxis, paintForecast, paintPrices, paintTrack, rounded, tracksOf } from "./timeline.js";
import { Transport } from "./transport.js";

const ANSWER_MS = 500;
const PLAYING_MS = 250;
const PLAYED_FRAMES = 120;

export class Search {
  constructor(host) {
    Object.assign(this, { host, serial: 0 });
    this.transport = new Transport(host, (by) => (this.play(false), this.step(by)), () => this.play(!this.timer), () => true);
    this.timeline = this.scrubber("Moment", (share, event) => this.scrubTime(share, event));
    this.prices = this.scrubber("Choice", (share) => this.scrubRows(share));
    this.strategies = html("select", { "aria-label": "Strategy", onchange: () => this.choose(this.strategies.value) });
    this.counter = html("output", { class: "counter" });
    this.filter = checkbox("Only the proof", false, (on) => this.move({ only_needed: on }));
    this.omission = html("small");
    this.rows = html("div", { class: "rows" });
    this.account = html("div", { class: "account", "aria-live": "polite" });
    host.className = "search";
    host.append(this.timeline.element,
      html("div", { class: "bar" }, this.transport.buttons, this.strategies, this.counter, this.filter),
      this.omission, this.prices.element, html("div", { class: "derivation" }, this.rows, this.account));
  }

  /** Labels beside strips, and over the strips a cursor that follows the pointer. */
  scrubber(name, scrub) {
    const [content, cursor] = [html("div", { class: "strips" }), html("i")];
    const over = html("div", { class: "over" }, cursor);
    const shareAt = ({ clientX }) => clamp((clientX - over.getBoundingClientRect().left) / over.clientWidth, 0, 1);
    const element = html("div", {
      class: "scrubber", role: "slider", tabindex: 0, "aria-label": name, "aria-valuemin": 0, "aria-valuemax": 100,
      onpointerdown: (event) => {
        if (event.button || !event.target.closest("svg, .axis")) return;
        element.setPointerCapture(event.pointerId);
        this.play(false);
        scrub(shareAt(event), event);
      },
      onpointermove: (event) => void (element.hasPointerCapture(event.pointerId) && scrub(shareAt(event))),
    }, content, over);
    const point = (share) => ([cursor.style.left, element.ariaValueNow] = [`${100 * share}%`, Math.round(100 * share)]);
    return { element, content, point };
  }

  /** `data` is `search_scene`, with the glossary, and the `cursor` and `serial` of the last move that it heard. */
  update(data) {
    const text = JSON.stringify(data);
    if (text === this.text) return;
    Object.assign(this, { data, text });
    if (data.serial >= this.serial) this.isWaiting = false;
    const isCurrent = !this.isWaiting && !this.isUnsent;
    if (isCurrent) Object.assign(this, { serial: data.serial, cursor: data.cursor, moment: data.moment, row: data.derivation?.row });
    this.drawTimeline();
    this.drawDerivation();
    this.drawCursor();
    this.tell();
  }

  move(changes) {
    this.cursor = { ...this.cursor, strategy: this.cursor.strategy || this.data.strategy, ...changes };
    this.isUnsent = true;
    this.drawCursor();
    this.tell();
  }

  /** One move at a time, and only the latest, so that the server never falls behind a drag. */
  tell() {
    if (!this.isUnsent || this.isWaiting) return;
    Object.assign(this, { isUnsent: false, isWaiting: true });
    this.send({ cursor: this.cursor, serial: ++this.serial });
    clearTimeout(this.patience);
    this.patience = setTimeout(() => this.isWaiting && (Object.assign(this, { isWaiting: false }), this.tell()), ANSWER_MS);
  }

  choose(strategy) {
    this.move({ strategy, row: null, moment: this.moment < this.data.inferences ? this.moment : null });
  }

  scrubTime(share, press) {
    this.moment = Math.round(share * this.data.inferences);
    const lanes = press?.target.closest("svg")?.lanes;
    this.move({ row: null, moment: share < 1 ? this.moment : null, ...(lanes && { strategy: laneNear(lanes, this.moment).name }) });
  }

  scrubRows(share) {
    const { first, count } = this.data.derivation;
    this.goTo(first + Math.min(count - 1, Math.floor(share * count)));
  }

  goTo(row) {
    this.move({ row: (this.row = row), moment: null });
  }

  /** Among the rows that are listed. The end is no row, so that it moves on with a live search. */
  step(by) {
    if (!this.data.derivation) return;
    const { first, count, needed, only_needed: isFiltered } = this.data.derivation;
    if (by === Infinity) return this.move({ row: null, moment: null });
    if (!isFiltered) return this.goTo(clamp(this.row + by, first, first + count - 1));
    const place = by > 0 ? needed.findLastIndex((row) => row <= this.row) : needed.filter((row) => row < this.row).length;
    this.goTo(needed[clamp(place + by, 0, needed.length - 1)]);
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    const listed = () => {
      const { first, count, needed, only_needed: isFiltered } = this.data.derivation ?? { first: 0, count: 0 };
      return isFiltered ? [needed.length, needed.at(-1)] : [count, first + count - 1];
    };
    if (on && this.data.derivation) {
      if (this.row >= listed()[1]) this.step(-Infinity);
      const tick = () => (this.row < listed()[1] ? this.step(Math.ceil(listed()[0] / PLAYED_FRAMES)) : this.play(false));
      this.timer = setInterval(tick, PLAYING_MS);
    }
    this.transport.showPlaying(Boolean(this.timer));
  }

  drawTimeline() {
    const { data } = this;
    const [total, forecasts] = [data.inferences || 1, data.readings.filter(([, , chance]) => chance != null)];
    this.chance = html("b");
    const track = (one) => {
      const onmousedown = () => this.choose(laneNear(one.lanes, this.moment).name);
      return [html("span", { class: `label lane ${one.isChosen ? "chosen" : ""}`, title: one.label, onmousedown }, one.label),
        Object.assign(paintTrack(one, total), { lanes: one.lanes })];
    };
    this.clock = html("span", { class: "label clock" });
    this.timeline.content.replaceChildren(...[
      forecasts.length ? [html("span", { class: "label" }, this.term("forecast"), " ", this.chance), paintForecast(forecasts, total)] : [],
      tracksOf(data).map(track), this.clock, paintAxis(data.inferences)].flat(2));
    const names = data.lanes.map(({ name }) => name);
    if (`${names}` !== this.names) this.strategies.replaceChildren(...names.map((name) => html("option", {}, name)));
    this.names = `${names}`;
    this.host.style.setProperty("--letters", Math.max(...names.map((name) => name.length)));
    this.strategies.value = data.strategy;
  }

  drawDerivation() {
    const { derivation, absence } = this.data;
    const text = JSON.stringify([derivation, absence]);
    if (text === this.derivationText) return;
    this.derivationText = text;
    this.prices.element.hidden = this.account.hidden = !derivation;
    this.omission.textContent = derivation?.omission;
    this.filter.hidden = !derivation?.needed.length;
    if (!derivation) {
      this.place = null;
      return this.rows.replaceChildren(html("p", {}, absence ?? "This strategy has yet to make a choice."));
    }
    this.filter.firstChild.checked = derivation.only_needed;
    const { picture, low, high } = paintPrices(derivation);
    const scale = derivation.bands.length > 0 && html("small", {}, `${rounded(low)} to ${rounded(high)}`);
    this.prices.content.replaceChildren(html("span", { class: "label" }, scale ? this.term("price") : "choices", scale), picture);
    this.drawRows(derivation);
    this.drawAccount(derivation);
  }

  /** The chosen row stays where it was on the screen. One that was out of sight comes to the bottom, as the newest. */
  drawRows({ rows, row, earlier, later, bands, only_needed: isFiltered }) {
    const lineOf = () => [...this.rows.querySelectorAll("tr[data-row]")].findLast((line) => +line.dataset.row <= row);
    const before = this.rows.querySelector(`tr[data-row="${row}"]`);
    const height = before ? before.offsetTop - this.rows.scrollTop : Infinity;
    const more = (count, words, to) => count > 0 &&
      html("tr", { class: "more", onmousedown: () => this.goTo(to) }, html("td", { colspan: 4 }, `${counted(count)} ${words}`));
    const line = (one) => html("tr", { class: one.in_result && "needed", "data-row": one.row, onmousedown: () => (this.play(false), this.goTo(one.row)) },
      html("td", {}, one.in_result && html("span", { title: "The result needs it" }, "✓ "), this.number(one.row)),
      html("td", {}, html("div", {}, one.text)), html("td", {}, html("div", {}, this.origin(one))), html("td", {}, bands.length > 0 && rounded(one.price)));
    this.rows.replaceChildren(html("table", { "aria-label": "Derivation" },
      html("thead", {}, html("tr", {}, ["", "chosen", "from", bands.length > 0 && this.term("price")].map((name) => html("th", {}, name)))),
      html("tbody", {}, more(earlier, "earlier", rows[0]?.row), rows.map(line), more(later, "later", rows.at(-1)?.row))));
    const place = `${this.data.strategy} ${row} ${rows[0]?.row} ${isFiltered}`;
    if (place === this.place) return; // The reader may have scrolled.
    this.place = place;
    const [chosen, heading] = [lineOf(), this.rows.querySelector("thead").offsetHeight];
    const lowest = this.rows.clientHeight - (chosen?.offsetHeight ?? 0) - heading;
    this.rows.scrollTop = chosen ? chosen.offsetTop - clamp(height, heading, height < lowest + heading ? height : lowest) : 0;
  }

  drawAccount({ account, bands }) {
    if (!account) return this.account.replaceChildren(html("p", {}, "By this moment it has made no choice that is on record."));
    const { own, reason, parts, parents, passed_over: rivals } = account;
    const largest = Math.max(...parts.map(([, amount]) => Math.abs(amount)));
    const part = ([name, amount]) => html("tr", {}, html("td", {}, name),
      html("td", { class: `amount ${amount < 0 ? "gain" : ""}`, style: `--share: ${100 * Math.abs(amount) / largest}%` }, rounded(amount)));
    const other = (one) => html("tr", { class: one.in_result && "needed", "data-row": one.row >= 0 && one.row, onmousedown: one.row >= 0 ? () => this.goTo(one.row) : null },
      html("td", {}, one.text, html("small", {}, [one.row >= 0 && `${one.in_result ? "✓ " : ""}no. ${this.number(one.row)}`, this.origin(one), one.remark].filter(Boolean).join("; "))),
      html("td", {}, bands.length > 0 && rounded(one.price)));
    const section = (title, lines) => lines.length > 0 && html("table", { "aria-label": title }, html("caption", {}, title), html("tbody", {}, lines));
    this.account.replaceChildren(html("div", {},
      html("p", { class: "own" }, html("span", {}, own.text), html("small", {}, `no. ${this.number(own.row)}; ${this.origin(own)}${own.in_result ? "; the result needs it" : ""}`)),
      html("p", {}, reason), section(`Its price of ${rounded(own.price)}`, parts.map(part)),
      section("Passed over", rivals.map(other)), section("Parents", parents.map(other))));
  }

  drawCursor() {
    const { inferences, readings, derivation } = this.data;
    this.timeline.point(this.moment / (inferences || 1));
    const reading = readings.find(([moment]) => moment >= this.moment) ?? readings.at(-1);
    const chance = readings.findLast(([moment, , one]) => moment <= this.moment && one != null)?.[2];
    this.chance.textContent = chance == null ? "" : `${Math.round(100 * chance)}%`;
    this.clock.replaceChildren(this.term("inference", "inferences"), reading ? `, at ${rounded(+reading[1].toPrecision(2))} s` : "");
    this.counter.textContent = derivation ? `Choice ${this.number(this.row)} of ${derivation.count}` : "";
    if (!derivation) return;
    this.prices.point(clamp((this.row - derivation.first + 0.5) / derivation.count, 0, 1));
    for (const line of this.rows.querySelectorAll("tr[data-row]")) {
      line.classList.toggle("chosen", +line.dataset.row === this.row);
      line.classList.toggle("to-come", +line.dataset.row > this.row);
    }
  }

  number(row) {
    return `${(row ?? -1) - this.data.derivation.first + 1}`;
  }

  origin({ rule, parents, sources }) {
    const from = [...parents.map((row) => this.number(row)), ...sources];
    return from.length ? `${rule}: ${from.join(", ")}` : rule;
  }

  term(name, words = name) {
    return html("abbr", { title: this.data.glossary[name] }, words);
  }

  dispose() {
    clearInterval(this.timer);
    clearTimeout(this.patience);
    this.transport.dispose();
  }
}
