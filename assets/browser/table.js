// A table whose rows can be clicked. A cell is text, a list of lines, or {text, bar, small, marked, whole, switch}.
import { html } from "./dom.js";

const breakable = (text) => text?.split(/(?<=\w\()/).map((part, index) => [index > 0 && html("wbr"), part]);

function content(cell) {
  if (Array.isArray(cell)) return cell.map((line) => html("div", { class: line.whole ? "whole" : "line" }, content(line)));
  if (typeof cell === "string") return breakable(cell);
  return [
    cell.switch != null && html("span", { class: "switch", role: "switch", "aria-checked": String(cell.switch), "aria-label": "On" }),
    cell.small && html("small", {}, cell.small),
    cell.marked?.map(([text, isWrong]) => (isWrong ? html("mark", {}, text) : breakable(text))),
    cell.bar == null ? breakable(cell.text) : html("span", { class: "meter", style: `--share: ${100 * cell.bar}%` }, cell.text),
  ];
}

export class Table {
  constructor(host) {
    this.host = host;
    host.className = "table";
  }

  update({ label, columns, rows, height, identity, reveal }) {
    const text = JSON.stringify([columns, rows, identity, reveal]);
    if (text === this.text) return;
    this.text = text;
    const row = ({ cells, pick, tone }) => {
      const onclick = pick == null ? null : () => this.send({ pick, identity });
      const onkeydown = ({ key }) => void (key === "Enter" && onclick?.());
      return html("tr", { class: tone, tabindex: onclick && 0, onclick, onkeydown }, cells.map((cell) => html("td", {}, content(cell))));
    };
    const heading = ({ name, help }) => html("th", {}, help ? html("abbr", { title: help }, name) : name);
    this.host.style.maxHeight = height;
    const focused = this.host.querySelector("tr:focus")?.sectionRowIndex;
    this.host.replaceChildren(html("table", { "aria-label": label },
      html("thead", {}, html("tr", {}, columns.map(heading))), html("tbody", {}, rows.map(row))));
    this.host.firstChild.tBodies[0].rows[focused]?.focus({ preventScroll: true });
    const revealed = `${identity} ${reveal}`;
    if (revealed !== this.revealed) requestAnimationFrame(() => this.scrollTo(reveal ?? 0));
    this.revealed = revealed;
  }

  /** Within the box alone: `scrollIntoView` would move the page too. */
  scrollTo(index) {
    const { tHead, tBodies } = this.host.firstChild;
    const row = tBodies[0].rows[index];
    const isInFirstView = !row || row.offsetTop + row.offsetHeight <= this.host.clientHeight;
    this.host.scrollTop = isInFirstView ? 0 : row.offsetTop - tHead.offsetHeight;
  }
}
